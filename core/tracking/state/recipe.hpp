#pragma once

// Every number that decides what the tracker does: one set for every clip. Each comment gives a unit and a reason.
//
// A "size" is the square root of the box's area. A "rate" is the share of the way that a running mean moves in a frame.
// A "match" is a correlation from -1 to 1, and a "quality" is about 1 for a sighting that is as good as usual.
namespace saccade::tracking::recipe {

// Features.
inline constexpr float target_cells = 6.83F;      // Cells: the target's size in a window of 32, leaving room to move.
inline constexpr float window_elongation = 2;     // Factor: a thinner target is squeezed, so that it keeps some cells.
inline constexpr float noise_energy = 69.5F;      // Squared votes: weaker gradients are noise, and are not amplified.
inline constexpr float vote_cap = 0.13F;          // Share of a block's norm, so that one strong edge cannot rule.
inline constexpr float gradient_gain = 0.46F;     // Weight of the orientations among the channels,
inline constexpr float brightness_gain = 0.16F;   // of brightness, which lighting changes most,
inline constexpr float chroma_gain = 0.5F;        // of hue,
inline constexpr float posterior_gain = 0.43F;    // and of the colour posterior.
inline constexpr float brightness_noise = 10;     // Grey levels: a flatter window's contrast is not stretched.
inline constexpr float chroma_softness = 353.0F;  // Squared levels of chroma, below which hue is noise and fades out.
inline constexpr float taper_power = 0.92F;       // Power of the sine that hides a window's edges from the transform.
inline constexpr float feature_masking = 0.64F;   // Share by which the background's colours mute the gradients,
inline constexpr float colour_masking = 0.55F;    // and the other channels.
inline constexpr float mask_blur = 0.4F;          // Share of a cell's neighbours in the mask, to keep the outline.
inline constexpr float mask_knee = 0.85F;         // Posterior from which nothing is muted.

// Slow means.
inline constexpr float lasting_start = 0.95F;  // Share of a plain mean's rate, with which they start.
inline constexpr int first_frame_worth = 5;    // Frames that the given box counts for there, since it alone is sure.

// Colour histograms.
inline constexpr float foreground_rate = 0.02F;        // Rate: slow, since the target changes little.
inline constexpr float background_rate = 0.081F;       // Rate: quick, since the target moves over it.
inline constexpr float lasting_colour_rate = 0.0028F;  // Rate of the foreground's slow mean, which undoes drift,
inline constexpr float lasting_colour_share = 0.21F;   // and its share in the posterior.
inline constexpr float foreground_extent = 1.04F;      // Of the box: the ellipse within which colours are the target's.
inline constexpr float foreground_peak = 8.61F;        // Counts for a sample in its middle, the surest place,
inline constexpr float foreground_cap = 8;             // and their cap, with which a window's sum fits 16 bits.
inline constexpr float background_width = 0.75F;       // Sizes: the surround that the target must be told from.
inline constexpr float colour_prior = 0.00003F;        // Share of a histogram, below which a colour counts as unseen.
inline constexpr float unseen_posterior = 0.93F;       // Posterior of such a colour: the background is better known.
inline constexpr float outside_posterior = 0.76F;      // Factor beyond the frame, where the edge is only repeated.
inline constexpr float ring_extent = 1.64F;            // Of the box: the ring with which its posterior is contrasted,
inline constexpr float ring_penalty = 0.72F;           // and the ring's weight, which centres the box on a blob.
inline constexpr float margin_low = 0.09F;             // Contrast over any rival, from which colour is trusted,
inline constexpr float margin_span = 0.31F;            // and the further contrast that earns full trust.
inline constexpr float margin_rate = 0.043F;           // Rate of that margin, which changes with the surroundings.

// The palette.
inline constexpr float palette_rate = 0.0036F;   // Rate: very slow, since it stands for who the target is.
inline constexpr float palette_masking = 0.61F;  // Share by which the background's colours are muted.
inline constexpr float palette_halves = 0.49F;   // Share of the comparison that tells a top from a bottom.

// The correlation filter.
inline constexpr float label_width = 0.73F;             // Cells: the wanted peak, narrow so that it places well.
inline constexpr float filter_rate = 0.011F;            // Rate of the mean sample.
inline constexpr float early_filter_rate = 0.095F;      // Rate at first, when one frame is all that is known,
inline constexpr float early_filter_fade = 0.25F;       // and what each frame adds to its divisor.
inline constexpr int first_filter_steps = 8;            // Steps of ADMM on the first frame, which starts from nothing.
inline constexpr float filter_inertia = 0.33F;          // ADMM's penalty, which holds a fit near the last filter.
inline constexpr float variance_penalty = 3.46F;        // Weight against frequencies that vary from frame to frame.
inline constexpr float support_extent = 1.63F;          // Of the box: the filter is zero beyond, to ignore background.
inline constexpr float centre_penalty = 0.061F;         // Ridge on the filter's weights in the middle,
inline constexpr float edge_penalty = 0.07F;            // and what is added at the box's edge, which is less sure.
inline constexpr float lasting_rate = 0.0029F;          // Rate of the filter's slow mean, which undoes drift,
inline constexpr float lasting_share = 0.21F;           // its share in the response,
inline constexpr float doubtful_lasting_share = 0.43F;  // and its share after a weak frame, when the recent may be bad.

// The likelihood and the particles.
inline constexpr float colour_share = 0.45F;          // Share of colour in the likelihood, beside the filter,
inline constexpr float trusted_colour_share = 0.22F;  // what trusted colour adds to it,
inline constexpr float most_colour_share = 0.95F;     // and its cap, so that the filter always has a say.
inline constexpr float least_response = 0.05F;        // Response: a lower typical one would amplify noise.
inline constexpr float outside_likelihood = -0.2F;    // Likelihood beyond the window: below the background's.
inline constexpr int climb_steps = 6;                 // Entries of a map, so that a climb stays on its own hill.
inline constexpr float near_spread = 0.11F;           // Sizes a frame: the noise of smooth motion,
inline constexpr float far_spread = 0.49F;            // that of a jerk,
inline constexpr float far_share = 0.46F;             // and the share of the particles that expect one.
inline constexpr float velocity_rate = 0.18F;         // Share of a surprise that lasts as velocity.
inline constexpr float sharpness = 13.1F;             // A weight's fall, in powers of e, from the peak to nothing,
inline constexpr float least_peak = 0.5F;             // and the likelihood below which a peak is less decisive.
inline constexpr float recentre_distance = 0.49F;     // Sizes: further off, the taper biases a peak, so look again.

// Scale, aspect and angle.
inline constexpr float scale_step = 0.1F;          // Logarithm of the factor between patches: enough to tell apart.
inline constexpr float aspect_step = 0.15F;        // Likewise.
inline constexpr float angle_step = 0.19F;         // Radians between patches.
inline constexpr float scale_spread = 0.44F;       // Steps a frame: the particles' noise,
inline constexpr float aspect_spread = 0.15F;      // which is least where measurements are worst,
inline constexpr float angle_spread = 0.27F;       // and between them for the angle.
inline constexpr float shape_limit = 0.89F;        // Steps a frame: more is an error of measurement.
inline constexpr float shape_momentum = 0.21F;     // Share of a step that a particle repeats, as in a steady zoom.
inline constexpr float shape_label_width = 0.98F;  // Steps: the wanted peak, wide enough to interpolate.
inline constexpr float shape_margin = 0.019F;      // Sizes added to a patch, so that it holds the outline.
inline constexpr float shape_masking = 0.54F;      // Share by which the background's colours mute the gradients.
inline constexpr float shape_posterior = 0.69F;    // Weight of the posterior among the channels.
inline constexpr float shape_sharpness = 12.8F;    // A likelihood's fall, in powers of e, from the peak to nothing.
inline constexpr float shape_rate = 0.023F;        // Rate of the filters.
inline constexpr float shape_ridge = 0.0043F;      // Share of the mean power, which quiets empty frequencies.
inline constexpr float shape_caution = 1.44F;      // Power of the quality that scales a step: doubt changes little.
inline constexpr float aspect_pull = 0.0093F;      // Rate towards the first aspect, against drift,
inline constexpr float angle_pull = 0.04F;         // and towards upright.
inline constexpr float aspect_limit = 3;           // Factor from the first aspect: more means a slide onto a part.
inline constexpr float least_size = 10;            // Pixels: a smaller box holds too little to follow.

// SSD refinement and the bank of views.
inline constexpr float weak_match = 0.81F;         // Match from which the refined pose is trusted at all,
inline constexpr float firm_match = 0.96F;         // and fully.
inline constexpr float first_view_bonus = 0.1F;    // Match added to a good first view, which cannot have drifted.
inline constexpr float alignment_gain = 0.1F;      // Match that aligning may add, so it is tried from that much lower.
inline constexpr int alignment_reach = 2;          // Samples: a best shift further off is another thing.
inline constexpr int alignment_steps = 3;          // Of Gauss-Newton, which converges in so many from within a sample.
inline constexpr float alignment_limit = 0.05F;    // Share of a side, or radians, a step: where slopes still hold.
inline constexpr float alignment_damping = 1.02F;  // Factor on the curvature's diagonal, so that stripes converge.
inline constexpr float shift_ridge = 100;          // Squared slopes added to it, for a flat view: for the shifts,
inline constexpr float reshape_ridge = 1e4F;       // and for the sides and the angle, whose slopes are ten times those.
inline constexpr float least_variance = 0.25F;     // Squared grey levels: rounding alone gives about as much.
inline constexpr float match_feedback = 0.12F;     // Share of the refined pose in the state: more would drift,
inline constexpr float angle_feedback = 0.48F;     // except in the angle, which it measures best.
inline constexpr float novel_view = 0.76F;         // Match below which a view adds something to the bank,
inline constexpr float view_quality = 0.51F;       // the quality that makes it the target's,
inline constexpr int view_interval = 10;           // and the frames between two, so that one event cannot fill it.

// Confidence.
inline constexpr float first_response = 0.5F;        // A good sighting's response, assumed until there is one,
inline constexpr float first_contrast = 0.4F;        // its contrast,
inline constexpr float first_likeness = 0.95F;       // and its likeness.
inline constexpr float doubted_first_match = 0.55F;  // Match below which the first sighting cannot lower those,
inline constexpr float sure_first_match = 0.75F;     // and from which it replaces them.
inline constexpr float typical_rate = 0.019F;        // Rate of what is usual: slow beside an occlusion.
inline constexpr float response_floor = 0.21F;       // Response: a filter that is usually weaker has drifted.
inline constexpr float least_share = 0.01F;          // Keeps ratios finite, and their powers above zero.
inline constexpr float colour_power = 0.51F;         // Power of the contrast in the quality: it is the weaker cue.
inline constexpr float colour_quality = 0.52F;       // Quality that trusted colour gives when the filter fails.
inline constexpr float likeness_power = 0.52F;       // Power of the likeness in the quality.
inline constexpr float excuse_match = 0.36F;         // Match from which lighting explains a low contrast,
inline constexpr float likeness_excuse = 0.66F;      // or a low likeness,
inline constexpr float excuse_span = 0.2F;           // and the further match that excuses either fully.
inline constexpr float tracking_quality = 0.5F;      // Quality from which a claim is rarely wrong.
inline constexpr float lost_quality = 0.32F;         // Quality below which a sighting is more likely background,
inline constexpr int weak_frames_to_lose = 2;        // and how many such in a row it takes, since one may be a flash.
inline constexpr float learn_from = 0.17F;           // Quality from which models learn, so not from an occluder,
inline constexpr float learn_span = 0.62F;           // and the further quality that gives the full rate.
inline constexpr float cut_continuity = 0.48F;       // Match of two frames, below which there may be a cut,
inline constexpr float cut_drop = 0.68F;             // and the share of the last quality below which there is one.

// The reported box.
inline constexpr float reported_shift = 0.08F;  // Pixels: a smaller move is the measurement's own noise,
inline constexpr float reported_growth = 0.3F;  // as is a smaller change of size.

// While lost.
inline constexpr float coast_damping = 0.7F;   // Share of the velocity kept a frame, since the course is unknown.
inline constexpr float usual_rate = 0.019F;    // Rate of the usual size and angle, which a last bad frame cannot spoil,
inline constexpr float relax_rate = 0.038F;    // and the rate at which a lost target returns to them.
inline constexpr float guess_quality = 0.12F;  // Quality from which a guess is worth showing and a second look.

// The search.
inline constexpr float search_quality = 0.17F;         // Quality below which a target is sought before it is lost.
inline constexpr float search_octaves = 0.415F;        // Octaves between scales: what a thumbnail still matches over.
inline constexpr int far_search_interval = 3;          // Frames: one in so many searches anywhere, the rest nearby.
inline constexpr float variance_share = 0.18F;         // Of the thumbnails' least: a target may return dim or blurred.
inline constexpr float thumbnail_rate = 0.12F;         // Rate: quick, since it stands for the latest look.
inline constexpr float thumbnail_worth = 0.61F;        // Factor on its match, which is easier than a whole view's.
inline constexpr float search_colour = 0.37F;          // Weight of the posterior beside the match,
inline constexpr float search_trusted_colour = 0.23F;  // and what trusted colour adds to it.
inline constexpr float search_ring = 0.3F;             // Weight of a window's core over its whole, which centres it,
inline constexpr float search_ring_gain = 3;           // and the factor that brings that to the posterior's range.
inline constexpr float search_distance = 0.046F;       // Score taken off a far find, to break ties.
inline constexpr float same_guess_distance = 0.2F;     // Sizes: a find so near the last guess needs no look of its own,
inline constexpr float same_guess_resize = 0.1F;       // if its size is also within this share.

// Taking up a find.
inline constexpr float stranger_power = 0.78F;    // Further power of the likeness, where continuity does not vouch.
inline constexpr float stranger_floor = 0.3F;     // Response: a filter that is usually weaker is fooled more easily.
inline constexpr float accept_margin = 1.37F;     // Factor over the nearby sighting's quality, against jumping about.
inline constexpr float accept_reach = 2;          // Sizes that a target may have gone at once,
inline constexpr float accept_patience = 0.091F;  // and sizes a frame that it may go while unseen.
inline constexpr float accept_distance = 0.29F;   // Quality added to the bar for a find twice that far off.
inline constexpr float accept_resize = 1.5F;      // Quality added for each octave of size, against a far double,
inline constexpr float resize_allowance = 0.3F;   // beyond these octaves
inline constexpr float resize_remoteness = 0.6F;  // and beyond this remoteness.
inline constexpr float resume_quality = 0.42F;    // Quality above which a near sighting is evidence.
inline constexpr float resume_evidence = 0.37F;   // Summed quality: one sure sighting, or a few fair ones.
inline constexpr float evidence_decay = 0.12F;    // Rate at which evidence fades, so that a poor one never suffices.

// Several targets.
inline constexpr float like_area = 4;           // Factor: targets that differ more in area cannot be mistaken.
inline constexpr float claim_radius = 0.4F;     // Sizes: a sighting so near another target's place is that target.
inline constexpr float claim_advantage = 0.2F;  // Sizes by which the other's course must be nearer, against flicker.
inline constexpr float crossing_speed = 0.02F;  // Sizes a frame: slower neighbours travel together.
inline constexpr float course_rate = 0.15F;  // Rate of a course's velocity: steady enough to coast through a crossing.

}  // namespace saccade::tracking::recipe
