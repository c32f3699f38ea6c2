#pragma once

#include <opencv2/video/tracking.hpp>
#include <saccade/fovea.hpp>
#include <saccade/tracker.hpp>

#include "bench/scene.hpp"
#include "bench/timing.hpp"
#include "core/observation.hpp"
#include "fovea/model.hpp"

// The tracker's measurements that are the same on both backends.
namespace saccade::bench {

/// Verifies that each of the scene's targets is being followed.
void verify_tracks(std::span<const Track> tracks, const Scene& scene, int step);
void verify_tracks(std::span<const Observation> rows, const Scene& scene, int step);

/// Verifies that a mask is on its target.
void verify_mask(const Mask& mask, const Scene& scene, TargetId id, int step);

/// A tracker that has been given every target of the scene at step 0.
[[nodiscard]] Tracker start_tracker(const Scene& scene, const Settings& settings);

/// A new tracker's updates, in which it must follow every target. The scene must outlast the trial.
[[nodiscard]] Trial following(const Scene& scene, const Settings& settings);

/// The same as in a file, where the next frame is known and is uploaded meanwhile. With a model it has the fovea.
[[nodiscard]] Trial following_ahead(const Scene& scene, const Settings& settings, const SharedModel& model = {});

/// The time of an update of `targets` squares, beside that of `fewer`.
[[nodiscard]] BenchRow time_more_targets(const Settings& settings, int targets, int fewer, int side);

/// The time of an update with ten times the pixels in the frame and in the target, beside the usual.
[[nodiscard]] BenchRow time_more_pixels(const Settings& settings);

/// The time of an update while the target is nowhere to be found, beside the same without the pre-filter.
[[nodiscard]] BenchRow time_search(const Settings& settings, int targets = 1);

/// A row for each stage of an update.
[[nodiscard]] std::vector<BenchRow> time_stages(const Scene& scene, const Settings& settings);

/// The same while the target is nowhere to be found.
[[nodiscard]] std::vector<BenchRow> time_search_stages(const Settings& settings);

/// Throws Unavailable if this build has no CSRT.
[[nodiscard]] cv::Ptr<cv::Tracker> make_csrt();

/// CSRT's time for the scene's first target, on frames that are BGR already.
[[nodiscard]] Figure time_csrt(const Scene& scene);

}  // namespace saccade::bench
