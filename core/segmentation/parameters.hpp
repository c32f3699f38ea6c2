#pragma once

// Every number that decides where the fovea's crop goes and what it believes: one set for every clip.
//
// A "size" is the square root of a box's area, and an "overlap" is intersection over union. A mask's "quality" is the
// overlap with the truth that the network predicts for it, and "visible" is its logit of the target being in view.
namespace saccade::segmentation::parameters {

// The crop.
inline constexpr int crop_side = 512;       // Pixels of the network: 256 costs under a quarter, and loses 0.015 of AUC.
inline constexpr int overview_side = 1024;  // The same for a click, which has no size and so needs the whole frame.
inline constexpr float context = 6;         // Sizes: with less, a part creeps to the whole; with more, it blurs.
inline constexpr float long_context = 1.4F;   // Of the longer side, so that a thin target fits.
inline constexpr float least_crop = 64;       // Pixels: a tiny target enlarged further is only its pixels' shapes.
inline constexpr float stretch = 1.8F;        // Factor: what a narrow frame may be stretched by, as in training.
inline constexpr float zoom_rate = 0.3F;      // Rate: a crop that jumps in scale no longer fits the memory.
inline constexpr float unseen_growth = 1.1F;  // Factor a frame while the target is not seen, as it may move,
inline constexpr float widest = 4;            // up to this factor, beyond which it is too small to know.
inline constexpr float together = 0.2F;       // Overlap above which the fast tracker is on the same thing, and steers.
inline constexpr float leap = 0.3F;  // Of the crop: a fast box that swerves further may have jumped to a double.
inline constexpr float velocity_rate = 0.5F;  // Rate of the masks' own velocity, which steers in its place,
inline constexpr float coast_damping = 0.9F;  // and the share of it that is kept a frame.

// How many passes a frame gets.
inline constexpr int cpu_passes = 3;   // The most with the sparse schedule,
inline constexpr int gpu_passes = 12;  // and with CUDA, where they are one batch,
inline constexpr int throng = 128;     // or two batches among more targets than this.

// The CPU's sparse passes, which at crop_side would be nearly all the time.
inline constexpr int small_crop_side = 256;
inline constexpr float small_context = 3.3F;         // Fewer sizes, so that the target keeps enough pixels.
inline constexpr float small_back_visible = 2;       // For crowded_back_visible, since the network is less sure.
inline constexpr float clinging_visible = 3;         // Logit below which a mask may be a scrap of what hid the target.
inline constexpr float small_unseen_growth = 1.25F;  // For unseen_growth.
inline constexpr float small_swollen_area = 2;       // Times the usual box: a lone, unclean mask is then not kept.
inline constexpr float sliver_area = 0.4F;  // Likewise: the last scraps of a leaving target would crowd its memory.
inline constexpr float trial_distance = 2;  // Sizes: a mask that comes back further off is not remembered at first,
inline constexpr float trial_visible = 3;   // until it reaches this logit or the fast tracker agrees.

// When a target needs a pass.
inline constexpr float calm_interval = 10;     // Frames from pass to pass while the fast tracker is sure,
inline constexpr float calm_surprise = 0.07F;  // and the passes take no more than this overlap from its boxes;
inline constexpr float first_surprise = 0.2F;  // what is taken for that at first,
inline constexpr float surprise_rate = 0.4F;   // and its rate.
inline constexpr float travel_need = 0.3F;     // Passes that each size of travel adds.
inline constexpr float doubt = 0.72F;          // Confidence of the fast tracker below which the next pass comes
inline constexpr float doubt_interval = 2;     // after so many frames; on the very next one it gains nothing.
inline constexpr int young_passes = 3;         // A target's first passes come as quickly, to fill its memory.
inline constexpr float crossing_area = 1.5F;   // Growth of its box in a crowd that brings a pass on the next frame.
inline constexpr float gone_share = 0.2F;      // While the target is lost, the share of that time,
inline constexpr float gone_interval = 8;      // up to so many frames,
inline constexpr float crowded_gone_interval = 24;    // or so many where other targets have use for the passes.
inline constexpr float corroborating_overlap = 0.5F;  // With another track's sure box, which then stands for a pass,
inline constexpr int corroborated_interval = 30;      // for so many frames in a row: the memory must keep up.

// A pass after frames without one.
inline constexpr int pass_weight = 2;      // The most frames that it counts for, in rates, intervals and `nearness`.
inline constexpr float burst_area = 2.2F;  // As outgrown_area, for a mask that had time to spread all at once,
inline constexpr float burst_confidence = 0.3F;  // which a fast box of this confidence is enough to show.
inline constexpr float stray_area = 1.5F;  // Growth of its box among other targets, for which a stray piece is sought,
inline constexpr float main_share = 0.8F;  // and the share of the mask that must stay.

// The close-up.
inline constexpr int gpu_close_up_side = 1024;     // Pixels of the network,
inline constexpr int cpu_close_up_side = 512;      // and on the CPU, where it then costs less than the frame's pass.
inline constexpr float close_up_context = 0.8F;    // Sizes added to the mask's sides at 1024; fewer pixels spare fewer.
inline constexpr float close_up_quality = 0.5F;    // Weight of the quality, beside the overlap with the rough mask,
inline constexpr float close_up_tie = 0.025F;      // and the difference of merit within which candidates are blended.
inline constexpr float close_up_bias = 0.3F;       // Logits: a box's prompt gives masks that are a little too lean.
inline constexpr float close_up_agreement = 0.4F;  // Overlap with the rough mask, below which it is of another thing.
inline constexpr float speck_share = 0.002F;       // Of a mask's area: smaller pieces are dropped,
inline constexpr float pinhole_share = 0.001F;     // and smaller holes filled.

// Fitting an edge to the pixels.
inline constexpr float edge_reach = 0.006F;  // Of the mask's longer side: about a logit, by which an edge may be off.
inline constexpr float edge_texture = 1.5F;  // Factor on the variance of the two sides,
inline constexpr float edge_noise = 100;  // and squared levels more, that their contrast must reach to count by half.
inline constexpr float edge_gain = 1.6F;  // Factor on a mix's distance from a half, so that noise leaves no haze.
inline constexpr float edge_hold = 0.5F;  // What lying a whole reach inside or outside the mask adds or takes.
inline constexpr float edge_smoothing = 0.5F;  // Of the reach: alpha is averaged so far, since texture frays an edge.
inline constexpr float edge_reluctance = 3;    // Factor on that contrast outside the mask, where errors show most.

// Choosing a mask.
inline constexpr float clicked_reach = 1;   // Its own sizes: a piece further from the clicked ones is often their twin.
inline constexpr float nearness = 0.3F;     // Weight of the overlap with the expected box, beside the quality,
inline constexpr float first_nearness = 1;  // and of that with a drawn box, which is surer.
inline constexpr float whole_quality = 0.5F;  // Share of the best quality below which a large mask is the background.
inline constexpr float same_mask = 0.9F;  // Overlap from which a mask's logits stand for a given one: they are finer.

// Keeping it from spreading.
inline constexpr float usual_rate = 0.1F;       // Rate of the usual quality, fast confidence, and overlap of the boxes,
inline constexpr float usual_area_rate = 0.2F;  // and of the mask's area, which keeps up with a target that nears.
inline constexpr float close_agreement = 0.55F;   // Overlap from which the fast box bears witness to the mask's extent.
inline constexpr float clean_quality = 0.8F;      // Quality from which a mask is of one thing, wings and limbs too.
inline constexpr float outgrown_area = 1.5F;      // Factor over a sure fast box, from which a poorer mask has crept,
inline constexpr float outgrown_share = 0.7F;     // if it holds this share of that box,
inline constexpr float confining_margin = 0.15F;  // and is cut back to so many sizes round it.
inline constexpr float muddled_quality = 0.85F;   // Share of the usual quality, below which a double may be crossing.
inline constexpr float swollen_area = 1.25F;      // Factor over the usual area, from which it may be of two things,
inline constexpr int swelling_frames = 7;         // and the frames within which it then leaves with one.
inline constexpr float piece_share = 0.3F;        // Of the usual area: a smaller piece is not the target by itself.
inline constexpr float piece_gain = 0.1F;         // Overlap with the expected box that one must gain on the whole mask.

// Remembering it.
inline constexpr float keep_quality = 0.5F;  // Quality below which a mask would spoil the memory.
inline constexpr int push_interval = 4;  // Masks between those that stay, so that three span a change of appearance.

// Believing that the target is still there, or back.
inline constexpr float faint_visible = -1;     // Logit down to which a fair mask is right, if the last frame had one.
inline constexpr int back_after = 2;           // Frames unseen, after which a mask must prove itself:
inline constexpr float back_visible = 1;       // by this logit
inline constexpr float back_quality = 0.5F;    // and this quality,
inline constexpr float back_agreement = 0.4F;  // or by this overlap with a sure fast box.
inline constexpr float crowded_back_visible = 3;       // The logit among other targets, whose likes are about,
inline constexpr float crowded_back_agreement = 0.6F;  // and the overlap there.
inline constexpr float back_area = 5;                  // Factor over the usual box: more is the occluder,
inline constexpr float box_area_rate = 0.05F;          // and the rate of that box, which a last sliver cannot shrink.

// Several targets.
inline constexpr float taken_share = 0.6F;  // Share of a mask in another target's, from which they are one thing,
inline constexpr float taken_area = 3;      // unless that is larger by this factor, as a body is than its head.

// Putting the fast tracker back on the target.
inline constexpr int redirect_after = 3;         // Frames astray in a row, since either tracker may slip once,
inline constexpr int unvouched_after = 10;       // or so many if it never agreed, since it may have shrunk to a sliver,
inline constexpr float redirect_quality = 0.7F;  // on which the mask has this quality.
inline constexpr float sure_fast = 0.85F;        // Confidence from which the fast tracker is not overruled.

// The arbiter's box.
inline constexpr float drawn_share = 0.35F;     // Share of the first box's fit: the rest of it was the hand's noise.
inline constexpr float steady_rate = 0.3F;      // Rate of a steady size,
inline constexpr float steady_share = 0.3F;     // and its share, since limbs and tails jerk a mask's box.
inline constexpr float blend_agreement = 0.4F;  // Overlap from which the boxes err independently, so that a mean helps,
inline constexpr float blend_span = 0.2F;       // and the further overlap that gives the fast box its full share.
inline constexpr float fast_share = 0.62F;      // That share,
inline constexpr float usual_quality = 0.85F;   // at this quality
inline constexpr float usual_confidence = 0.9F;   // and this confidence;
inline constexpr float quality_weight = 3.3F;     // what a unit more of quality takes from it,
inline constexpr float confidence_weight = 0.9F;  // and what a unit more of confidence adds.

// The arbiter's confidence.
inline constexpr float seen_confidence = 0.33F;      // The least for a mask: `uncertain`, but not a weak frame.
inline constexpr float doubtful_visible = 2;         // Logit from which a mask counts for more,
inline constexpr float sure_visible = 8;             // and from which it counts for its whole quality.
inline constexpr float stand_in_confidence = 0.45F;  // For a sure fast box that no mask bears out: `uncertain`,
inline constexpr int stand_in_frames = 24;  // for so many frames. After them it is more often wrong than right.

}  // namespace saccade::segmentation::parameters
