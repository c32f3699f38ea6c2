#include <fmt/format.h>
#include <fmt/ranges.h>

#include <future>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "core/checks.hpp"
#include "gui/application.hpp"
#include "io/text.hpp"
#include "media/demo_source.hpp"
#include "options/run_options.hpp"
#include "run/plan.hpp"
#include "workbench/truth.hpp"

namespace saccade::cli {
namespace {

constexpr const char* window_examples =
    R"(  saccade                              the start screen
  saccade demo --play                  watch the demo being tracked
  saccade clip.mp4 --out tracks.csv    drag a box, press Space, and quit with Ctrl+Q
  saccade clip.mp4 --detect face       find the faces, and blur them
  saccade camera:0 --record live.mp4
  saccade OTB100/Bolt                  replay a test clip, or the --out of eval
  saccade run.saccade                  go on with a project)";

struct WindowCommand : RunOptions {
  bool play = false;
  bool no_interop = false;
  bool full_screen = false;
  std::optional<int> output;
  float scale = 0;
  std::filesystem::path truth;
};

void print_notice(const workbench::Notice& notice) {
  (notice.kind == workbench::Notice::Kind::warning ? print_warning : print_message)(notice.text);
}

workbench::Open first_request(const WindowCommand& options) {
  check_settings(options.spec.settings);
  RunSpec spec = options.to_spec();
  const bool needs_source = spec.has_targets() || !spec.out.path.empty() || !spec.save.empty() || spec.records() ||
                            spec.sends() || spec.start || spec.end || options.play || !spec.masks.empty() ||
                            spec.styling || spec.measures_anything();
  if (spec.source.empty() && needs_source) throw InputError("those options need a SOURCE (see --help)");
  if (options.play && options.truth.empty() && spec.targets.empty() && !spec.finds() && !spec.start &&
      spec.source == demo_source_name)
    spec.targets = demo_targets(0);
  if (spec.source.empty() && !options.truth.empty()) throw InputError("--truth needs a SOURCE (see --help)");
  // A cover changes the rows, so those that are asked for stay as `track` gives them.
  if (spec.detect == std::vector<std::string>{"face"} && !spec.styling && spec.out.path.empty()) {
    spec.styling = [](const Styling&, const TargetNames&) { return usual_styling(RecordStyle::blur); };
    spec.styling_hides = true;
  }
  return {.spec = spec, .play = options.play, .truth = options.truth};
}

gui::Window open_window(const WindowCommand& options, const workbench::Open& request) {
  if (options.scale != 0) check_range("--scale", options.scale, 0.5F, 4.0F);
  try {
    return gui::Window({.scale = options.scale, .screen_share = 0.85F});
  } catch (const Error&) {
    // A fault in the source is the more useful one to hear of.
    if (!request.spec.source.empty()) static_cast<void>(project::load_work(with_truth(request).spec));
    throw;
  }
}

void check_screen(int number) {
  std::vector<std::string> screens = gui::Window::screens();
  if (number <= std::ssize(screens)) return;
  for (std::size_t i = 0; i < screens.size(); ++i) screens[i] = fmt::format("{} is {}", i + 1, screens[i]);
  throw InputError(fmt::format("--present: there is no screen {}; {}", number, fmt::join(screens, "; ")));
}

int parse_output_place(const std::string& text) {
  if (text == "window") return 0;
  if (const std::optional<int> screen = number<int>(text); screen > 0) return *screen;
  throw InputError(fmt::format("'{}' is neither 'window' nor the number of a screen, from 1", text));
}

int run_window(const WindowCommand& options) {
  const workbench::Open request = first_request(options);
  // A project has its own choice of backend and fovea.
  [[maybe_unused]] const std::future<void> loading = project::is_project(request.spec.source)
                                                         ? std::future<void>()
                                                         : load_ahead(request.spec.fovea, request.spec.settings);
  // The window comes first, so that no output is touched if there cannot be one.
  gui::Window window = open_window(options, request);
  check_screen(options.output.value_or(0));
  std::optional<workbench::Workbench> bench;
  std::optional<StopSignals> stop;  // Until the source is open, a signal ends the program at once.
  const auto open = [&]() -> workbench::Workbench& {
    bench.emplace(request);
    stop.emplace();
    return *bench;
  };
  gui::Application application(window, std::async(std::launch::async, open), request, !options.no_interop,
                               print_notice);
  if (!options.measure.empty()) application.state().tab = gui::Tab::measure;
  application.state().full_screen = options.full_screen;
  application.state().output = options.output;
  for (bool running = true; running && !stop->requested();) running = application.turn();
  bench->finish();
  while (const std::optional<workbench::Notice> notice = bench->next_notice()) print_notice(*notice);
  return bench->lost_output() ? 1 : 0;
}

}  // namespace

void add_window_command(const Command& program) {
  const auto options = std::make_shared<WindowCommand>();
  add_run_options(program, *options);
  const Command group = program.group("Window");
  group.flag("--play", options->play, "Start playing, in a loop; the demo then brings its own targets");
  group.flag("--full-screen", options->full_screen, "Show the picture alone, on the whole screen; F11 or Esc leaves");
  group.parsed(
      "--present", "window|SCREEN", [options](const std::string& text) { options->output = parse_output_place(text); },
      "Open an output window with the styled picture alone, or fill screen 1, 2 and so on with it");
  group.option("--truth", "FILE", options->truth,
               "Ground truth to show and to score by, if it is not beside the source");
  group.option("--scale", "FACTOR", options->scale, "The size of the interface, 0.5 to 4 (the display's)");
  group.flag("--no-interop", options->no_interop, "Copy pictures through the host, as without CUDA-OpenGL interop");
  program.examples(window_examples);
  program.on_run([options] { return run_window(*options); });
}

}  // namespace saccade::cli
