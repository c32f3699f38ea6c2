#pragma once

#include "core/tracking/job.hpp"

// Scale, aspect and angle, each from a one-dimensional correlation filter after Danelljan et al. (2014).
namespace saccade::tracking {

/// The pose that lies the given number of steps from `pose` along an axis.
SACCADE_HD Pose stepped(Pose pose, int axis, float steps) {
  if (axis == angle_axis) {
    pose.angle += steps * parameters::angle_step;
    return pose;
  }
  const float factor = expf(steps * (axis == scale_axis ? parameters::scale_step : parameters::aspect_step / 2));
  return pose.scaled(factor, axis == scale_axis ? factor : 1 / factor);
}

/// Samples one patch round the candidate and stores its gradient features.
struct DescribeShape {
  static constexpr const char* name = "shape features";
  static constexpr int parts = shape_axes * ShapeFilter::patches;
  static constexpr int threads = 256;
  static constexpr int cells = ShapeFilter::cells;
  static constexpr int side = cells * cell_side;
  using Band = GradientBand<cells, cells>;

  struct Scratch {
    Band band;
    float votes[orientations][cells * cells];
    float energy[cells * cells];
    BlockNorms<cells> norms;
  };

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    const int axis = job.part / ShapeFilter::patches;
    const int patch = job.part % ShapeFilter::patches;
    Pose area = job.target.found.choice.candidate.pose;
    const float margin = parameters::shape_margin * area.size();
    area.width += margin;
    area.height += margin;
    // One level for all patches, so that they differ in shape alone and not in sharpness.
    const int level = Sampler::level_for(job.workspace.pyramid, area, side, side);
    const int steps = patch - ShapeFilter::patches / 2;
    area = stepped(area, axis, static_cast<float>(steps));
    const auto sampler = Sampler::over(team, job.workspace.pyramid, area, side, 0, level);

    auto& grey = scratch.band.grey;
    team.for_grid(side, side, [&](int x, int y) { grey[y + Band::apron][x + 1] = sampler(x, y).grey; });
    team.for_each(side, [&](int y) {
      grey[y + Band::apron][0] = grey[y + Band::apron][1];
      grey[y + Band::apron][side + 1] = grey[y + Band::apron][side];
    });
    team.for_grid(side + 2, Band::apron, [&](int x, int y) {
      grey[y][x] = grey[Band::apron][x];
      grey[Band::apron + side + y][x] = grey[Band::apron + side - 1][x];
    });
    scratch.band.vote(team);
    team.for_grid(cells, cells * orientations, [&](int x, int line) {
      scratch.votes[line / cells][line % cells * cells + x] = scratch.band.votes(x, line % cells, line / cells);
    });
    team.for_each(cells * cells, [&](int cell) {
      scratch.energy[cell] = cell_energy([&](int bin) { return scratch.votes[bin][cell]; });
    });
    scratch.norms.compute(team, scratch.energy);

    float* features = job.target.shapes[axis].patch[patch];
    constexpr int half = orientations / 2;
    const MapProjection project = job.target.projection(job.target.found.choice.window_index);
    const Vec2 centre = project(area.centre);
    const Vec2 across = project(area.point({1.0F / cells, 0})) - centre;
    const Vec2 down = project(area.point({0, 1.0F / cells})) - centre;
    team.for_grid(cells, cells, [&](int x, int y) {
      const auto offset = [](int cell) { return static_cast<float>(cell) - 0.5F * (cells - 1); };
      const float posterior = posterior_at(job.target.windows[job.target.found.choice.window_index],
                                           centre + across * offset(x) + down * offset(y));
      features[(orientations + half) * cells * cells + y * cells + x] = parameters::shape_posterior * posterior;
    });
    team.for_grid(cells, cells * half, [&](int x, int line) {
      const int bin = line / cells;
      const int y = line % cells;
      const int cell = y * cells + x;
      const float forward = scratch.votes[bin][cell];
      const float backward = scratch.votes[bin + half][cell];
      features[bin * cells * cells + cell] = scratch.norms.normalise(forward, x, y);
      features[(bin + half) * cells * cells + cell] = scratch.norms.normalise(backward, x, y);
      features[(bin + orientations) * cells * cells + cell] = scratch.norms.normalise(forward + backward, x, y);
    });
  }
};

/// Calls use(k, value) with each frequency of one feature across the patches, without its mean and tapered.
template <class Use>
SACCADE_HD void for_each_frequency(const ShapeFilter& filter, int feature, const Use& use) {
  constexpr int patches = ShapeFilter::patches;
  constexpr int middle = patches / 2;
  float values[patches];
  float mean = 0;
  unrolled<patches>([&](int patch) { mean += (values[patch] = filter.patch[patch][feature]) * (1.0F / patches); });
  unrolled<ShapeFilter::frequencies>([&](auto frequency) {
    Vec2 sum{values[middle] - mean, 0};
    unrolled<middle>([&](auto index) {
      constexpr int steps = decltype(index)::value + 1;
      constexpr float taper = 0.5F + 0.5F * cos_of_turn(steps, patches + 1);
      constexpr float even = taper * cos_of_turn(decltype(frequency)::value * steps, patches);
      constexpr float odd = taper * sin_of_turn(decltype(frequency)::value * steps, patches);
      sum.x += even * (values[middle + steps] + values[middle - steps] - 2 * mean);
      sum.y += odd * (values[middle - steps] - values[middle + steps]);
    });
    use(frequency, sum);
  });
}

/// The angle by which a frequency turns when the patches shift by `steps`.
SACCADE_HD float shape_phase(int frequency, float steps) {
  return 2 * pi * static_cast<float>(frequency) * steps / ShapeFilter::patches;
}

/// Correlates the patches of one axis with its filter, which gives the likelihood of each step along it.
struct WeighShape {
  static constexpr const char* name = "shape response";
  static constexpr int parts = shape_axes;
  static constexpr int threads = 576;
  static constexpr int frequencies = ShapeFilter::frequencies;

  struct Scratch {
    float response[ShapeFilter::curve_size];
  };

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    ShapeFilter& filter = job.target.shapes[job.part];
    const auto sums = team.sum(ShapeFilter::features, [&](int feature) {
      Sums<3 * frequencies> terms;
      for_each_frequency(filter, feature, [&](int k, Vec2 value) {
        const Vec2 product = times(value, {filter.numerator[2 * k][feature], -filter.numerator[2 * k + 1][feature]});
        terms[3 * k] = product.x;
        terms[3 * k + 1] = product.y;
        terms[3 * k + 2] = dot(value, value);
      });
      return terms;
    });
    team.for_each_in_turn(ShapeFilter::curve_size, [&](int entry) {
      float ridge = 1e-6F;
      for (const float power : filter.denominator) ridge += parameters::shape_ridge * power / frequencies;
      const Vec2 turn =
          direction(shape_phase(1, static_cast<float>(entry) / ShapeFilter::curve_density - ShapeFilter::curve_reach));
      Vec2 wave{1, 0};
      float response = 0;
      unrolled<frequencies>([&](int k) {
        response +=
            (k == 0 ? 1.0F : 2.0F) * times({sums[3 * k], sums[3 * k + 1]}, wave).x / (filter.denominator[k] + ridge);
        wave = times(wave, turn);
        if (entry == 0) filter.patch_energy[k] = sums[3 * k + 2];
      });
      scratch.response[entry] = response;
    });
    team.for_each_in_turn(ShapeFilter::curve_size, [&](int entry) {
      float peak = 1e-6F;
      for (const float response : scratch.response) peak = greater(peak, response);
      filter.likelihood[entry] = decay(parameters::shape_sharpness * lesser(1 - scratch.response[entry] / peak, 2.0F));
    });
  }
};

SACCADE_HD float shape_likelihood(const ShapeFilter& filter, float steps) {
  const float exact =
      clamp((steps + ShapeFilter::curve_reach) * ShapeFilter::curve_density, 0.0F, ShapeFilter::curve_size - 1.001F);
  const int entry = static_cast<int>(exact);
  return mix(filter.likelihood[entry], filter.likelihood[entry + 1], exact - static_cast<float>(entry));
}

/// Learns from the same patches, labelled with the step that the target took.
struct LearnShape {
  static constexpr const char* name = "learn shape";
  static constexpr int slices = 7;
  static constexpr int parts = shape_axes * slices;
  static constexpr int threads = 256;

  struct Scratch {
    Vec2 label[ShapeFilter::frequencies];
  };

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    if (!job.target.learns() || !job.target.state.shapes_turn()) return;
    const int axis = job.part / slices;
    ShapeFilter& filter = job.target.shapes[axis];
    const float rate = job.target.rate(parameters::shape_rate, job.target.state.learning_interval());
    team.for_each_in_turn(ShapeFilter::frequencies, [&](int k) {
      scratch.label[k] = direction(shape_phase(k, job.target.found.lesson.shape_step[axis])) *
                         expf(-square(shape_phase(k, parameters::shape_label_width)) / 2);
      if (job.part % slices == 0) filter.denominator[k] = mix(filter.denominator[k], filter.patch_energy[k], rate);
    });
    constexpr int count = ShapeFilter::features / slices;
    team.for_each(count, [&](int index) {
      const int feature = job.part % slices * count + index;
      for_each_frequency(filter, feature, [&](int k, Vec2 value) {
        const Vec2 labelled = times(value, scratch.label[k]);
        filter.numerator[2 * k][feature] = mix(filter.numerator[2 * k][feature], labelled.x, rate);
        filter.numerator[2 * k + 1][feature] = mix(filter.numerator[2 * k + 1][feature], labelled.y, rate);
      });
    });
  }
};

}  // namespace saccade::tracking
