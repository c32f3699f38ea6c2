#pragma once

// The algorithm's constants: one set for every clip. "Size" is the square root of the box's area, and a "rate" is
// the share of the way that a running mean moves in one frame.
namespace saccade::tracking::recipe {

// Features.
inline constexpr float target_cells = 7.27F;  // The target's size in the window of 32 cells.
inline constexpr float noise_energy = 64.0F;
inline constexpr float vote_cap = 0.2F;
inline constexpr float brightness_gain = 0.2F;
inline constexpr float chroma_gain = 0.6F;
inline constexpr float chroma_softness = 400.0F;
inline constexpr float posterior_gain = 0.4F;

// Colour histograms.
inline constexpr float colour_rate = 0.04F;
inline constexpr float foreground_extent = 0.85F;  // Of the box.
inline constexpr float background_width = 0.75F;   // Sizes.
inline constexpr float colour_prior = 0.0001F;
inline constexpr float ring_extent = 1.5F;
inline constexpr float ring_penalty = 0.6F;

// The correlation filter.
inline constexpr float label_width = 0.618F;  // Cells.
inline constexpr float filter_rate = 0.025F;
inline constexpr float filter_inertia = 0.5F;
inline constexpr float variance_penalty = 3.0F;
inline constexpr float support_extent = 1.4F;  // Of the box.
inline constexpr float centre_penalty = 0.05F;
inline constexpr float edge_penalty = 0.15F;
inline constexpr float lasting_rate = 0.002F;
inline constexpr float lasting_share = 0.3F;
inline constexpr float colour_share = 0.45F;

// Particles.
inline constexpr float near_spread = 0.1F;  // Sizes a frame.
inline constexpr float far_spread = 0.6F;
inline constexpr float velocity_rate = 0.3F;
inline constexpr float sharpness = 12.0F;
inline constexpr float recentre_distance = 0.3F;  // Sizes.

// Scale, aspect and angle.
inline constexpr float scale_step = 0.05F;
inline constexpr float aspect_step = 0.07F;
inline constexpr float angle_step = 0.1F;
inline constexpr float scale_spread = 0.6F;  // Steps a frame.
inline constexpr float aspect_spread = 0.25F;
inline constexpr float angle_spread = 0.01F;
inline constexpr float shape_sharpness = 10.0F;
inline constexpr float shape_margin = 0.05F;  // Sizes.
inline constexpr float shape_rate = 0.02F;
inline constexpr float shape_ridge = 0.003F;
inline constexpr float shape_caution = 1.5F;
inline constexpr float aspect_pull = 0.005F;
inline constexpr float angle_pull = 0.01F;

// SSD refinement and the bank of views.
inline constexpr float weak_match = 0.8F;
inline constexpr float firm_match = 0.95F;
inline constexpr float match_feedback = 0.0F;
inline constexpr float novel_view = 0.75F;
inline constexpr float view_quality = 0.8F;

// Confidence.
inline constexpr float response_floor = 0.3F;
inline constexpr float typical_rate = 0.02F;
inline constexpr float uncertain_rate = 0.5F;  // Of the other rates.
inline constexpr float tracking_quality = 0.45F;
inline constexpr float lost_quality = 0.28F;
inline constexpr float resume_quality = 0.5F;
inline constexpr float coast_damping = 0.9F;

// Re-detection.
inline constexpr float search_quality = 0.3F;
inline constexpr float variance_share = 0.15F;
inline constexpr float thumbnail_rate = 0.1F;
inline constexpr float search_colour = 0.4F;
inline constexpr float accept_quality = 0.72F;
inline constexpr float accept_margin = 1.2F;

}  // namespace saccade::tracking::recipe
