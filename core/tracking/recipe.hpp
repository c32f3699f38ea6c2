#pragma once

// The algorithm's constants: one set for every clip. "Size" is the square root of the box's area, and a "rate" is
// the share of the way that a running mean moves in one frame.
namespace saccade::tracking::recipe {

// Features.
inline constexpr float target_cells = 6.74F;  // The target's size in the window of 32 cells.
inline constexpr float noise_energy = 70.0F;
inline constexpr float vote_cap = 0.16F;
inline constexpr float brightness_gain = 0.21F;
inline constexpr float chroma_gain = 0.44F;
inline constexpr float chroma_softness = 380.0F;
inline constexpr float posterior_gain = 0.4F;

// Colour histograms.
inline constexpr float colour_rate = 0.018F;
inline constexpr float foreground_extent = 0.77F;  // Of the box.
inline constexpr float background_width = 0.83F;   // Sizes.
inline constexpr float colour_prior = 0.000035F;
inline constexpr float ring_extent = 1.54F;
inline constexpr float ring_penalty = 0.56F;

// The correlation filter.
inline constexpr float label_width = 0.72F;  // Cells.
inline constexpr float filter_rate = 0.014F;
inline constexpr float filter_inertia = 0.32F;
inline constexpr float variance_penalty = 3.13F;
inline constexpr float support_extent = 1.54F;  // Of the box.
inline constexpr float centre_penalty = 0.043F;
inline constexpr float edge_penalty = 0.065F;
inline constexpr float lasting_rate = 0.0034F;
inline constexpr float lasting_share = 0.23F;
inline constexpr float colour_share = 0.43F;

// Particles.
inline constexpr float near_spread = 0.098F;  // Sizes a frame.
inline constexpr float far_spread = 0.65F;
inline constexpr float velocity_rate = 0.23F;
inline constexpr float sharpness = 15.0F;
inline constexpr float recentre_distance = 0.31F;  // Sizes.

// Scale, aspect and angle.
inline constexpr float scale_step = 0.05F;
inline constexpr float aspect_step = 0.1F;
inline constexpr float angle_step = 0.12F;
inline constexpr float scale_spread = 0.57F;  // Steps a frame.
inline constexpr float aspect_spread = 0.19F;
inline constexpr float angle_spread = 0.36F;
inline constexpr float shape_sharpness = 11.0F;
inline constexpr float shape_margin = 0.019F;  // Sizes.
inline constexpr float shape_rate = 0.026F;
inline constexpr float shape_ridge = 0.0045F;
inline constexpr float shape_caution = 1.62F;
inline constexpr float aspect_pull = 0.007F;
inline constexpr float angle_pull = 0.022F;

// SSD refinement and the bank of views.
inline constexpr float weak_match = 0.78F;
inline constexpr float firm_match = 0.95F;
inline constexpr float match_feedback = 0.15F;
inline constexpr float novel_view = 0.76F;
inline constexpr float view_quality = 0.53F;

// Confidence.
inline constexpr float response_floor = 0.23F;
inline constexpr float typical_rate = 0.018F;
inline constexpr float uncertain_rate = 0.32F;  // Of the other rates.
inline constexpr float tracking_quality = 0.48F;
inline constexpr float lost_quality = 0.28F;
inline constexpr float resume_quality = 0.53F;
inline constexpr float coast_damping = 0.74F;

// Re-detection.
inline constexpr float search_quality = 0.26F;
inline constexpr float variance_share = 0.15F;
inline constexpr float thumbnail_rate = 0.13F;
inline constexpr float search_colour = 0.25F;
inline constexpr float accept_quality = 0.77F;
inline constexpr float accept_margin = 1.3F;

// New.
inline constexpr float silhouette_level = 0.63F;
inline constexpr float silhouette_fill = 0.27F;
inline constexpr float silhouette_growth = 0.071F;
inline constexpr float silhouette_stretch = 0.085F;
inline constexpr float silhouette_shift = 0.12F;
inline constexpr float silhouette_report = 0.31F;
inline constexpr float silhouette_match = 0.71F;
inline constexpr float margin_low = 0.099F;
inline constexpr float margin_span = 0.37F;
inline constexpr float margin_rate = 0.033F;
inline constexpr float trusted_share = 0.22F;
inline constexpr float colour_quality = 0.43F;
inline constexpr float colour_power = 0.53F;
inline constexpr float excuse_match = 0.47F;
inline constexpr float change_boost = 1.14F;
inline constexpr float early_rate = 0.092F;
inline constexpr float early_colour_rate = 0.051F;
inline constexpr float lasting_start = 1.19F;
inline constexpr float lost_share = 0.38F;
inline constexpr float first_colour_share = 0.24F;
inline constexpr float first_colour_rate = 0.0038F;
inline constexpr float background_rate = 0.051F;
inline constexpr float unseen_posterior = 0.85F;
inline constexpr float feature_masking = 0.81F;
inline constexpr float shape_momentum = 0.2F;
inline constexpr float shape_limit = 1.2F;
inline constexpr float far_share = 0.38F;
inline constexpr float accept_distance = 0.29F;
inline constexpr float accept_patience = 0.11F;
inline constexpr float guess_quality = 0.12F;
inline constexpr float search_trusted_colour = 0.31F;
inline constexpr float search_ring = 0.36F;
inline constexpr float search_distance = 0.034F;
inline constexpr float lost_patience = 1.8F;
inline constexpr float velocity_trust = 0.94F;
inline constexpr float position_gain = 0.98F;
inline constexpr float gradient_gain = 0.62F;
inline constexpr float taper_power = 1.2F;

}  // namespace saccade::tracking::recipe
