#pragma once

// The algorithm's constants: one set for every clip. "Size" is the square root of the box's area, and a "rate" is
// the share of the way that a running mean moves in one frame.
namespace saccade::tracking::recipe {

// Features.
inline constexpr float target_cells = 6.83F;  // The target's size in the window of 32 cells.
inline constexpr float noise_energy = 69.5F;  // Gradients much weaker than this are noise.
inline constexpr float vote_cap = 0.13F;
inline constexpr float gradient_gain = 0.46F;
inline constexpr float brightness_gain = 0.16F;
inline constexpr float chroma_gain = 0.5F;
inline constexpr float chroma_softness = 353.0F;  // Squared chroma below which hue fades out.
inline constexpr float posterior_gain = 0.43F;
inline constexpr float taper_power = 0.92F;
inline constexpr float feature_masking = 0.64F;  // How far the posterior mutes the gradients,
inline constexpr float colour_masking = 0.55F;   // and the other channels.
inline constexpr float mask_blur = 0.4F;
inline constexpr float mask_knee = 0.85F;  // The posterior from which nothing is muted.

// Colour histograms.
inline constexpr float foreground_rate = 0.02F;
inline constexpr float background_rate = 0.081F;
inline constexpr float lasting_colour_rate = 0.0028F;
inline constexpr float lasting_colour_share = 0.21F;
inline constexpr float foreground_extent = 1.04F;  // Of the box.
inline constexpr float foreground_peak = 8.61F;    // The count of a sample in the middle, before its cap of 8.
inline constexpr float background_width = 0.75F;   // Sizes.
inline constexpr float colour_prior = 0.00003F;
inline constexpr float unseen_posterior = 0.93F;
inline constexpr float outside_posterior = 0.76F;  // Scales the posterior beyond the frame.
inline constexpr float ring_extent = 1.64F;        // Of the box.
inline constexpr float ring_penalty = 0.72F;
inline constexpr float margin_low = 0.09F;  // The margins over which colour comes to be trusted.
inline constexpr float margin_span = 0.31F;
inline constexpr float margin_rate = 0.043F;

// The palette.
inline constexpr float palette_rate = 0.0036F;
inline constexpr float palette_masking = 0.61F;
inline constexpr float palette_halves = 0.49F;  // The share of the comparison that keeps the halves apart.

// The correlation filter.
inline constexpr float label_width = 0.73F;  // Cells.
inline constexpr float filter_rate = 0.011F;
inline constexpr float early_filter_rate = 0.095F;
inline constexpr float filter_inertia = 0.33F;
inline constexpr float variance_penalty = 3.46F;
inline constexpr float support_extent = 1.63F;  // Of the box.
inline constexpr float centre_penalty = 0.061F;
inline constexpr float edge_penalty = 0.07F;
inline constexpr float lasting_rate = 0.0029F;
inline constexpr float lasting_start = 0.95F;
inline constexpr float lasting_share = 0.21F;
inline constexpr float doubtful_lasting_share = 0.43F;

// The likelihood and the particles.
inline constexpr float colour_share = 0.45F;
inline constexpr float trusted_colour_share = 0.22F;  // Added when colour is trusted.
inline constexpr float near_spread = 0.11F;           // Sizes a frame.
inline constexpr float far_spread = 0.49F;
inline constexpr float far_share = 0.46F;  // Of the particles.
inline constexpr float velocity_rate = 0.18F;
inline constexpr float sharpness = 13.1F;
inline constexpr float recentre_distance = 0.49F;  // Sizes.

// Scale, aspect and angle.
inline constexpr float scale_step = 0.1F;
inline constexpr float aspect_step = 0.15F;
inline constexpr float angle_step = 0.19F;
inline constexpr float scale_spread = 0.44F;  // Steps a frame.
inline constexpr float aspect_spread = 0.15F;
inline constexpr float angle_spread = 0.27F;
inline constexpr float shape_limit = 0.89F;
inline constexpr float shape_momentum = 0.21F;
inline constexpr float shape_label_width = 0.98F;  // Steps.
inline constexpr float shape_margin = 0.019F;      // Sizes.
inline constexpr float shape_masking = 0.54F;
inline constexpr float shape_posterior = 0.69F;
inline constexpr float shape_sharpness = 12.8F;
inline constexpr float shape_rate = 0.023F;
inline constexpr float shape_ridge = 0.0043F;
inline constexpr float shape_caution = 1.44F;  // The power of the quality that scales a step.
inline constexpr float aspect_pull = 0.0093F;  // Towards the first aspect.
inline constexpr float angle_pull = 0.04F;     // Towards upright.

// SSD refinement and the bank of views.
inline constexpr float weak_match = 0.81F;  // The matches over which the refined pose comes to be trusted.
inline constexpr float firm_match = 0.96F;
inline constexpr float match_feedback = 0.12F;  // How far the refined pose moves the state, not only the report.
inline constexpr float angle_feedback = 0.48F;
inline constexpr float novel_view = 0.76F;
inline constexpr float view_quality = 0.51F;

// Confidence.
inline constexpr float response_floor = 0.21F;
inline constexpr float typical_rate = 0.019F;
inline constexpr float colour_power = 0.51F;
inline constexpr float colour_quality = 0.52F;  // What trusted colour is worth when the filter fails.
inline constexpr float excuse_match = 0.36F;
inline constexpr float likeness_power = 0.52F;
inline constexpr float likeness_excuse = 0.66F;
inline constexpr float tracking_quality = 0.5F;
inline constexpr float lost_quality = 0.32F;
inline constexpr float learn_from = 0.17F;  // The qualities over which learning sets in.
inline constexpr float learn_span = 0.62F;
inline constexpr float cut_continuity = 0.48F;
inline constexpr float cut_drop = 0.68F;

// While lost.
inline constexpr float coast_damping = 0.7F;
inline constexpr float usual_rate = 0.019F;
inline constexpr float relax_rate = 0.038F;  // Towards the usual size and angle.
inline constexpr float guess_quality = 0.12F;

// The search.
inline constexpr float search_quality = 0.17F;  // Below this, a target is sought before it is lost.
inline constexpr float variance_share = 0.18F;  // Of the least variance among the thumbnails.
inline constexpr float thumbnail_rate = 0.12F;
inline constexpr float thumbnail_worth = 0.61F;  // A thumbnail's match against a whole view's.
inline constexpr float search_colour = 0.37F;
inline constexpr float search_trusted_colour = 0.23F;
inline constexpr float search_ring = 0.3F;
inline constexpr float search_distance = 0.046F;

// Taking up a find.
inline constexpr float stranger_power = 0.78F;
inline constexpr float stranger_floor = 0.3F;
inline constexpr float accept_margin = 1.37F;  // Times the quality of the nearby sighting.
inline constexpr float accept_distance = 0.29F;
inline constexpr float accept_patience = 0.091F;  // Sizes a frame.
inline constexpr float accept_resize = 1.5F;
inline constexpr float resume_quality = 0.42F;
inline constexpr float resume_evidence = 0.37F;
inline constexpr float evidence_decay = 0.12F;

}  // namespace saccade::tracking::recipe
