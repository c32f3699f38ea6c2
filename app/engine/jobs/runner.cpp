#include "engine/jobs/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "common/text.hpp"
#include "engine/backend.hpp"
#include "engine/batch/batch.hpp"
#include "engine/batch/results.hpp"
#include "engine/jobs/resume.hpp"
#include "engine/project/measure_scope.hpp"
#include "engine/project/replay.hpp"
#include "engine/project/run_log.hpp"

namespace saccade::jobs {
namespace {

/// Gathers what a person should read about one job, from any thread.
class Notes {
 public:
  void add(const std::string& message) {
    constexpr std::size_t max_warnings = 20;  // A damaged file may give one for every frame.
    const std::scoped_lock lock(mutex_);
    if (lines_.size() < max_warnings) lines_.push_back(one_line(message));
  }

  [[nodiscard]] std::vector<std::string> with(const Summary& summary) {
    constexpr int uncertain_one_in = 4;  // A few uncertain frames are usual, and would bury the rest.
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> all = lines_;
    for (const auto& [id, target] : summary.targets) {
      if (!target.lost.empty()) {
        all.push_back(one_line(fmt::format("{} is lost on frames {}", target.label, target.lost.text())));
      } else if (target.uncertain_frames * uncertain_one_in > target.frames) {
        all.push_back(one_line(
            fmt::format("{} is uncertain on {} of {} frames", target.label, target.uncertain_frames, target.frames)));
      }
    }
    if (summary.recording && !summary.recording->to_check.empty()) {
      all.push_back("a target may be uncovered on frames " + summary.recording->to_check_text());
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

/// One attempt at one job.
struct Attempt {
  const Job& job;
  const Options& options;
  const std::optional<fovea::Model>& model;
  Settings settings;
  Outputs outputs;
  Progress progress;
  Warn warn;
  std::optional<Measuring> measuring{};

  /// Empty if it was stopped. Earlier files stay until all of it is tracked.
  [[nodiscard]] std::optional<Summary> run() {
    SourceOptions source_options = suited_to(settings.backend, settings.threads, options.source);
    source_options.warn = outputs.record.warn = warn;
    // One rate serves a list of folders and videos, without a warning for each video.
    if (!holds_stills(job.source)) source_options.fps = 0;
    outputs.record.look = look_of(job, options);
    project::FrameStore frames(open_source(job.source, source_options));
    const SourceInfo info = frames.source().info();
    if (info.live) throw InputError("it is live, so it has no end; use 'saccade track'");
    if (options.both_ways && !info.seekable) throw InputError("--both-ways needs a source that is a file");
    Clip clip(frames.source(), options.start.value_or(Position{}), options.end);
    Batch batch(clip, job.targets, warn);
    if (options.measuring || !outputs.measured.empty()) {
      measuring = project::measuring_for(clip, job.targets, options.measuring);
      outputs.tracks.calibration = measuring->calibration(info.pixel_aspect);
    }
    Results results(outputs.tracks, outputs.record, outputs.project, info, outputs.masks);
    results.hold_back();
    results.fill([&] {
      return options.both_ways ? track_both_ways(project::range_of(clip), frames, results)
                               : track_once(clip, batch, results);
    });
    return results.replaces() ? std::optional(results.summary()) : std::nullopt;
  }

  /// These two release the results if they reach the end, and return whether the source goes on after it.
  bool track_once(Clip& clip, Batch& batch, Results& results) const {
    project::RunLog log(outputs.project, clip.source(), settings, settings.backend, project::range_of(clip), warn);
    log.use_look(outputs.record.look);
    if (model) log.use_fovea(job.targets);
    if (measuring) log.use_measuring(*measuring);
    if (options.recording.empty() && !options.masks && !(measuring && measuring->moving_camera)) batch.skip_lead_in();
    if (options.project || measuring || needs_angles(outputs.tracks) || outputs.record.look.needs_angles())
      batch.keep_angles();
    Driver driver(settings, model, warn);
    const RowSink sink = [&](const Frame& frame, std::span<const NamedTrack> rows) {
      log.add(frame, rows);
      results.add(frame, rows);
    };
    batch.run(driver, sink, [&] { return progress(results.summary().frames, clip.expected_frames()); });
    if (clip.finished()) write_measures(log.project());
    if (clip.finished()) log.save_after([&] { results.release(); });
    return !clip.source_ended();
  }

  bool track_both_ways(project::Range range, project::FrameStore& frames, Results& results) const {
    frames.forget();
    const project::Project plan = plan_both_ways(range, frames);
    bool going = true;
    project::Project tracked =
        project::replay(plan, frames, settings.backend, settings.threads, options.fovea.model, warn,
                        [&](std::int64_t done, std::int64_t total) { return going = progress(done, total); });
    results.start_from(tracked.document.sure_places(range.first));
    const int last = std::min(range.last, plan.source.frames - 1);
    for (int index = range.first; going && index <= last; ++index) {
      if (const auto frame = frames.at(index)) results.add(*frame, tracked.document.tracks_at(index));
      going = progress(0, 0);
    }
    if (going && measuring) going = project::read_camera(tracked.document, frames, [&] { return progress(0, 0); });
    if (going) write_measures(tracked);
    if (going && options.project) project::save(tracked, outputs.project);
    if (going) results.release();
    return last + 1 < plan.source.frames;
  }

  void write_measures(const project::Project& tracked) const {
    if (outputs.measured.empty()) return;
    const measure::Measurements measurements = measure::measure(tracked.document, tracked.source);
    outputs.measured.write(measurements, tracked.document.measuring.plot);
    for (const auto* lines : {&measurements.notes, &measurements.warnings}) std::ranges::for_each(*lines, warn);
  }

  [[nodiscard]] project::Project plan_both_ways(project::Range range, project::FrameStore& frames) const {
    project::Project plan{project::link_to(frames.source().info()), settings, {}, {}};
    const int end = frames.find_last();
    plan.source.frames = end + 1;
    if (model) plan.commands.emplace_back(project::UseFovea{});
    if (range != project::Range{}) plan.commands.emplace_back(project::SetRange{range});
    for (TargetId id = 0; const TargetRequest& target : job.targets) {
      plan.commands.emplace_back(
          project::Place{id++, target.has_start ? project::frame_number(target.start, frames.source()) : range.first,
                         target.box, target.name});
    }
    for (const project::Follow& run : project::both_ways({range.first, std::min(range.last, end)}, end)) {
      plan.commands.emplace_back(run);
    }
    if (outputs.record.look != VideoLook{}) plan.commands.emplace_back(project::SetLook{outputs.record.look});
    if (measuring) plan.commands.emplace_back(project::SetMeasuring{*measuring});
    return plan;
  }
};

}  // namespace

Runner::Runner(Options options, const Warn& warn)
    : options_(std::move(options)),
      backend_(Driver(options_.settings).backend()),
      model_(choose_model(options_.fovea, backend_, options_.fovea_needed_by, warn)) {
  options_.source = suited_to(backend_, options_.settings.threads, options_.source);
}

Outcome Runner::run(const Job& job, const Progress& progress, std::optional<int> threads) const {
  Settings settings = options_.settings;
  settings.backend = backend_;
  settings.threads = threads.value_or(settings.threads);
  Notes notes;
  try {
    const std::string inputs = inputs_of(job, options_);
    Attempt attempt{job,
                    options_,
                    model_,
                    settings,
                    Outputs(job, options_),
                    [&](std::int64_t done, std::int64_t total) { return !progress || progress(done, total); },
                    [&](const std::string& message) { notes.add(message); }};
    const std::optional<Summary> summary = attempt.run();
    if (!summary) return {};
    const Outcome outcome{Outcome::State::done, summary->frames, notes.with(*summary)};
    mark_done(job, options_, inputs, outcome);
    return outcome;
  } catch (const DeviceMemoryError&) {
    throw;
  } catch (const std::bad_alloc&) {
    return {Outcome::State::failed, 0, {"out of memory"}};
  } catch (const std::exception& error) {
    return {Outcome::State::failed, 0, {Notes::one_line(error.what())}};
  }
}

}  // namespace saccade::jobs
