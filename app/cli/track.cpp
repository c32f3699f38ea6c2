#include <fmt/format.h>
#include <unistd.h>

#include <memory>
#include <numeric>

#include "cli/commands.hpp"
#include "cli/preview.hpp"
#include "cli/projects.hpp"
#include "cli/report.hpp"
#include "common/output_file.hpp"
#include "common/outputs.hpp"
#include "core/checks.hpp"
#include "engine/backend.hpp"
#include "engine/batch/batch.hpp"
#include "engine/project/measure_scope.hpp"
#include "engine/project/run_log.hpp"
#include "media/demo_source.hpp"
#include "options/job_options.hpp"
#include "options/output_names.hpp"

namespace saccade::cli {
namespace {

constexpr const char* examples =
    R"(  saccade track demo --record demo.mp4 --out demo.csv
  saccade track clip.mp4 --box 20,96,48,48 > tracks.csv
  saccade track clip.mp4 --point dog=410,300 --masks outlines --out dog.csv
  saccade track match.mov --box ball=610,340,24,24@1:30 --end 2:00 --out ball.xml
  saccade track street.mp4 --select --style blur --record anonymous.mp4 --out faces.csv
  saccade track talk.mp4 --box 800,200,300,600 --style follow --aspect 9:16 --record tall.mp4
  saccade track throw.mp4 --box 40,300,24,24 --ruler 10,400,410,400=2m --fit y=parabola --measures m.csv
  saccade track camera:0 --select --preview | my-program)";

struct TrackOptions : JobOptions {
  bool select = false;
  bool preview = false;
};

void check_usage(const TrackOptions& options) {
  if (options.source.empty()) throw InputError("track needs a SOURCE (see 'saccade track --help')");
  check_output_names(options);
  if (options.track_on && options.import.empty()) throw InputError("--continue needs --import FILE");
  const RecordOptions& record = options.record;
  const RecordOptions usual;
  if (record.path.empty() && !options.look.empty() && options.save.empty()) {
    throw InputError(fmt::format("--style and its options need --record FILE, or --save to keep them{}",
                                 options.measure.empty() ? "" : "; measures are smoothed by --smooth"));
  }
  if (record.path.empty() && options.measure.draws() && options.save.empty()) {
    throw InputError("--draw needs --record FILE, or --save to keep it");
  }
  if (record.path.empty() && (record.encoder != usual.encoder || !record.encoder_options.empty())) {
    throw InputError("--encoder and --encoder-options need --record FILE");
  }
}

/// Those given, then those drawn; the demo falls back on its own.
std::vector<TargetRequest> gather_targets(const TrackOptions& options, Clip& clip, std::optional<Preview>& window,
                                          const KeepGoing& keep_going) {
  std::vector<TargetRequest> targets = options.targets;
  if (options.select) {
    const std::vector<Box> drawn = window->select(clip, keep_going);
    if (drawn.empty()) throw InputError("no box was selected");
    for (const Box& box : drawn) {
      print_message(fmt::format("selected --box {},{},{},{}", box.x, box.y, box.width, box.height));
      targets.push_back({{}, box, false, {}});
    }
  }
  if (targets.empty() && options.source == demo_source_name) {
    const Position start = options.start.value_or(Position{});
    return demo_targets(start.is_time ? clip.source().frame_at(start.time_s) : start.frame);
  }
  if (targets.empty()) throw InputError("there is nothing to track: give --box X,Y,W,H, --point X,Y or --select");
  return targets;
}

/// Returns whether the camera must be watched from the clip's start.
bool start_measuring(TrackOptions& options, Clip& clip, std::span<const TargetRequest> targets, project::RunLog& log) {
  if (options.measure.empty()) return false;
  const Measuring measuring = project::measuring_for(clip, targets, options.measure.change());
  options.out.calibration = measuring.calibration(clip.source().info().pixel_aspect);
  log.use_measuring(measuring);
  return measuring.moving_camera;
}

int run_track(TrackOptions options) try {
  check_usage(options);
  options.source_options.warn = options.record.warn = print_warning;
  if (runs_as_project(options)) {
    if (options.select || options.preview) {
      throw InputError(
          "--select and --preview do not go with a project, --import, --both-ways or --draw; use the window");
    }
    if (options.source == demo_source_name && options.targets.empty() && options.import.empty()) {
      options.targets = demo_targets(0);
    }
    options.record.look = chosen_look(options, options.targets);
    return replay_project(options);
  }
  check_settings(options.settings);
  const Backend backend = resolve_backend(options.settings.backend);
  Driver driver(options.settings, choose_model(options.fovea, backend, options.fovea_needed_by(), print_message),
                print_warning);
  const std::unique_ptr<Source> source =
      open_source(options.source, suited_to(backend, options.settings.threads, options.source_options));
  const SourceInfo info = source->info();
  Clip clip(*source, options.start.value_or(Position{}), options.end);
  project::RunLog log(options.save, *source, options.settings, backend, project::range_of(clip), print_warning);
  // Results checks the outputs in full once the targets are known, but by then they may have been drawn.
  const std::array outputs{plain_file(options.out), options.record.path, options.save};
  if (options.select) check_outputs(outputs, info.name, options.masks);
  const OutputClaim claim = options.select ? OutputClaim(outputs) : OutputClaim();
  std::optional<Preview> window;
  if (options.select || options.preview) window.emplace(info);

  const StopSignals stop;
  const auto targets = gather_targets(options, clip, window, [&] { return !stop.requested(); });
  if (!options.preview) window.reset();
  Batch batch(clip, targets, print_warning);
  options.record.look = chosen_look(options, targets);
  log.use_look(options.record.look);
  const bool watches_camera = start_measuring(options, clip, targets, log);
  if (options.record.path.empty() && options.masks.empty() && !watches_camera) batch.skip_lead_in();
  if (needs_angles(options.out) || options.record.look.needs_angles() || !options.save.empty() ||
      !options.measure.empty())
    batch.keep_angles();
  options.out.targets.resize(targets.size());
  std::iota(options.out.targets.begin(), options.out.targets.end(), 0);
  const OutputClaim measures_claim(options.measure.files.paths());
  Results results(options.out, options.record, options.save, info, options.masks);

  const bool rows_on_terminal = is_standard_output(options.out.path) && isatty(STDOUT_FILENO) != 0;
  Report report(*source, options.settings.backend, backend, clip.expected_frames(), rows_on_terminal);
  if (driver.has_fovea()) log.use_fovea(targets);
  const RowSink sink = [&](const Frame& frame, std::span<const NamedTrack> tracks) {
    log.add(frame, tracks);
    results.add(frame, tracks);
    if (window) window->show(frame, tracks);
  };
  const KeepGoing keep_going = [&] {
    report.progress(results.summary(), driver.frames_a_look());
    return !stop.requested() && (!window || window->keep_going());
  };
  const auto report_measures = [&] {
    const project::Project& run = log.project();
    if (options.measure.empty() || run.document.targets.empty()) return;
    report_measurements(measure::measure(run.document, run.source), run.document.measuring, options.measure.files);
  };
  try {
    results.fill([&] {
      log.save_after([&] { batch.run(driver, sink, keep_going); });
      return !clip.source_ended() && !info.live;
    });
  } catch (...) {
    report_measures();
    throw;
  }
  report.close(results.summary(), options.record);
  report_measures();
  if (!clip.finished() && !info.live) throw_stopped(results);
  return 0;
} catch (const PipeClosed&) {
  // The reader has all that it wants. That needs no word, unless it has cut other outputs short.
  if (options.record.path.empty() && options.save.empty() && options.masks.empty() && options.measure.files.empty())
    return failure;
  throw;
}

}  // namespace

void add_track_command(const Command& program) {
  const Command command = program.subcommand("track", "Track boxes through a source, without the window");
  const auto options = std::make_shared<TrackOptions>();
  add_job_options(command, *options);
  command.flag("--continue", options->track_on, "Track the imported targets through their gaps and to the end");
  command.flag("--both-ways", options->both_ways, "Track backwards too: before each box, and as a check of the rest");
  command.flag("--select", options->select, "Draw the boxes in a plain window, which needs no OpenGL");
  command.flag("--preview", options->preview, "Watch the tracking in that window");
  command.examples(examples);
  command.on_run([options] { return run_track(*options); });
}

}  // namespace saccade::cli
