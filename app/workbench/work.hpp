#pragma once

#include "document/gaps.hpp"
#include "run/source_options.hpp"
#include "workbench/footage.hpp"
#include "workbench/measurer.hpp"
#include "workbench/recording.hpp"
#include "workbench/row_export.hpp"
#include "workbench/search.hpp"
#include "workbench/snapshot_memory.hpp"
#include "workbench/tracking_jobs.hpp"

namespace saccade::workbench {

/// What the parts of an open project share: its source, its rows, its playhead and the work under way.
struct Work {
  Work(const RunSpec& spec, project::LoadedProject& loaded, Notify tell, segmentation::Progress progress)
      : notify(std::move(tell)),
        warn(spec.warn),
        footage(loaded),
        executor(std::move(loaded.project), {loaded.backend,
                                             spec.settings.threads,
                                             warn,
                                             spec.fovea.model,
                                             live_fps_of(footage.info()),
                                             {},
                                             std::move(progress),
                                             spec.detector}),
        memory(std::in_place, loaded.backend),
        search(executor, jobs, footage, spec.fovea.mode) {}

  [[nodiscard]] const project::Document& document() const { return executor.document(); }
  [[nodiscard]] int shown() const { return project::number_of(picture.frame); }

  /// The cover that has to lie on all of this frame, since somebody who is to be hidden may be anywhere. Null if none.
  [[nodiscard]] const Effect* whole_cover(int frame) const {
    if (search.leaves_bare(frame)) return &document().styling.effect;
    return footage.info().live ? nullptr : project::cover_without_place(document(), frame);
  }

  /// Whether the window or an output is waiting for measurements.
  [[nodiscard]] bool wants_measures() const {
    const bool draws = document().measuring.draws() && (recording || inspect.composed);
    return inspect.measures || draws || !measure_exports.empty();
  }
  /// Whether those are waiting for the camera to be read, and that can go on now.
  [[nodiscard]] bool is_scanning() const {
    return footage.can_read_again() && jobs.empty() && wants_measures() && measurer.scan().due();
  }

  [[nodiscard]] FrameDetails details() {
    return {[this](int frame) { return footage.can_read_again() ? footage.job_frames().at(frame) : std::nullopt; },
            std::bind_front(&project::Executor::close_up, &executor)};
  }

  Notify notify;
  Warn warn;
  Footage footage;
  project::Executor executor;
  std::optional<SnapshotMemory> memory;  ///< It is made anew if CUDA fails.

  TrackingJobs jobs{executor};
  Search search;
  Measurer measurer{executor, footage.link()};
  std::deque<ExportMeasures> measure_exports;  ///< They wait for the tracking and the camera.
  std::deque<RowExport> row_exports;
  std::optional<Recording> recording;

  std::shared_ptr<const eval::TestClip> test;  ///< Null without ground truth.
  Picture picture;
  bool playing = false;
  Inspect inspect;
  PackedMask preview;                      ///< What a click would select on the frame shown.
  std::shared_ptr<const Insight> insight;  ///< Null when out of date.
  bool changed = true;                     ///< Since the last snapshot.
};

}  // namespace saccade::workbench
