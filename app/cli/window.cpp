#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/projects.hpp"
#include "cli/terminal.hpp"
#include "core/checks.hpp"
#include "engine/batch/batch.hpp"
#include "gui/application.hpp"
#include "media/demo_source.hpp"
#include "options/output_names.hpp"

namespace saccade::cli {
namespace {

constexpr const char* window_examples =
    R"(  saccade                              the start screen
  saccade demo --play                  watch the demo being tracked
  saccade clip.mp4 --out tracks.csv    drag a box, press Space, and quit with Ctrl+Q
  saccade camera:0 --record live.mp4
  saccade run.saccade                  go on with a project)";

struct WindowCommand : JobOptions {
  bool play = false;
  bool no_interop = false;
  bool full_screen = false;
  float scale = 0;
};

void print_notice(const workbench::Notice& notice) {
  (notice.kind == workbench::Notice::Kind::warning ? print_warning : print_message)(notice.text);
}

workbench::Open first_request(const WindowCommand& options) {
  const bool needs_source = !options.targets.empty() || !options.out.path.empty() || !options.save.empty() ||
                            !options.record.path.empty() || options.start || options.end || options.play ||
                            !options.masks.empty() || !options.import.empty() || !options.look.empty() ||
                            !options.measure.empty();
  if (options.source.empty() && needs_source) throw InputError("those options need a SOURCE (see --help)");
  check_settings(options.settings);
  check_output_names(options);
  workbench::Open request{
      options.source, options.source_options, options.settings, options.targets, options.start, options.end,
      options.out,    options.save,           options.record,   options.play,    false,         options.fovea,
      options.masks,  options.import};
  if (options.play && options.targets.empty() && !options.start && options.source == demo_source_name) {
    request.targets = demo_targets(0);
  }
  request.record.look = chosen_look(options, request.targets);
  request.sets_look = !options.look.empty();
  request.measures = options.measure.files;
  request.measuring = options.measure.change();
  return request;
}

gui::Window open_window(const WindowCommand& options, const workbench::Open& request) {
  if (options.scale != 0) check_range("--scale", options.scale, 0.5F, 4.0F);
  try {
    return gui::Window({.scale = options.scale});
  } catch (const Error&) {
    // A fault in the source is the more useful one to hear of.
    if (!request.name.empty()) static_cast<void>(workbench::open_work(request));
    throw;
  }
}

int run_window(const WindowCommand& options) {
  const workbench::Open request = first_request(options);
  // The window comes first, so that no output is touched if there cannot be one.
  gui::Window window = open_window(options, request);
  workbench::Workbench bench(request);
  const StopSignals stop;
  gui::Application application(window, bench, request, !options.no_interop, print_notice);
  if (!options.measure.empty()) application.state().tab = gui::Tab::measure;
  application.state().full_screen = options.full_screen;
  for (bool running = true; running && !stop.requested();) running = application.turn();
  bench.finish();
  while (const std::optional<workbench::Notice> notice = bench.next_notice()) print_notice(*notice);
  return bench.lost_output() ? 1 : 0;
}

}  // namespace

void add_window_command(const Command& program) {
  const auto options = std::make_shared<WindowCommand>();
  add_job_options(program, *options);
  const Command group = program.group("Window");
  group.flag("--play", options->play, "Start playing, in a loop; the demo then brings its own targets");
  group.flag("--full-screen", options->full_screen, "Show the picture alone, on the whole screen; F11 or Esc leaves");
  group.option("--scale", "FACTOR", options->scale, "The size of the interface, 0.5 to 4 (the display's)");
  group.flag("--no-interop", options->no_interop, "Copy pictures through the host, as without CUDA-OpenGL interop");
  program.examples(window_examples);
  program.on_run([options] { return run_window(*options); });
}

}  // namespace saccade::cli
