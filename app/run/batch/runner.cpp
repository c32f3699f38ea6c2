#include "run/batch/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "core/checks.hpp"
#include "formats/track_formats.hpp"
#include "io/text.hpp"
#include "run/batch/resume.hpp"
#include "run/batch/set_draft.hpp"
#include "run/run.hpp"
#include "run/source_options.hpp"

namespace saccade::batch {
namespace {

/// Gathers what a person should read about one job, from any thread.
class Notes {
 public:
  void add(const std::string& message) {
    constexpr std::size_t max_warnings = 20;  // A damaged file may give one for every frame.
    const std::scoped_lock lock(mutex_);
    if (lines_.size() < max_warnings) lines_.push_back(one_line(message));
  }

  [[nodiscard]] std::vector<std::string> with(const Run& run) {
    constexpr int uncertain_one_in = 4;  // A few uncertain frames are usual, and would bury the rest.
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> all = lines_;
    for (const auto& [id, target] : run.summary().targets) {
      if (target.is_found) continue;  // In a crowd, most are hidden at times.
      if (!target.lost.empty()) {
        all.push_back(one_line(fmt::format("{} is lost on frames {}", target.label, target.lost.text())));
      } else if (target.uncertain_frames * uncertain_one_in > target.frames) {
        all.push_back(one_line(
            fmt::format("{} is uncertain on {} of {} frames", target.label, target.uncertain_frames, target.frames)));
      }
    }
    if (const auto recording = run.recording(); recording && !recording->to_check.empty()) {
      all.push_back(recording->to_check_text());
    }
    return all;
  }

  static std::string one_line(const std::string& message) {
    std::string line = printable(without_password(message));
    std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, ' ');
    return line;
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> lines_;
};

void refuse_live(RunSpec& /*spec*/, Clip& clip) {
  if (clip.source().info().live) throw InputError("it is live, so it has no end; use 'saccade track'");
}

}  // namespace

Runner::Runner(Options options, const Warn& inform, bool has_boxes) : options_(std::move(options)) {
  const RunSpec spec = spec_of({}, options_);
  check_settings(spec.settings);
  backend_ = resolve_backend(spec.settings.backend);
  // Each job chooses for itself, but what holds for all is refused or said here, once.
  has_fovea_ = has_boxes && choose_model(spec.fovea, backend_, spec.fovea_need(), inform) != nullptr;
  schedule_ = choose_schedule(spec.fovea.mode, backend_, spec.need_of_outputs());
  static_cast<void>(suited_to(backend_, spec.settings.threads, spec.source_options));
}

Outcome Runner::run(const Job& job, const Progress& progress, std::optional<int> threads) const {
  Notes notes;
  try {
    const std::string inputs = inputs_of(job, options_);
    RunSpec spec = spec_of(job, options_);
    spec.settings.backend = backend_;
    spec.settings.threads = threads.value_or(spec.settings.threads);
    spec.warn = [&](const Message& message) { notes.add(options_.spelling(message)); };
    spare_corrections(job, options_, spec.warn);
    std::optional<SetDraft> set;
    if (spec.out.format == TrackFormat::yolo) {
      spec.out.path =
          set.emplace(spec.out.path, record_file(options_.folder, job.stem).replace_extension(".yolo")).path();
    }
    Run run(spec, refuse_live);
    mark_started(job, options_);
    run.execute([&](std::int64_t done, std::int64_t total) { return !progress || progress(done, total); });
    if (!run.is_complete()) return {};
    if (set) set->put_in_place();
    if (const auto& measured = run.measurements(); measured && !spec.measures.empty()) {
      for (const auto* lines : {&measured->notes, &measured->warnings}) std::ranges::for_each(*lines, spec.warn);
    }
    const Outcome outcome{Outcome::State::done, run.summary().frames, notes.with(run)};
    mark_done(job, options_, inputs, outcome);
    return outcome;
  } catch (const DeviceMemoryError&) {
    throw;
  } catch (const std::bad_alloc&) {
    return {Outcome::State::failed, 0, {"out of memory"}};
  } catch (const std::exception& error) {
    return {Outcome::State::failed, 0, {Notes::one_line(options_.spelling(message_of(error)))}};
  }
}

}  // namespace saccade::batch
