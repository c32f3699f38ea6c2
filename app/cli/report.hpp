#pragma once

#include <chrono>
#include <saccade/settings.hpp>

#include "cli/terminal.hpp"
#include "engine/batch/results.hpp"
#include "measure/measure_files.hpp"

namespace saccade::cli {

/// Ends a run that was stopped, with an Error that says what became of its outputs.
[[noreturn]] void throw_stopped(const Results& results);

/// Says why, if `automatic` has come to mean the CPU.
void announce_fallback(Backend asked, Backend obtained);

/// Writes the files, and tells the totals, the fits and the warnings on standard error.
void report_measurements(const measure::Measurements& measurements, const Measuring& measuring,
                         const measure::MeasureFiles& files);

/// What a run tells the person on standard error: what it opened, how far it is, and how it went.
class Report {
 public:
  /// `total` is the number of frames to come, or 0. `rows_on_terminal` leaves out the bar, which they would garble.
  Report(const Source& source, Backend asked, Backend obtained, std::int64_t total, bool rows_on_terminal);

  void progress(const Summary& summary, int frames_a_look = 1);
  void close(const Summary& summary, const RecordOptions& record);

 private:
  const Source& source_;
  bool live_;
  Backend backend_;
  std::int64_t total_;
  std::int64_t dropped_before_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::string looks_;
  std::optional<ProgressBar> bar_;
};

}  // namespace saccade::cli
