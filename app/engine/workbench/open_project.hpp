#pragma once

#include "engine/project/source_link.hpp"
#include "workbench/inspector.hpp"
#include "workbench/look_preview.hpp"
#include "workbench/mask_layer.hpp"
#include "workbench/measurer.hpp"
#include "workbench/playback_clock.hpp"
#include "workbench/recording.hpp"
#include "workbench/requests.hpp"
#include "workbench/tracking_jobs.hpp"
#include "workbench/user_state.hpp"

namespace saccade::workbench {

/// One open source with its project, its playhead and the work under way. Nothing here takes longer than a few frames,
/// except writing a file. open_project.cpp moves the playhead and edits; open_project_files.cpp reads and writes files;
/// and open_project_measures.cpp measures.
class OpenProject {
 public:
  /// Throws InputError if a box, a position or an output of the request is unusable.
  OpenProject(const Open& request, project::LoadedProject loaded, Notify notify, LookProgress progress);

  void handle(const project::Command& command);
  void handle(const Draw& draw);
  void handle(const Pick& pick);
  void handle(const Preview& preview);
  void handle(const Play& play);
  void handle(const SetPlayback& playback);
  void handle(const Seek& seek);
  void handle(const Step& step);
  void handle(const TrackClip& request);
  void handle(const TrackBothWays&);
  void handle(const Cancel&);
  void handle(const Inspect& inspect);
  void handle(const Relink& relink);
  void handle(const Save& save);
  void handle(const ImportTracks& request);
  void handle(const ExportTracks& request);
  void handle(const ExportMasks& request);
  void handle(const ExportMeasures& request);
  void handle(const Record& request);
  void handle(const StopRecording&);

  /// Does the next piece of work, and returns how long there is until more is due.
  Clock::duration work();

  /// Whether describe() has anything new to say since this was last asked.
  [[nodiscard]] bool take_changes() { return std::exchange(changed_, false); }
  void describe(Snapshot& snapshot);

  /// Before a sudden stop: gives the recording the frames up to the one shown, which it otherwise lags behind.
  void record_last_frames();

  /// After an error: stops playing and all background work, and completes the recording.
  void halt();

  /// After a failure of CUDA: halts, autosaves, and goes on with the CPU.
  void leave_gpu(const std::string& reason);

  /// Stops playing. True once the outputs lack nothing more; until then, call work().
  [[nodiscard]] bool wind_down();

  /// Writes the outputs, but replaces no file if there are no targets. Throws Error if one fails, after trying the
  /// others and autosaving.
  void close(bool discard);

 private:
  /// A keyframe whose rows are being tracked again.
  struct PendingCorrection {
    TargetId target;
    int frame;
    project::Target before;
  };

  [[nodiscard]] int shown() const { return project::number_of(picture_.frame); }
  [[nodiscard]] const project::Document& document() const { return session_.document(); }
  [[nodiscard]] bool unsaved() const;
  [[nodiscard]] bool has_output() const {
    return !out_.path.empty() || !save_on_close_.empty() || !masks_out_.empty() || !measures_out_.empty();
  }
  [[nodiscard]] bool can_read_again() const { return offline_.empty() && source_.seekable; }
  [[nodiscard]] Warn warnings() const;
  void require_pictures() const;
  void choose_fovea(const Open& request);
  void start_at(const Open& request);
  void choose_project_file(const std::string& loaded);
  void check_output(const std::filesystem::path& path) const;
  [[nodiscard]] TrackFileOptions with_pictures(TrackFileOptions options);
  project::FrameStore& job_frames();

  void show(const Frame& frame);
  void advance(const Frame& next);
  Clock::duration play_on();
  void capture();
  void catch_up();
  void report_correction();
  void describe_review(Snapshot& snapshot);
  void record_on();
  void finish_recording();
  void write_project(const std::filesystem::path& path);
  [[nodiscard]] project::Project project_to_save() const;

  [[nodiscard]] bool wants_measures() const;
  [[nodiscard]] bool is_scanning() const;
  void measure_on();
  void watch_passing_frame();
  void write_measures(const measure::MeasureFiles& files, std::optional<measure::Interval> zoom = {});
  void describe_measures(Snapshot& snapshot);

  Notify notify_;
  SourceOptions source_options_;
  std::string backend_detail_;
  std::string offline_;
  TrackFileOptions out_;
  std::filesystem::path save_on_close_;
  std::filesystem::path masks_out_;
  measure::MeasureFiles measures_out_;
  std::filesystem::path project_file_;
  project::SourceLink link_;
  project::SourceWatch watch_{link_};
  OutputClaim claim_;  ///< Of what is written on closing.
  OutputClaim mask_claim_;

  project::Session session_;
  project::FrameStore frames_;
  std::optional<project::FrameStore> job_frames_;  ///< A second reader, so that the person can move about during a job.
  SourceInfo source_;
  LiveStatus live_;
  std::optional<SnapshotMemory> memory_;
  std::optional<Inspector> inspector_;
  TrackingJobs jobs_{session_};
  Measurer measurer_{session_, link_};
  std::deque<ExportMeasures> exports_due_;
  std::optional<PendingCorrection> pending_correction_;
  std::optional<Correction> correction_;
  std::optional<Recording> recording_;
  Autosave autosave_;
  std::optional<std::uint64_t> saved_revision_ = 0;
  std::uint64_t saves_ = 0;
  bool only_watched_ = false;  ///< The demo, before any edit.
  bool write_failed_ = false;

  Picture picture_;
  bool playing_ = false;
  SetPlayback playback_;
  PlaybackClock clock_;
  Inspect inspect_;
  PackedMask preview_;
  MaskPainter mask_painter_;
  LookPreview look_preview_;
  std::shared_ptr<const std::vector<ReviewSpan>> review_;
  std::pair<std::uint64_t, std::int64_t> reviewed_;  ///< The revision and the frame count that `review_` is of.
  std::uint64_t reviews_due_ = 0;
  std::shared_ptr<const Insight> insight_;  ///< Null when out of date.
  float track_ms_ = 0;
  float frame_interval_ms_ = 0;
  Clock::time_point advanced_;
  bool changed_ = true;
};

}  // namespace saccade::workbench
