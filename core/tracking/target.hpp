#pragma once

#include <saccade/settings.hpp>

#include "core/tracking/fft.hpp"
#include "core/tracking/gradients.hpp"
#include "core/tracking/inspection.hpp"
#include "core/tracking/pyramid.hpp"
#include "core/tracking/random.hpp"

// Everything that is kept for one target, as plain data without pointers.
namespace saccade::tracking {

inline constexpr int window_cells = fft_side;
inline constexpr int window_samples = window_cells * cell_side;
inline constexpr int map_side = 2 * window_cells;

/// The channels after the orientations.
enum Channel : std::uint8_t { brightness = orientations, red_green, yellow_blue, posterior, channel_count };
inline constexpr int channel_pairs = channel_count / 2;

/// A square of the frame around one guess at the target, and what the models make of it.
struct Window {
  float cells[channel_count][window_cells * window_cells];
  float cell_energy[window_cells * window_cells];
  float pair_energy[channel_pairs];
  Spectrum pair_response[channel_pairs];
  // The maps. Entry (map_side / 2, map_side / 2) stands for a target in the window's centre.
  float posterior[map_side][map_side];
  float response[map_side][map_side];
  float contrast[map_side][map_side];
  float likelihood[map_side][map_side];
};

/// The posterior at a place in a window, in entries of its maps.
SACCADE_HD float posterior_at(const Window& window, Vec2 place) {
  const float x = clamp(place.x - 0.5F, 0.0F, map_side - 1.001F);
  const float y = clamp(place.y - 0.5F, 0.0F, map_side - 1.001F);
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  const auto in_row = [&](int row) {
    return mix(window.posterior[row][left], window.posterior[row][left + 1], x - static_cast<float>(left));
  };
  return mix(in_row(top), in_row(top + 1), y - static_cast<float>(top));
}

/// A peak of a window's likelihood.
struct Sighting {
  Pose pose;
  float response;  ///< Of the correlation filter.
  float contrast;  ///< Of the colour posterior, between the box and a ring round it.
  float match;     ///< The correlation with a stored view; 0 if not measured.
  float likeness;  ///< To the palette; 0 if not measured.
};

/// The places where a frame opens windows: the prediction, its peak if that is off centre, the last frame's best guess
/// at a lost target, and the search's finds.
inline constexpr int predicted_look = 0;
inline constexpr int recentred_look = 1;
inline constexpr int guessed_look = 2;
inline constexpr int first_candidate = 3;
inline constexpr int look_count = 6;

struct Look {
  bool active;
  Pose pose;
  Sighting sighting;
};

struct CorrelationFilter {
  Spectrum sample[channel_count];
  Spectrum mean_sample[channel_count];
  float sample_variance[spectrum_size];
  Spectrum recent[channel_count];
  Spectrum multiplier[channel_count];  ///< ADMM's scaled dual variable.
  Spectrum lasting[channel_count];     ///< A slow mean of `recent`.
};

struct ColourModel {
  static constexpr int bins = 32 * 32 * 32;
  float foreground[bins];
  float lasting_foreground[bins];
  float background[bins];
  float posterior[bins];
  std::uint32_t counts[bins];               ///< Of this frame: foreground in the low half, background in the high one.
  std::uint32_t band_counts[window_cells];  ///< Their sums over each band of the window, by its first row of cells.

  SACCADE_HD static int bin_of(Pixel pixel) {
    return static_cast<int>((pixel >> 3 & 0x1F) | (pixel >> 6 & 0x3E0) | (pixel >> 9 & 0x7C00));
  }
};

struct Palette {
  static constexpr int bins = 8 * 8 * 8;
  float shares[2 * bins];  ///< Of the upper half, then the lower.
};

enum ShapeAxis : std::uint8_t { scale_axis, aspect_axis, angle_axis, shape_axes };

/// A one-dimensional correlation filter over patches that differ along one ShapeAxis.
struct ShapeFilter {
  static constexpr int patches = 7;
  static constexpr int frequencies = patches / 2 + 1;
  static constexpr int cells = 8;
  static constexpr int features = cells * cells * (orientations + orientations / 2 + 1);
  static constexpr int curve_reach = 3;    ///< Steps to either side.
  static constexpr int curve_density = 4;  ///< Entries a step.
  static constexpr int curve_size = 2 * curve_reach * curve_density + 1;

  float patch[patches][features];
  float numerator[2 * frequencies][features];
  float denominator[frequencies];
  float patch_energy[frequencies];
  float likelihood[curve_size];
};

/// A square of grey samples with its exact sums.
template <int side>
struct Template {
  alignas(16) std::uint8_t grey[side * side];
  std::uint32_t sum;
  std::uint32_t squared_sum;
};

inline constexpr int view_side = 32;
inline constexpr int thumbnail_side = 12;
inline constexpr int overview_side = 16;
inline constexpr int refinement_reach = 4;
inline constexpr int refinement_shifts = 2 * refinement_reach + 1;
/// Across, down, width, height and angle.
inline constexpr int pose_freedoms = 5;

struct View {
  Template<view_side> picture;
  Template<thumbnail_side> thumbnail;
  float aspect;
  // With J the derivative of the picture by the pose: the sums of J and of J times the picture less its mean, and
  // the inverse of the sum of J times J.
  float slope_sum[pose_freedoms];
  float slope_picture_sum[pose_freedoms];
  float inverse_curvature[pose_freedoms][pose_freedoms];
  int last_matched;
};

/// The first view of the target, which stays, and later ones that looked different.
struct ViewBank {
  static constexpr int capacity = 4;
  View views[capacity];
  float mean_thumbnail[thumbnail_side * thumbnail_side];
  Template<thumbnail_side> recent_thumbnail;
  int count;
  int last_added;
  // For display.
  std::uint8_t pictures[capacity][view_side * view_side];
  float surface[refinement_shifts * refinement_shifts];
};

/// The part of the frame that a search covers, resampled so that the target has a thumbnail's size.
struct SearchPlan {
  bool active;
  Pose target;  ///< The size and angle sought.
  Vec2 corner;
  int columns;  ///< Of windows.
  int rows;
};

/// The best window in one block of a search.
struct Find {
  float score;
  float match;
  int column;
  int row;
};

struct SearchResults {
  static constexpr int max_columns = 384;
  static constexpr int max_rows = 256;
  static constexpr int block_side = 16;
  static constexpr int block_columns = max_columns / block_side;
  static constexpr int blocks = block_columns * (max_rows / block_side);

  Find finds[blocks];
  std::uint8_t kept[max_columns * max_rows];
};

struct MapProjection {
  Vec2 centre;
  Vec2 unturn;
  Vec2 scale;

  SACCADE_HD Vec2 operator()(Vec2 point) const {
    const Vec2 offset = times(point - centre, unturn);
    return {0.5F * map_side + offset.x * scale.x, 0.5F * map_side + offset.y * scale.y};
  }
};

/// Where a target is heading. While it crosses another, this is dead reckoning, which settles who is who.
struct Course {
  Vec2 place;
  Vec2 velocity;
};

/// The small part of a target, from which every decision is made.
struct TargetState {
  std::uint64_t key;  ///< Of its random numbers.
  Pose first;
  Vec2 cells;   ///< The target's extent in a window.
  int age;      ///< Frames since its box was given.
  int updates;  ///< Those of them in which it was followed.

  Pose pose;
  Pose usual;  ///< A slow mean of the size and the angle.
  Vec2 velocity;
  Course course;
  Track track;
  int weak_frames;  ///< In a row; two make the target lost.

  float typical_response;
  float typical_contrast;
  float typical_margin;
  float typical_likeness;
  Pose guess;      ///< At a lost target.
  float evidence;  ///< For the guess, gathered over frames.
  bool scattered;  ///< Whether the particles are stale, and start again from `pose`.

  // Of the current frame.
  Look looks[look_count];
  SearchPlan search;
  Vec2 mode_velocity;
  Sighting found;
  int found_look;
  float margin;      ///< The contrast of `found` less the best one elsewhere in its window.
  float continuity;  ///< The correlation of the whole frame with the last one.
  Pose refined;
  float refined_trust;
  float match;  ///< With the best view.
  int matched_view;
  float shape_step[shape_axes];
  float quality;
  float learning;  ///< Scales every model's rate.

  /// The rate for a model in this frame. The first frame is taken whole.
  [[nodiscard]] SACCADE_HD float rate(float base) const { return age == 0 ? 1 : lesser(base * learning, 1.0F); }
  /// The same for a slow mean, which starts as the plain mean of the first frames.
  [[nodiscard]] SACCADE_HD float lasting_rate(float base) const {
    return rate(greater(base, recipe::lasting_start / static_cast<float>(updates + 5)));
  }
  /// From 0 to 1: how far the target's colours have lately set it apart from all round it.
  [[nodiscard]] SACCADE_HD float colour_trust() const {
    return ramp(typical_margin, recipe::margin_low, recipe::margin_low + recipe::margin_span);
  }
  [[nodiscard]] SACCADE_HD int nearby_look() const {
    return looks[recentred_look].active ? recentred_look : predicted_look;
  }
  [[nodiscard]] SACCADE_HD bool redetected() const { return found_look >= guessed_look; }
  [[nodiscard]] SACCADE_HD bool learns() const { return learning > 0; }

  /// Where a point of the frame lies in the maps of a look's window.
  [[nodiscard]] SACCADE_HD MapProjection projection(int look) const {
    const Pose area = window_round(looks[look].pose);
    return {area.centre, direction(-area.angle), {map_side / area.width, map_side / area.height}};
  }

  /// The area of the window round a target at `centre`.
  [[nodiscard]] SACCADE_HD Pose window_round(const Pose& centre) const {
    return centre.scaled(window_cells / cells.x, window_cells / cells.y);
  }

  [[nodiscard]] SACCADE_HD RandomWords random(int index, std::uint32_t purpose) const {
    return philox(key, {static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(age), purpose, 0});
  }
};

struct Target {
  TargetState state;
  Window windows[look_count];
  CorrelationFilter filter;
  ColourModel colours;
  Palette palette;
  ShapeFilter shapes[shape_axes];
  ViewBank bank;
  SearchResults search;
  Template<overview_side> overview;  ///< Of the last frame.
};

/// Where a target expects to be in this frame, for the others to keep off.
struct Claim {
  bool held;
  Pose pose;
  Course course;
};

/// What the stages of all targets share. The pointers lie in the backend's memory.
struct Scene {
  Pyramid pyramid;
  Tuning tuning;
  Ablation ablation;
  int target_count = 0;
  Target* targets = nullptr;
  float* particles = nullptr;  ///< Particles::floats(tuning.particles) for each target.
  Claim* claims = nullptr;
  Track* tracks = nullptr;

  friend bool operator==(const Scene&, const Scene&) = default;
};

/// One part of one stage's work for one target. Parts may run at once, so none writes what another reads.
struct Job {
  const Scene& scene;
  Target& target;
  int slot;  ///< The target's index in the scene.
  int part;
};

}  // namespace saccade::tracking
