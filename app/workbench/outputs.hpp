#pragma once

#include "workbench/editing.hpp"
#include "workbench/live_outputs.hpp"
#include "workbench/user_state.hpp"

namespace saccade::workbench {

/// Writes an open project's files: when the person asks, on closing, and as an autosave.
class Outputs {
 public:
  /// The spec's outputs are those to write on closing.
  Outputs(Work& work, const Editing& editing, const RunSpec& spec);

  /// Checks and claims those outputs. Throws InputError.
  void claim(const Styling& styling, std::span<const TargetId> targets);
  /// Says that the project is set up. What the spec gave can be given again, so it is no unsaved work.
  void start();
  void note_unsaved() { saved_revision_.reset(); }

  void handle(const Save& save);
  void handle(const ExportTracks& request);
  void handle(const ExportMasks& request);
  void handle(const ExportMeasures& request);
  void handle(const Record& request);
  void handle(const StopRecording&);

  /// Takes the measuring, the recording and the autosave a step further.
  void work();
  /// Sends the frame shown to the spec's receivers, if it is news.
  void send_live() { live_->work(); }
  /// Whether work() has more to do at once.
  [[nodiscard]] bool is_busy() const;
  void describe(Snapshot& snapshot) const;

  [[nodiscard]] bool writes_on_close() const;
  /// Before a sudden stop: gives the recording the frames up to the one shown, which it otherwise lags behind.
  void record_last_frames();
  void finish_recording();
  void cancel_row_exports();
  void autosave_now();

  /// Writes the spec's outputs, but replaces no file if there are no targets. Throws Error if one fails, after trying
  /// the others and autosaving.
  void close(bool discard);

 private:
  [[nodiscard]] bool unsaved() const;
  [[nodiscard]] bool hides() const { return work_.document().styling.any_effect(is_cover); }
  /// Without the commands, which may be as large as the rows and are not as cheap to copy.
  [[nodiscard]] project::Project project_to_export() const;
  [[nodiscard]] project::Project project_to_save() const;
  void check_output(const std::filesystem::path& path) const;
  void measure_on();
  void record_on();
  void export_rows_on();
  /// Calls `then` once the file is whole, which for a long one or one that needs pictures is after later calls of
  /// export_rows_on().
  void write_tracks(TrackFileOptions options, const std::function<void()>& then);
  void write_measures(const measure::MeasureFiles& files, std::optional<measure::Interval> zoom = {});
  void write_project(const std::filesystem::path& path);

  Work& work_;
  const Editing& editing_;
  RunSpec spec_;
  std::vector<OutputClaim> claims_;
  std::optional<LiveOutputs> live_;  ///< From start() on.
  std::filesystem::path project_file_;
  Autosave autosave_;
  std::optional<std::uint64_t> saved_revision_ = 0;
  std::uint64_t saves_ = 0;
  std::uint64_t reviews_due_ = 0;
  bool recording_failed_ = false;
};

}  // namespace saccade::workbench
