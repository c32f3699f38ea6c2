#pragma once

#include "core/tracking/frame/template_matcher.hpp"
#include "core/tracking/state/window.hpp"

// What has been learned of a target's look. The stages in models/ keep it up.
namespace saccade::tracking {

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
  static constexpr int run = 8;  ///< Bins that are skipped together, as long as none has had a count.
  float foreground[bins];
  float lasting_foreground[bins];
  float background[bins];
  float posterior[bins];
  std::uint32_t counts[bins];  ///< Of this frame: foreground in the low half, background in the high one.
  bool seen[bins / run];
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

}  // namespace saccade::tracking
