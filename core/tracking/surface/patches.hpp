#pragma once

#include "core/image/template_matcher.hpp"
#include "core/tracking/surface/patch_grid.hpp"

// A kept view is warped onto the frame's own pixels and blurred as the frame is, a patch at a time. The variance
// pre-filter drops the flat patches, the SSD matcher finds each other one's shift, and a Gauss-Newton step refines it.
namespace saccade::tracking::surface {

/// The scratch in which a few patches at a time are matched.
class PatchMatcher {
 public:
  /// Gives a vote for each patch of the grid. Returns how sharp the frame is along the motion, as a share of what
  /// the pass's blur made of the view.
  template <class Team>
  SACCADE_HD float vote(Team& team, const Pyramid& frame, const KeptView& view, const Pass& pass, const PatchGrid& grid,
                        Vote* votes) {
    team.share_out(votes, grid.count(), batch, [&](int first, int count) {
      team.for_each_in_turn(count, [&](int at) { lay(team, frame, view, pass, grid.point(first + at), patches_[at]); });
      render(team, pass, count);
      cut_tiles(team, frame, pass, count);
      match(team, pass.reach, count);
      sum_columns(team, count);
      team.for_each_in_turn(count, [&](int at) { votes[first + at] = vote_of(at, pass, grid.stake(first + at)); });
    });
    const Sums<4> energies = team.sum(grid.count(), [&](int at) { return votes[at].energies; });
    constexpr float slack = 1;
    return (energies[0] + slack) * (energies[3] + slack) /
           greater((energies[1] + slack) * (energies[2] + slack), 1e-3F);
  }

  /// How alike the middles of a patch and its best window are, from -1 to 1. Two flat ones are alike. It is for a
  /// marker, whose few patches are one batch of one team.
  template <class Team>
  SACCADE_HD float core_likeness(Team& team, int which) const {
    constexpr int core = 8;
    constexpr int rim = (patch_side - core) / 2;
    const Patch& patch = patches_[which];
    if (!patch.is_used) return 1;
    const Sums<4> sums = team.sum_grid(core, core, [&](int x, int y) {
      const float kept =
          patch.gain * static_cast<float>(templates_[which].grey[(rim + y) * patch_side + rim + x]) + patch.bias - 128;
      const float seen = static_cast<float>(tiles_[which][(patch.y + rim + y) * stride + patch.x + rim + x]) - 128;
      return Sums<4>{kept, seen, kept * seen, kept * kept + seen * seen};
    });
    constexpr float share = 1.0F / (core * core);
    const float covariance = share * (sums[2] - share * sums[0] * sums[1]);
    const float variances = share * (sums[3] - share * (square(sums[0]) + square(sums[1])));
    // A strong edge at the rim of a flat middle enters it or not by half a pixel.
    const float slack =
        parameters::core_slack + parameters::core_contrast * square(patch.gain) * variance_of(templates_[which]);
    return (2 * covariance + slack) / (variances + slack);
  }

 private:
  static constexpr int batch = 16;
  static constexpr int area = patch_side * patch_side;
  static constexpr int inner = patch_side - 2;
  static constexpr int tile_side = patch_side + 2 * widest_reach;
  static constexpr int stride = tile_side + 4;  // The matcher reads whole words.
  static constexpr int most_shifts = (2 * widest_reach + 1) * (2 * widest_reach + 1);
  static constexpr int most_taps = 16;
  static constexpr float fixed_one = 16;  // The sum of the taps still fits 16 bits.
  static constexpr float middle = 0.5F * (patch_side - 1);

  struct Patch {
    ViewSampler view;  ///< From the patch's middle, in the frame's samples.
    Vec2 blur;         ///< In samples.
    int left, top;
    bool is_used;
    int x, y;  ///< The best window in the tile.
    float match;
    float gain;  ///< What takes the template's greys to the window's, with `bias`.
    float bias;
    Vec2 way;  ///< Of the motion, with unit length.
  };

  /// Of the gradient g and the residual r, and then a patch's energies.
  enum Term : std::uint8_t {
    gx_gx,
    gx_gy,
    gy_gy,
    gx_r,
    gy_r,
    gx,
    gy,
    r,
    seen_along,
    own_along,
    seen_across,
    own_across,
    terms
  };

  template <class Team>
  SACCADE_HD static void lay(Team& team, const Pyramid& frame, const KeptView& view, const Pass& pass, Vec2 point,
                             Patch& patch) {
    const Perspective map = Perspective::onto(pass.corners);
    const bool is_near = is_before_horizon(map, point) && is_before_horizon(Perspective::onto(view.corners), point);
    if (!is_near) point = {0.5F, 0.5F};
    const float pitch = pitch_of(pass.level);
    const Vec2 centre = map(point) * (1 / pitch);
    const Linear back = slope_at(map, point).inverse();
    patch.left = static_cast<int>(floorf(centre.x - middle));
    patch.top = static_cast<int>(floorf(centre.y - middle));
    patch.view = view.sampler(point, {back.across * pitch, back.down * pitch});
    patch.view.origin = patch.view.origin + patch.view.steps(middle_of(patch) - centre);
    patch.blur = pass.blur_at(centre * pitch) * (1 / pitch);
    const Vec2 motion = pass.motion_at(centre * pitch) + Vec2{1e-3F, 0};
    patch.way = motion * (1 / (length(motion) + 1e-9F));
    patch.x = patch.y = 0;
    patch.gain = patch.bias = 0;
    constexpr int overhang = 2;
    patch.is_used = is_near && patch.left >= -overhang &&
                    patch.left + patch_side <= (frame.width >> pass.level) + overhang && patch.top >= -overhang &&
                    patch.top + patch_side <= (frame.height >> pass.level) + overhang;
    for (int corner = 0; corner < 4; ++corner)
      patch.is_used = patch.is_used && patch.view.holds((unit_corner(corner) - Vec2{0.5F, 0.5F}) * (patch_side - 6));
    const auto reach = static_cast<float>(pass.reach);
    const Vec2 corner{static_cast<float>(patch.left), static_cast<float>(patch.top)};
    team.prepare(
        {pass.level, corner.x - reach, corner.y - reach, corner.x - reach + tile_side, corner.y + patch_side + reach});
  }

  [[nodiscard]] SACCADE_HD static Vec2 middle_of(const Patch& patch) {
    return {static_cast<float>(patch.left) + 0.5F * patch_side, static_cast<float>(patch.top) + 0.5F * patch_side};
  }

  template <class Team>
  SACCADE_HD void render(Team& team, const Pass& pass, int count) {
    const float longest = pass.exposure * pass.speed();
    const int taps = static_cast<int>(clamp(0.7F * longest / pitch_of(pass.level) + 0.7F, 1.0F, float{most_taps}));
    const float share = 1 / static_cast<float>(taps);
    for (int tap = 0; tap < taps; ++tap) {
      const float time = (static_cast<float>(tap) + 0.5F) * share - 0.5F;
      team.for_grid(area, count, [&](int at, int which) {
        const Patch& patch = patches_[which];
        const int row = at / patch_side;
        const Vec2 point{static_cast<float>(at % patch_side) - middle, static_cast<float>(row) - middle};
        const int grey = static_cast<int>(patch.view(point + patch.blur * time) * fixed_one);
        exposed_[which][at] = static_cast<std::uint16_t>((tap == 0 ? 0 : exposed_[which][at]) + grey);
      });
    }
    team.for_grid(area, count, [&](int at, int which) {
      templates_[which].grey[at] = to_byte(static_cast<float>(exposed_[which][at]) * (share / fixed_one));
    });
    team.for_each_in_turn(count, [&](int which) {
      Template<patch_side>& pattern = templates_[which];
      const WindowSums sums = Team::template sum_window<patch_side>(pattern.grey, 0, patch_side, pattern.grey).own;
      pattern.sum = sums.sum;
      pattern.squared_sum = sums.squared_sum;
      patches_[which].is_used =
          patches_[which].is_used && variance_of(pattern) * pitch_of(pass.level) >= parameters::flat_variance;
    });
  }

  template <class Team>
  SACCADE_HD void cut_tiles(Team& team, const Pyramid& frame, const Pass& pass, int count) {
    const Pixel* pixels = frame.pixels + frame.pixels_before(pass.level);
    const int width = frame.width >> pass.level;
    const int height = frame.height >> pass.level;
    const int side = patch_side + 2 * pass.reach;
    team.for_each_in_turn(count * tile_side, [&](int at) {
      const Patch& patch = patches_[at / tile_side];
      const int y = at % tile_side;
      if (!patch.is_used || y >= side) return;
      const Pixel* row = pixels + clamp(patch.top - pass.reach + y, 0, height - 1) * width;
      const int left = patch.left - pass.reach;
      std::uint8_t* out = tiles_[at / tile_side] + y * stride;
      if (left >= 0 && left + tile_side <= width) {
        std::uint8_t greys[tile_side];  // A fixed count, and no aliasing, let these loops vectorise.
        for (int x = 0; x < tile_side; ++x) greys[x] = static_cast<std::uint8_t>(grey_of(row[left + x]));
        for (int x = 0; x < tile_side; ++x) out[x] = greys[x];
        return;
      }
      for (int x = 0; x < side; ++x) out[x] = static_cast<std::uint8_t>(grey_of(row[clamp(left + x, 0, width - 1)]));
    });
  }

  /// It tries every other shift, as on a chessboard, and then the four beside the best.
  template <class Team>
  SACCADE_HD void match(Team& team, int reach, int count) {
    const int shifts = 2 * reach + 1;
    const int tried = (shifts * shifts + 1) / 2;
    const float rows_a_place = 1 / static_cast<float>(shifts);  // An integer's division would take longer than a match.
    const auto row_of = [&](int place) {
      return static_cast<int>(static_cast<float>(place + 1) * rows_a_place - 0.05F);
    };
    const auto compare = [&](int which, int x, int y) {
      return Team::template sum_window<patch_side>(tiles_[which] + y * stride, x, stride, templates_[which].grey);
    };
    const auto score = [&](int which, int x, int y) {
      const auto [own, products] = compare(which, x, y);
      const auto distance = static_cast<float>((x - reach) * (x - reach) + (y - reach) * (y - reach));
      return match_of(own, templates_[which], products) - parameters::shift_cost * distance;
    };
    team.for_grid(tried, count, [&](int at, int which) {
      const int y = row_of(2 * at);
      if (patches_[which].is_used) scores_[which][at] = score(which, 2 * at - y * shifts, y);
    });
    team.for_each_in_turn(count, [&](int which) {
      Patch& patch = patches_[which];
      if (!patch.is_used) return;
      int best = 0;
      for (int at = 1; at < tried; ++at) best = scores_[which][at] > scores_[which][best] ? at : best;
      const int y = patch.y = row_of(2 * best);
      const int x = patch.x = 2 * best - y * shifts;
      float most = scores_[which][best];
      for (int way = 0; way < 4; ++way) {
        const int beside_x = clamp(x + (way == 0 ? -1 : way == 1 ? 1 : 0), 0, shifts - 1);
        const int beside_y = clamp(y + (way == 2 ? -1 : way == 3 ? 1 : 0), 0, shifts - 1);
        const float beside = score(which, beside_x, beside_y);
        if (beside <= most) continue;
        most = beside;
        patch.x = beside_x;
        patch.y = beside_y;
      }
      const auto [own, products] = compare(which, patch.x, patch.y);
      const Template<patch_side>& pattern = templates_[which];
      patch.match = match_of(own, pattern, products);
      patch.gain = sqrtf(variance_of<patch_side>(own) / variance_of(pattern));
      patch.bias = (static_cast<float>(own.sum) - patch.gain * static_cast<float>(pattern.sum)) / area;
    });
  }

  /// The products of gradients take one from each picture, so that their noise adds nothing.
  /// Of the sums, those of the first and last columns and of unused patches mean nothing.
  template <class Team>
  SACCADE_HD void sum_columns(Team& team, int count) {
    team.for_grid(terms * patch_side, count, [&](int at, int which) { columns_[which][at] = 0; });
    for (int y = 1; y <= inner; ++y) {
      team.for_grid(patch_side, count, [&](int x, int which) {
        const Patch& patch = patches_[which];
        const std::uint8_t* seen = tiles_[which] + (patch.y + y) * stride + patch.x + x;
        const std::uint8_t* kept = templates_[which].grey + y * patch_side + x;
        const auto slope = [](const std::uint8_t* at, int below) {
          return Vec2{static_cast<float>(at[1] - at[-1]), static_cast<float>(at[below] - at[-below])};
        };
        const Vec2 a = slope(seen, stride) * 0.5F;
        const Vec2 b = slope(kept, patch_side) * (0.5F * patch.gain);
        const Vec2 g = (a + b) * 0.5F;
        const float residual = patch.gain * static_cast<float>(*kept) + patch.bias - static_cast<float>(*seen);
        const Sums<terms> term{a.x * b.x,
                               0.5F * (a.x * b.y + a.y * b.x),
                               a.y * b.y,
                               g.x * residual,
                               g.y * residual,
                               g.x,
                               g.y,
                               residual,
                               dot(a, patch.way) * dot(g, patch.way),
                               square(dot(b, patch.way)),
                               cross(a, patch.way) * cross(g, patch.way),
                               square(cross(b, patch.way))};
        unrolled<terms>([&](int at) { columns_[which][at * patch_side + x] += term[at]; });
      });
    }
  }

  [[nodiscard]] SACCADE_HD Vote vote_of(int which, const Pass& pass, float stake) const {
    const Patch& patch = patches_[which];
    const float pitch = pitch_of(pass.level);
    Vote vote{middle_of(patch) * pitch, {}, {1, 0}, {0, 0}, patch.is_used ? stake : 0, 0, 0, {}, {}};
    if (!patch.is_used || patch.match <= parameters::poor_match) return vote;
    Sums<terms> sums{};
    for (int x = 1; x <= inner; ++x) unrolled<terms>([&](int at) { sums[at] += columns_[which][at * patch_side + x]; });
    const float scale = ramp(patch.match, parameters::poor_match, parameters::good_match) /
                        (square(patch.gain) * variance_of(templates_[which]) + 10);
    unrolled<4>([&](int at) { vote.energies[at] = scale * sums[seen_along + at]; });
    const Vec2 mean = Vec2{sums[gx], sums[gy]} * (1.0F / (inner * inner));
    const float xx = sums[gx_gx] - mean.x * sums[gx];
    const float yy = sums[gy_gy] - mean.y * sums[gy];
    const float xy = sums[gx_gy] - mean.x * sums[gy];
    const Vec2 pull = Vec2{sums[gx_r], sums[gy_r]} - mean * sums[r];

    const float gap = length({0.5F * (xx - yy), xy});
    const Vec2 axis = xx > yy ? Vec2{0.5F * (xx - yy) + gap + 1e-3F, xy} : Vec2{xy, 0.5F * (yy - xx) + gap + 1e-3F};
    vote.axis = axis * (1 / length(axis));
    const float strengths[2]{0.5F * (xx + yy) + gap, 0.5F * (xx + yy) - gap};
    const float noise =
        parameters::patch_noise * (2 * (1 - patch.match) * square(patch.gain) * variance_of(templates_[which]) + 0.3F);
    vote.shift = Vec2{static_cast<float>(patch.x - pass.reach), static_cast<float>(patch.y - pass.reach)};
    unrolled<2>([&](int way) {
      const Vec2 along = way == 0 ? vote.axis : Vec2{-vote.axis.y, vote.axis.x};
      const float strength = strengths[way] - parameters::ridge_share * strengths[0];
      if (strength <= 1e-3F) return;
      vote.shift = vote.shift + along * clamp(dot(pull, along) / strengths[way], -1.0F, 1.0F);
      vote.sureness[way] = 1 / (pitch * sqrtf(noise / strength + square(parameters::patch_error)));
    });
    vote.shift = vote.shift * pitch;
    vote.belief = vote.sureness[0] > 0 ? ramp(patch.match, parameters::poor_match, parameters::good_match) : 0;
    const float variance = variance_of(templates_[which]) * lesser(square(patch.gain), 1.0F);
    const float noise_share = parameters::noise_variance / (parameters::noise_variance + variance * pitch);
    const float roundness =
        ramp(strengths[1] / greater(strengths[0], 1e-3F), parameters::ridge_roundness, parameters::corner_roundness);
    vote.proof = lesser(vote.belief * 4, 1.0F) *
                 ramp(patch.match + noise_share, parameters::chance_match, parameters::proving_match) *
                 (1 - noise_share) * mix(parameters::ridge_proof, 1.0F, roundness);
    return vote;
  }

  Patch patches_[batch];
  Template<patch_side> templates_[batch];
  alignas(16) std::uint8_t tiles_[batch][tile_side * stride];
  union {
    std::uint16_t exposed_[batch][area];
    float scores_[batch][most_shifts / 2 + 1];
    float columns_[batch][terms * patch_side];
  };
};

}  // namespace saccade::tracking::surface
