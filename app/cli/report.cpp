#include "cli/report.hpp"

#include <fmt/format.h>

#include <saccade/cuda_status.hpp>

#include "io/text.hpp"
#include "measure/tables.hpp"

namespace saccade::cli {
namespace {

std::string frames_text(std::int64_t count) { return counted(count, "frame"); }

std::string target_text(const TargetSummary& target) {
  std::string text = fmt::format("{}: {}, ", target.label, frames_text(target.frames));
  if (target.uncertain_frames > 0) text += fmt::format("uncertain on {} of them, ", target.uncertain_frames);
  return text + (target.lost.empty() ? "never lost" : "lost on frames " + target.lost.text());
}

void print_recording(const RecordSummary& recording, const RecordOptions& options) {
  print_message(fmt::format("recorded {} to {}", frames_text(recording.frames),
                            options.path.empty() ? "standard output" : "'" + options.path.string() + "'"));
  if (recording.dropped > 0) {
    print_warning(fmt::format("the encoder fell behind and left out {}; try --encoder-options preset=ultrafast",
                              frames_text(recording.dropped)));
  }
  if (!recording.to_check.empty()) {
    print_warning(recording.to_check_text());
    print_message(fmt::format("in the recording, those are at {} s", recording.times_to_check));
  }
}

}  // namespace

void throw_stopped(const Run& run) {
  const char* kept = run.replaces()         ? "what was done is kept"
                     : !run.has_kept_rows() ? "earlier track files and recordings stay as they were"
                     : run.lacks_recording()
                         ? "the rows so far are kept, but no video is made, and earlier files stay as they were"
                         : "the rows so far are kept, and earlier files stay as they were";
  throw Error(fmt::format("stopped before the end; {}", kept));
}

void report_measurements(const measure::Measurements& measurements) {
  for (const std::string& note : measurements.notes) print_message(note);
  for (const measure::Series& series : measurements.series) print_message(summary_text(series, measurements.unit));
  for (const measure::Fit& fit : measurements.fits) print_message(fit_text(fit, measurements));
  for (const std::string& warning : measurements.warnings) print_warning(warning);
}

void announce_fallback(Backend asked, Backend obtained) {
  if (asked == Backend::automatic && obtained == Backend::cpu) {
    const CudaStatus cuda = cuda_status();
    print_message("tracking on the CPU: " + (cuda.available ? "CUDA did not start on " + cuda.detail : cuda.detail));
  }
}

Report::Report(const Run& run, bool rows_on_terminal)
    : run_(run), source_(run.source()), live_(source_.info().live), dropped_before_(source_.live_status().dropped) {
  if (const SourceInfo info = source_.info(); live_) {
    print_message(fmt::format("'{}' gives {}x{} {} at {:.4g} fps; Ctrl-C stops", info.name, info.width, info.height,
                              info.format, info.fps));
  }
  if (!rows_on_terminal) bar_.emplace("frames");
}

void Report::progress(std::int64_t done, std::int64_t total) {
  live_status_ = source_.live_status();
  pacing_ = project::pacing_text(run_.executor().frames_per_pass());
  if (!bar_ || !bar_->due()) return;
  std::string note;
  if (const LiveStatus& status = live_status_; status.stalled) {
    note = "stalled, reconnecting";
  } else if (!pacing_.empty()) {
    note = pacing_;
  } else if (live_) {
    note = fmt::format("{} dropped  latency {:.0f} ms", status.dropped - dropped_before_, 1000 * status.latency_s);
  }
  for (const OutletStatus& receiver : run_.receivers()) {
    if (receiver.state != OutletStatus::State::sending) note += (note.empty() ? "" : "  ") + receiver.text();
  }
  bar_->update(done, total, note);
}

void Report::close(const RecordOptions& record) {
  const Summary& summary = run_.summary();
  bar_.reset();
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  const double rate = summary.frames / seconds;
  std::string headline =
      fmt::format("{} in {:.2f} s ({:.{}f} fps) {}", frames_text(summary.frames), seconds, rate, rate < 10 ? 1 : 0,
                  run_.executor().settings().backend == Backend::cuda ? "with CUDA" : "on the CPU");
  const project::Document& document = run_.executor().document();
  headline += ", " + fovea_text(document.fovea, document.is_sparse());
  if (!document.fovea && run_.plan().has_only_surfaces()) headline += no_need_of_fovea;
  if (const LiveStatus& status = live_status_; live_) {
    headline +=
        fmt::format(", {} dropped, latency {:.0f} ms", status.dropped - dropped_before_, 1000 * status.latency_s);
  }
  print_message(headline);
  if (!pacing_.empty()) print_message(pacing_);
  int found = 0;
  for (const auto& [id, target] : summary.targets) {
    if (target.is_found) {
      ++found;
    } else {
      print_message(target_text(target));
    }
  }
  if (found > 0) print_message("found " + counted(found, "target"));
  if (const auto recording = run_.recording(); recording && recording->frames > 0) print_recording(*recording, record);
  for (const OutletStatus& receiver : run_.receivers()) {
    print_message(fmt::format("sent {} to {}{}", frames_text(receiver.sent), receiver.name,
                              receiver.missed > 0 ? fmt::format(", which missed {}", receiver.missed) : ""));
  }
}

}  // namespace saccade::cli
