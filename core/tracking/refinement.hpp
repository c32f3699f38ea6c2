#pragma once

#include "core/tracking/template_matcher.hpp"

// Aligning a sighting with the stored views: an SSD search over whole samples, then Gauss-Newton steps on the pose.
namespace saccade::tracking {

/// The derivative of a view's sample by each of the pose's freedoms: shifts in samples, sizes as shares, and radians.
SACCADE_HD Sums<pose_freedoms> pose_slopes(const std::uint8_t* picture, int x, int y, float aspect) {
  constexpr int last = view_side - 1;
  const auto grey = [&](int column, int row) { return static_cast<float>(picture[row * view_side + column]); };
  const float weight = lesser(x, y) > 0 && greater(x, y) < last ? 0.5F : 0;
  const float across = weight * (grey(lesser(x + 1, last), y) - grey(greater(x - 1, 0), y));
  const float down = weight * (grey(x, lesser(y + 1, last)) - grey(x, greater(y - 1, 0)));
  const Vec2 offset{static_cast<float>(x) - 0.5F * last, static_cast<float>(y) - 0.5F * last};
  return {across, down, across * offset.x, down * offset.y, down * offset.x * aspect - across * offset.y / aspect};
}

struct Refine {
  static constexpr const char* name = "refine";
  static constexpr int parts = 1;
  static constexpr int threads = 352;
  static constexpr int side = view_side + 2 * refinement_reach;
  static constexpr int shifts = refinement_shifts * refinement_shifts;

  struct Scratch {
    MatchTile<side> tile;
    float match[ViewBank::capacity * shifts];
  };

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    TargetState& state = job.target.state;
    ViewBank& bank = job.target.bank;
    const Pose found = state.found.pose;
    const Sampler sampler(job.scene.pyramid, found, view_side, view_side);
    team.for_grid(side, side, [&](int x, int y) {
      scratch.tile.set(x, y, to_byte(sampler(x - refinement_reach, y - refinement_reach).grey));
    });
    scratch.tile.finish(team);
    team.for_each_in_turn(bank.count * shifts, [&](int index) {
      const int shift = index % shifts;
      scratch.match[index] = scratch.tile.template match<Team>(shift % refinement_shifts, shift / refinement_shifts,
                                                               bank.views[index / shifts].picture);
    });
    // The first view alone cannot have drifted, so it is preferred while it matches well.
    const Best best = team.best(bank.count * shifts, [&](int index) {
      return scratch.match[index] + (index < shifts && scratch.match[index] > recipe::weak_match ? 0.1F : 0);
    });
    const int view = best.index / shifts;
    team.for_each(shifts, [&](int shift) { bank.surface[shift] = 2 - 2 * scratch.match[view * shifts + shift]; });

    const int x = best.index % refinement_shifts - refinement_reach;
    const int y = best.index % shifts / refinement_shifts - refinement_reach;
    const float match = scratch.match[best.index];
    Pose refined = found;
    float trust = 0;
    if (match > recipe::weak_match - 0.1F && greater(x * x, y * y) <= 4 && !job.scene.ablation.no_refinement) {
      refined.centre = found.point(Vec2{static_cast<float>(x), static_cast<float>(y)} * (1.0F / view_side));
      float aligned_match = 0;
      for (int step = 0; step < 3; ++step) aligned_match = align(team, job.scene.pyramid, bank.views[view], refined);
      trust = ramp(aligned_match, recipe::weak_match, recipe::firm_match);
    }
    team.once([&] {
      state.match = match;
      state.matched_view = view;
      state.refined = refined;
      state.refined_trust = trust;
    });
  }

 private:
  /// One inverse-compositional step (Baker and Matthews, 2004). Returns the match before it.
  template <class Team>
  SACCADE_HD static float align(Team& team, const Pyramid& pyramid, const View& view, Pose& pose) {
    constexpr float count = view_side * view_side;
    const Sampler sampler(pyramid, pose, view_side, view_side);
    const float view_mean = static_cast<float>(view.picture.sum) / count;
    const auto sums = team.sum_grid(view_side, view_side, [&](int x, int y) {
      const float grey = sampler(x, y).grey - view_mean;
      const auto slope = pose_slopes(view.picture.grey, x, y, view.aspect);
      const float stored = static_cast<float>(view.picture.grey[y * view_side + x]) - view_mean;
      return Sums<pose_freedoms + 3>{slope[0] * grey, slope[1] * grey, slope[2] * grey,
                                     slope[3] * grey, slope[4] * grey, grey,
                                     grey * grey,     grey * stored};
    });
    const float mean = sums[pose_freedoms] / count;
    const float variance = greater(sums[pose_freedoms + 1] / count - square(mean), 0.25F);
    const float view_variance = greater(variance_of(view.picture), 0.25F);
    const float gain = sqrtf(view_variance / variance);

    Sums<pose_freedoms> step{};
    unrolled<pose_freedoms>([&](int column) {
      const float error = gain * (sums[column] - mean * view.slope_sum[column]) - view.slope_picture_sum[column];
      unrolled<pose_freedoms>([&](int row) { step[row] += view.inverse_curvature[row][column] * error; });
    });
    const auto shift = [](float samples) { return -clamp(samples, -1.0F, 1.0F) / view_side; };
    const auto change = [](float share) { return -clamp(share, -0.04F, 0.04F); };
    pose.centre = pose.point({shift(step[0]), shift(step[1])});
    pose = pose.scaled(1 + change(step[2]), 1 + change(step[3]));
    pose.angle += change(step[4]);
    return sums[pose_freedoms + 2] / count / sqrtf(variance * view_variance);
  }
};

/// Keeps the running thumbnail, and stores a view when the target is surely found but looks like none in the bank.
struct LearnViews {
  static constexpr const char* name = "learn views";
  static constexpr int parts = 1;
  static constexpr int threads = 256;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch&) {
    const TargetState& state = job.target.state;
    ViewBank& bank = job.target.bank;
    if (!state.learns() || state.track.state != TrackState::tracking) return;
    const Sampler thumbnail(job.scene.pyramid, state.pose, thumbnail_side, thumbnail_side);
    const float rate = state.rate(recipe::thumbnail_rate);
    fill_template(team, bank.recent_thumbnail, [&](int x, int y) {
      float& mean = bank.mean_thumbnail[y * thumbnail_side + x];
      return mean = mix(mean, thumbnail(x, y).grey, rate);
    });
    team.once([&] { bank.views[state.matched_view].last_matched = state.age; });

    const bool novel =
        state.quality > recipe::view_quality && state.match < recipe::novel_view && state.age >= bank.last_added + 10;
    if (state.age > 0 && !novel) return;
    const int index = free_view(bank);
    View& view = bank.views[index];
    const Sampler picture(job.scene.pyramid, state.pose, view_side, view_side);
    fill_template(team, view.thumbnail, [&](int x, int y) { return thumbnail(x, y).grey; });
    fill_template(team, view.picture, [&](int x, int y) { return picture(x, y).grey; });
    team.for_each(view_side * view_side, [&](int at) { bank.pictures[index][at] = view.picture.grey[at]; });
    prepare_alignment(team, view, state.pose.width / state.pose.height);
    team.once([&] {
      bank.count = greater(bank.count, index + 1);
      bank.last_added = view.last_matched = state.age;
    });
  }

 private:
  SACCADE_HD static int free_view(const ViewBank& bank) {
    if (bank.count < ViewBank::capacity) return bank.count;
    int stalest = 1;
    for (int view = 2; view < bank.count; ++view) {
      if (bank.views[view].last_matched < bank.views[stalest].last_matched) stalest = view;
    }
    return stalest;
  }

  template <class Team>
  SACCADE_HD static void prepare_alignment(Team& team, View& view, float aspect) {
    const float mean = static_cast<float>(view.picture.sum) / (view_side * view_side);
    for (int row = 0; row < pose_freedoms; ++row) {
      const auto sums = team.sum_grid(view_side, view_side, [&](int x, int y) {
        const auto slope = pose_slopes(view.picture.grey, x, y, aspect);
        float own = 0;
        unrolled<pose_freedoms>([&](int freedom) { own = freedom == row ? slope[freedom] : own; });
        const float stored = static_cast<float>(view.picture.grey[y * view_side + x]) - mean;
        return Sums<pose_freedoms + 2>{
            own * slope[0], own * slope[1], own * slope[2], own * slope[3], own * slope[4], own, own * stored};
      });
      team.once([&] {
        unrolled<pose_freedoms>([&](int column) { view.inverse_curvature[row][column] = sums[column]; });
        view.slope_sum[row] = sums[pose_freedoms];
        view.slope_picture_sum[row] = sums[pose_freedoms + 1];
      });
    }
    team.once([&] {
      view.aspect = aspect;
      invert_damped(view.inverse_curvature);
    });
  }

  /// Gauss-Jordan elimination in place. The damping keeps a view without texture, or with stripes, from diverging.
  SACCADE_HD static void invert_damped(float (&matrix)[pose_freedoms][pose_freedoms]) {
    for (int row = 0; row < pose_freedoms; ++row) matrix[row][row] = 1.02F * matrix[row][row] + (row < 2 ? 100 : 1e4F);
    for (int pivot = 0; pivot < pose_freedoms; ++pivot) {
      const float inverse = 1 / matrix[pivot][pivot];
      matrix[pivot][pivot] = 1;
      for (float& value : matrix[pivot]) value *= inverse;
      for (int row = 0; row < pose_freedoms; ++row) {
        if (row == pivot) continue;
        const float factor = matrix[row][pivot];
        matrix[row][pivot] = 0;
        for (int column = 0; column < pose_freedoms; ++column) matrix[row][column] -= factor * matrix[pivot][column];
      }
    }
  }
};

}  // namespace saccade::tracking
