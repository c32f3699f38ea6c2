#pragma once

#include <atomic>

#include "run/clip.hpp"
#include "run/executor.hpp"
#include "run/loading.hpp"
#include "run/plan.hpp"
#include "run/sinks/file_sinks.hpp"
#include "run/sinks/live_sink.hpp"
#include "run/sinks/summary.hpp"

namespace saccade {

/// Is told how many frames of the work under way are done, of a total that is 0 if unknown. It is asked before each
/// frame, and ten times a second while a live source has none. False stops the run.
using RunProgress = std::function<bool(std::int64_t done, std::int64_t total)>;

/// Takes a RunSpec from its source to its outputs: it plans the commands, has the executor carry them out, and feeds
/// the sinks.
class Run {
 public:
  /// Is called once the source is open, and before anything is planned. It may refuse the source, or add targets.
  using OnOpen = std::function<void(RunSpec&, Clip&)>;

  /// Opens the source, plans, and opens the outputs, but changes no file. Throws InputError or DeviceError.
  explicit Run(const RunSpec& spec, const OnOpen& on_open = {}) : Run(spec, project::load_work(spec), on_open) {}
  Run(RunSpec spec, project::LoadedProject loaded, const OnOpen& on_open = {});

  /// For one beside those of the spec's files. It must last until execute() returns.
  void add_sink(Sink& sink) { sinks_.all.push_back(&sink); }
  /// For a single pass, also while that reads a frame: the target then starts on that frame. Returns its id.
  TargetId add_target(TargetRequest target);

  /// Does the work, and completes the outputs. It completes them after a failure too, which it then throws, saying
  /// what was kept.
  void execute(const RunProgress& progress = [](std::int64_t, std::int64_t) { return true; });

  /// For a sink: the mask that outputs have for a row of the frame that it is being given.
  [[nodiscard]] PackedMask close_up(const Frame& frame, const Observation& row) {
    return executor_.close_up(frame, row);
  }

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const Source& source() const { return frames_.source(); }
  [[nodiscard]] const project::Executor& executor() const { return executor_; }

  /// Whether it reached the end, and was neither stopped nor failed.
  [[nodiscard]] bool is_complete() const { return is_complete_; }
  /// Whether it has come far enough for earlier files to give way.
  [[nodiscard]] bool replaces() const { return replaces_; }
  /// Whether an incomplete run that replaces nothing has yet written its rows, under names that were free.
  [[nodiscard]] bool has_kept_rows() const { return has_kept_rows_; }
  [[nodiscard]] bool lacks_recording() const { return recording_ != nullptr && !recording(); }
  [[nodiscard]] const Summary& summary() const { return summary_; }
  [[nodiscard]] std::optional<RecordSummary> recording() const;
  [[nodiscard]] std::vector<OutletStatus> receivers() const {
    return live_ ? live_->status() : std::vector<OutletStatus>();
  }
  [[nodiscard]] const std::optional<measure::Measurements>& measurements() const { return measurements_; }
  /// The time that a single pass has spent on finding its targets, without decoding and starting them.
  [[nodiscard]] double tracking_s() const { return tracking_s_; }

 private:
  /// Passes every call on to each of its sinks.
  struct Sinks final : Sink {
    std::vector<Sink*> all;

    [[nodiscard]] bool needs_every_frame() const override;
    [[nodiscard]] bool needs_all_rows() const override;
    [[nodiscard]] bool needs_close_ups(TargetId id) const override;
    void add(const Frame& frame, std::span<const Observation> rows) override;
  };

  void check_against_clip();
  void open_sinks();
  void track_and_feed(const RunProgress& progress);
  [[nodiscard]] int close_ups_ahead();
  void start_close_ups(const Frame& frame);
  void place_unreached();
  void start_due(const Frame& frame);
  void warn_of_twin(const PlannedTarget& target, int frame) const;
  [[nodiscard]] bool track(const RunProgress& progress);
  void take_found();
  void keep_what_was_tracked(bool may_feed_on);
  void keep_project();
  [[nodiscard]] bool take_measurements(const RunProgress& progress);
  [[nodiscard]] bool feed(const RunProgress& progress, int until);
  [[noreturn]] void rethrow(const std::exception_ptr& failure, bool outputs_are_whole) const;
  [[nodiscard]] const project::Document& document() const { return executor_.document(); }

  RunSpec spec_;
  project::Project stored_;  ///< As it was opened. Its commands are run again, and its rows are not used.
  project::SourceWatch watch_{stored_.source};
  project::FrameStore frames_;
  Clip clip_;
  project::Executor executor_;
  Plan plan_;
  std::vector<OutputClaim> claims_;

  std::atomic<bool> replaces_ = false;
  bool is_complete_ = false;
  bool has_new_rows_ = false;  ///< Beyond those of a project that is replayed.
  bool had_track_file_ = false;
  int fed_until_ = -1;
  bool has_kept_rows_ = false;
  bool video_goes_on_ = false;
  double tracking_s_ = 0;
  std::optional<measure::Measurements> measurements_;
  measure::MarkMaker marks_;

  std::vector<std::unique_ptr<Sink>> file_sinks_;
  RecordingSink* recording_ = nullptr;
  LiveSink* live_ = nullptr;
  Summary summary_;
  Sinks sinks_;
};

}  // namespace saccade
