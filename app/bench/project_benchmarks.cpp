// Opening, saving and the window's work on projects that are long or have many targets.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "bench/catalogue.hpp"
#include "bench/files.hpp"
#include "bench/timing.hpp"
#include "io/output_file.hpp"
#include "io/scoped_variable.hpp"
#include "io/scratch_folder.hpp"
#include "io/text_file.hpp"
#include "run/source_link.hpp"

#ifdef SACCADE_HAS_WINDOW
#include "gui/interface.hpp"
#include "gui/painting.hpp"
#include "workbench/workbench.hpp"
#endif

namespace saccade::bench {
namespace {

/// `prepare` comes before each round, and is not timed.
Figure time_rounds(int rounds, const std::function<void()>& work, const std::function<void()>& prepare = [] {}) {
  std::vector<double> times(rounds);
  for (double& time : times) {
    prepare();
    time = milliseconds_of(work);
  }
  return summarise(times);
}

/// Every target has a row on every frame, with as many digits as a tracked one.
project::Project tracked_throughout(const Scene& scene, const std::filesystem::path& clip, int targets, int frames) {
  project::Project project;
  project.source = project::link_to(open_source(clip.string(), {})->info());
  project.settings.backend = Backend::cpu;
  std::mt19937 random(1);
  std::uniform_real_distribution<float> noise(0.5F, 1);
  for (TargetId id = 0; id < targets; ++id) {
    project::Target& target = project.document.targets[id];
    for (int frame = 0; frame < frames; ++frame) {
      const auto [x, y, width, height] = scene.box(0, frame);
      const Box box{x + noise(random), y + noise(random), width - noise(random), height - noise(random)};
      target.rows.set(frame, {id, box, noise(random), TrackState::tracking, {}, 1.0 * frame / clip_fps});
    }
    target.keyframes[0] = project::Keyframe::box;
    project.commands.emplace_back(project::Place{id, 0, target.rows.find(0)->geometry});
  }
  project.commands.emplace_back(project::Follow{0, frames - 1});
  return project;
}

std::vector<BenchRow> time_project_file(const project::Project& project, const std::filesystem::path& file) {
  constexpr int rounds = 3;
  const Figure saving = time_rounds(rounds, [&] { project::save(project, file); });
  const std::string text = read_text_file(file, project::max_file_mebibytes);
  const Figure writing = time_rounds(rounds, [&] { replace_file(file, text); });
  project::Project opened;
  const Figure opening = time_rounds(rounds, [&] { opened = project::load(file); }, [&] { opened = {}; });
  const Figure scanning = time_rounds(1, [&] { verify(nlohmann::json::accept(text), "a project must be JSON"); });
  const int last = *project.document.targets.at(0).rows.last_until();
  verify(opened.document.observations_at(last) == project.document.observations_at(last), "the rows must come back");
  return {{.figure = saving, .peers = {{"writing its bytes", writing}}, .part = "save"},
          {.figure = opening, .peers = {{"checking its JSON", scanning}}, .part = "open"}};
}

#ifdef SACCADE_HAS_WINDOW
/// What the main thread does for a frame of the window, short of OpenGL.
Figure time_panels(const std::shared_ptr<const workbench::Snapshot>& snapshot, gui::Tab tab) {
  const std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context(ImGui::CreateContext(), ImGui::DestroyContext);
  gui::apply_theme();
  gui::Fonts fonts;
  ImGui::GetIO().DisplaySize = {1920, 1080};
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;  // As the window has it.
  gui::Interface panels({});
  panels.state().tab = tab;
  const auto load_fonts = [&] {
    if (fonts.is_loaded(1)) return;
    fonts.load(1);
    unsigned char* pixels = nullptr;
    ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&pixels, nullptr, nullptr);
  };
  const auto draw = [&] {
    ImGui::NewFrame();
    verify(panels.frame(snapshot, true, {}, {}).layers.snapshot == snapshot, "the picture must be shown");
    ImGui::Render();
  };
  return time_rounds(15, draw, load_fonts);
}

std::vector<BenchRow> time_workbench(const project::Document& saved, const std::filesystem::path& file) {
  using workbench::Snapshot;
  constexpr int rounds = 5;
  // Autosaves and the list of recent files must not go among the user's own.
  const ScopedVariable state("XDG_STATE_HOME", file.parent_path().c_str());
  workbench::Open open;
  open.spec.source = file.string();
  open.spec.fovea.mode = FoveaMode::off;
  workbench::Workbench bench(open);
  const auto ask = [&](workbench::Request request, const std::function<bool(const Snapshot&)>& is_done) {
    const std::uint64_t number = bench.send(std::move(request));
    for (auto now = bench.snapshot(); now->requests_handled < number || !is_done(*now); now = bench.snapshot()) {
      const std::optional<workbench::Notice> notice = bench.next_notice();
      if (notice && notice->kind == workbench::Notice::Kind::error) throw Error(notice->text);
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  };
  const auto at_once = [](const Snapshot&) { return true; };
  const auto at_rest = [](const Snapshot& now) { return !now.job; };
  const int last = *saved.targets.at(0).rows.last_until(), middle = last / 2;
  std::vector<BenchRow> rows;
  const auto add = [&](const char* part, Figure figure) { rows.push_back({.figure = figure, .part = part}); };

  int frame = last;
  add("seek", time_rounds(4 * rounds, [&] { ask(workbench::Seek{frame -= last / (4 * rounds)}, at_once); }));
  verify(bench.snapshot()->frame() == frame, "a seek must show its frame");
  add("track", time_rounds(rounds, [&] { ask(workbench::TrackClip{-1}, at_rest); }));

  const project::Place place{0, middle, saved.row(0, middle + 1)->geometry};
  std::vector<double> corrections(rounds), undoings(rounds);
  for (int round = 0; round < rounds; ++round) {
    corrections[round] = milliseconds_of([&] { ask(place, at_once); });
    verify(bench.snapshot()->document.row(0, middle)->geometry == place.geometry, "a correction must show");
    undoings[round] = milliseconds_of([&] { ask(project::Undo{}, at_rest); });
    verify(bench.snapshot()->document.observations_at(last) == saved.observations_at(last), "undo must restore rows");
  }
  add("correct", summarise(corrections));
  add("undo", summarise(undoings));

  const std::filesystem::path tracks = file.parent_path() / "tracks.csv";
  add("export", time_rounds(1, [&] { ask(workbench::ExportTracks{tracks}, at_rest); }));
  verify(std::ranges::count(read_text_file(tracks, project::max_file_mebibytes), '\n') ==
             1 + std::ssize(saved.targets) * (last + 1),
         "every row must be exported");
  add("draw", time_panels(bench.snapshot(), gui::Tab::correct));

  // The camera has been read, so that this is the measuring alone.
  const auto is_measured = [](const Snapshot& now) { return now.measurements != nullptr; };
  add("measure", time_rounds(1, [&] { ask(workbench::Inspect{.target = 0, .measures = true}, is_measured); }));
  verify(bench.snapshot()->measurements->series.back().frame_count() == last + 1, "every frame must be measured");
  add("plot", time_panels(bench.snapshot(), gui::Tab::measure));
  bench.send(workbench::Close{.discard = true});
  return rows;
}
#endif

std::vector<BenchRow> time_project(int targets, int units) {
  const ScratchFolder folder;
  const Scene scene({.size = {160, 120}, .target_size = {24, 24}});
  write_clip(scene, units, folder / "clip.mp4");
  project::Project project = tracked_throughout(scene, folder / "clip.mp4", targets, units * clip_unit);
  std::vector<BenchRow> rows = time_project_file(project, folder / "run.saccade");
#ifdef SACCADE_HAS_WINDOW
  for (int frame = 0; frame < units * clip_unit; ++frame) project.document.camera.set(frame, {.change = 100});
  project::save(project, folder / "run.saccade");
  std::ranges::move(time_workbench(project.document, folder / "run.saccade"), std::back_inserter(rows));
#endif
  return rows;
}

}  // namespace

Benchmarks project_benchmarks() {
  constexpr int units_an_hour = 3600 * clip_fps / clip_unit + 1;
  return {{"project/hour", "Saving, opening and the window's work, for an hour of one target",
           [] { return time_project(1, units_an_hour); }},
          {"project/100", "The same for 100 targets on 2,200 frames", [] { return time_project(100, 20); }}};
}

}  // namespace saccade::bench
