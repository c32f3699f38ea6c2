#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <memory>

#include "cli/commands.hpp"
#include "cli/preview.hpp"
#include "cli/report.hpp"
#include "io/output_file.hpp"
#include "media/demo_source.hpp"
#include "options/run_options.hpp"
#include "run/outputs.hpp"

namespace saccade::cli {
namespace {

constexpr const char* examples =
    R"(  saccade track demo --record demo.mp4 --out demo.csv
  saccade track clip.mp4 --box 20,96,48,48 > tracks.csv
  saccade track clip.mp4 --point dog=410,300 --masks outlines --out dog.csv
  saccade track match.mov --box ball=610,340,24,24@1:30 --end 2:00 --out ball.xml
  saccade track shop.mp4 --quad sign=120,80,410,95,400,260,115,240 --marker bolt=52,300 --out sign.nk
  saccade track street.mp4 --select --style blur --record anonymous.mp4 --out faces.csv
  saccade track street.mp4 --detect face --style blur --record safe.mp4
  saccade track road.mp4 --detect car,truck --out cars.txt
  saccade track talk.mp4 --box 800,200,300,600 --style follow --aspect 9:16 --record tall.mp4
  saccade track throw.mp4 --box 40,300,24,24 --ruler 10,400,410,400=2m --fit y=parabola --measures m.csv
  saccade track camera:0 --select --style follow --record /dev/video10 --osc 127.0.0.1:9000
  saccade track camera:0 --select --preview | my-program)";

struct TrackOptions : RunOptions {
  bool select = false;
  bool preview = false;
};

RunSpec spec_of(TrackOptions options) {
  if (options.spec.source.empty()) throw InputError("track needs a SOURCE (see 'saccade track --help')");
  if (options.spec.out.path.empty() && !options.spec.pipes_video()) options.spec.out.path = "-";
  RunSpec spec = options.to_track_spec(options.preview);
  const bool has_own_targets = project::is_project(spec.source) || !spec.import.empty();
  if (options.select && has_own_targets)
    throw InputError("--select does not go with a project or --import; use the window");
  spec.warn = print_warning;
  spec.inform = print_message;
  return spec;
}

/// Throws what would refuse the run after a person has taken the trouble to draw its boxes.
void refuse_early(const RunSpec& spec, const Clip& clip) {
  static_cast<void>(
      choose_model(spec.fovea, resolve_backend(spec.settings.backend), spec.fovea_need(), ignore_warning));
  static_cast<void>(claim_outputs(spec, clip.source().info().name, {}, {}));
}

/// Adds the boxes that the person draws.
void select_targets(RunSpec& spec, Clip& clip, Preview& window) {
  const StopSignals stop;
  const std::vector<Box> drawn = window.select(clip, [&] { return !stop.requested(); });
  if (drawn.empty()) throw InputError("no box was selected");
  for (const Box& box : drawn) {
    print_message(fmt::format("selected --box {},{},{},{}", box.x, box.y, box.width, box.height));
    spec.targets.push_back({{}, box, false, {}});
  }
}

int run_track(const TrackOptions& options) try {
  const RunSpec given = spec_of(options);
  const auto is_box = [](const TargetRequest& target) { return target.geometry.kind() == TargetKind::box; };
  const bool has_boxes = options.select || std::ranges::any_of(given.targets, is_box);
  [[maybe_unused]] const std::future<void> loading =
      has_boxes ? load_ahead(given.fovea, given.settings) : std::future<void>();
  std::optional<Preview> window;

  Run run(given, [&](RunSpec& spec, Clip& clip) {
    if (options.select) refuse_early(spec, clip);
    if (options.select || options.preview) window.emplace(clip.source().info());
    if (options.select) select_targets(spec, clip, *window);
    if (!options.preview) window.reset();
    if (!spec.has_targets() && !project::is_project(spec.source) && spec.source != demo_source_name) {
      throw InputError(
          "there is nothing to track: give --box X,Y,W,H, --point X,Y, --quad, --marker, --detect or --select");
    }
  });
  // Until now a signal has ended the program, which had nothing to keep and may have been in a long seek.
  const StopSignals stop;
  if (window) {
    window->prepare_for(run.plan());
    run.add_sink(*window);
  }
  if (!project::is_project(given.source) && !run.plan().only_converts)
    announce_fallback(given.settings.backend, run.executor().settings().backend);
  Report report(run, run.plan().is_single_pass && given.out.path == "-" && isatty(STDOUT_FILENO) != 0);
  try {
    run.execute([&](std::int64_t done, std::int64_t total) {
      report.progress(done, total);
      return !stop.requested() && (!window || window->keep_going());
    });
  } catch (...) {
    if (run.measurements()) report_measurements(*run.measurements());
    throw;
  }
  report.close(given.record);
  if (run.measurements() && run.replaces()) report_measurements(*run.measurements());
  if (!run.is_complete() && !run.source().info().live) throw_stopped(run);
  return 0;
} catch (const PipeClosed&) {
  // The reader has all that it wants. That needs no word, unless it has cut other outputs short.
  const RunSpec& spec = options.spec;
  const bool is_alone =
      spec.pipes_video() ? spec.out.path.empty() && spec.receivers.size() == 1 : spec.receivers.empty();
  if (is_alone && spec.osc.empty() && spec.record.path.empty() && spec.save.empty() && spec.masks.empty() &&
      options.measure.files.empty())
    return failure;
  throw;
}

}  // namespace

void add_track_command(const Command& program) {
  const Command command = program.subcommand("track", "Track targets through a source, without the window");
  const auto options = std::make_shared<TrackOptions>();
  add_track_options(command, *options);
  command.flag("--select", options->select, "Draw the boxes in a plain window, which needs no OpenGL");
  command.flag("--preview", options->preview, "Watch the tracking in that window");
  command.examples(examples);
  command.on_run([options] { return run_track(*options); });
}

}  // namespace saccade::cli
