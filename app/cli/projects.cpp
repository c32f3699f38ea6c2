#include "cli/projects.hpp"

#include <fmt/format.h>

#include <saccade/errors.hpp>

#include "cli/job_commands.hpp"
#include "cli/report.hpp"
#include "common/outputs.hpp"
#include "engine/batch/clip.hpp"
#include "engine/project/camera_scan.hpp"
#include "engine/project/export.hpp"
#include "engine/project/loading.hpp"
#include "engine/project/measure_scope.hpp"
#include "engine/project/replay.hpp"
#include "formats/track_formats.hpp"
#include "measure/mark_maker.hpp"
#include "options/output_names.hpp"

namespace saccade::cli {
namespace {

project::LoadedProject open_new_project(const JobOptions& options) {
  project::LoadedProject loaded = project::load_work(options.source, options.source_options, options.settings);
  const bool tracks = options.track_on || options.both_ways || !options.targets.empty();
  if (tracks) announce_fallback(options.settings.backend, loaded.backend);
  if (tracks && choose_model(options.fovea, loaded.backend, options.fovea_needed_by(), print_message)) {
    loaded.project.commands.emplace_back(project::UseFovea{});
  }
  return loaded;
}

project::LoadedProject open_project(const JobOptions& options) {
  if (!project::is_project(options.source)) return open_new_project(options);
  if (!options.targets.empty() || options.start || options.end) {
    throw InputError("a project has its own boxes and range; change them in the window");
  }
  check_outputs(std::array{plain_file(options.out), options.record.path}, options.source, options.masks);
  check_output_names(options);
  project::LoadedProject loaded = project::load_work(options.source, options.source_options, options.settings);
  if (!loaded.offline.empty()) {
    const char* remedy = loaded.project.source.kind == project::SourceKind::live ? "export its results" : "relink it";
    throw InputError(
        fmt::format("cannot run {}: {}; open the project in the window to {}", options.source, loaded.offline, remedy));
  }
  const bool has_fovea = std::ranges::any_of(loaded.project.commands, [](const project::Command& command) {
    return std::holds_alternative<project::UseFovea>(command) && std::get<project::UseFovea>(command).on;
  });
  if (has_fovea ? options.fovea.mode == FoveaMode::off
                : options.fovea.mode == FoveaMode::on || !options.masks.empty()) {
    const char* option = has_fovea ? "--fovea off" : options.masks.empty() ? "--fovea on" : "--masks";
    throw InputError(fmt::format(
        "{} does not go with {}, which was tracked {} the fovea; track its source anew, or change that in the window",
        option, options.source, has_fovea ? "with" : "without"));
  }
  if (has_fovea)
    static_cast<void>(choose_model({FoveaMode::on, options.fovea.model}, loaded.backend, {}, print_message));
  if (loaded.project.settings.backend != loaded.backend) {
    print_warning("the project was tracked on the other backend, so the rows may differ");
  }
  return loaded;
}

/// Appends the command that the options of measuring stand for.
void add_measuring(const JobOptions& options, project::Project& project, const MeasureScope& scope) {
  Measuring& measuring = project.document.measuring;
  options.measure.change()(measuring, scope);
  if (options.measure.draws() && measuring.drawing.strobe && options.record.look.any_effect(is_cover)) {
    throw InputError("--draw strobe would show what the style hides");
  }
  project.commands.emplace_back(project::SetMeasuring{measuring});
}

/// A recording and masks take every frame of the range; track files need only the frames with rows, and no pixels.
bool add_frames(const project::Document& document, project::FrameStore& frames, bool every_frame, Results& results,
                const measure::Measurements* to_draw, const KeepGoing& keep_going) {
  measure::MarkMaker marks;
  const auto picture = [&](int index) { return frames.at(index); };
  int last = document.range.first - 1;
  if (every_frame) {
    for (; last < document.range.last && keep_going(); ++last) {
      const std::optional<Frame> frame = frames.at(last + 1);
      if (!frame) break;
      results.add(*frame, document.tracks_at(last + 1),
                  to_draw ? marks.marks_at(last + 1, *to_draw, document, picture) : MotionMarks{});
    }
  } else {
    project::for_each_tracked_frame(document, [&](int frame, double time_s, std::span<const NamedTrack> tracks) {
      results.add({{}, frame, time_s, {}}, tracks);
      last = frame;
    });
  }
  return frames.at(last + 1).has_value();
}

}  // namespace

bool runs_as_project(const JobOptions& options) {
  return project::is_project(options.source) || !options.import.empty() || options.both_ways ||
         (options.measure.draws() && !options.record.path.empty());
}

int replay_project(const JobOptions& options) {
  project::LoadedProject loaded = open_project(options);
  project::FrameStore frames(std::move(loaded.source));
  add_job_commands(options, loaded.project, frames);
  if (!options.look.empty()) loaded.project.commands.emplace_back(project::SetLook{options.record.look});
  if (options.measure.change())
    add_measuring(options, loaded.project, project::measure_scope(loaded.project.document, frames.source()));
  const bool draws = loaded.project.document.measuring.drawing.any() && !options.record.path.empty();
  std::optional<measure::Measurements> measured;
  const OutputClaim measures_claim(options.measure.files.paths());
  Results results(project::track_options(loaded.project, options.out), options.record, options.save,
                  frames.source().info(), options.masks);
  results.hold_back();
  Report report(frames.source(), loaded.backend, loaded.backend, 0, true);
  const StopSignals stop;
  results.fill([&] {
    ProgressBar bar("frames");
    const auto keep_going = [&](std::int64_t done, std::int64_t total) {
      bar.update(done, total);
      return !stop.requested();
    };
    project::Project again = project::replay(loaded.project, frames, loaded.backend, options.settings.threads,
                                             options.fovea.model, print_warning, keep_going);
    again.document.camera = loaded.project.document.camera;
    again.source.capture_fps = frames.source().info().capture_fps;
    if ((draws || !options.measure.empty()) &&
        project::read_camera(again.document, frames, [&] { return !stop.requested(); })) {
      measured = measure::measure(again.document, again.source);
    }
    const std::string lack = options.masks.empty() ? "" : project::unoutlined_text(again.document);
    if (!lack.empty()) print_warning(lack);
    if (!options.record.path.empty() && options.record.look.effect.shape == Shape::mask && !again.document.fovea) {
      print_warning("these tracks have no masks, so their boxes stand in");
    }
    results.start_from(again.document.sure_places(again.document.range.first));
    const bool needs_pictures =
        !options.record.path.empty() || !options.masks.empty() || chosen_format(options.out) == TrackFormat::yolo;
    const bool goes_on =
        add_frames(again.document, frames, needs_pictures, results, draws && measured ? &*measured : nullptr,
                   [&] { return keep_going(results.summary().frames, frames.source().info().frame_count); });
    if (stop.requested()) return goes_on;
    if (!options.save.empty()) project::save(again, options.save);
    results.release();
    return goes_on;
  });
  report.close(results.summary(), options.record);
  if (!results.replaces()) throw_stopped(results);
  if (measured) report_measurements(*measured, loaded.project.document.measuring, options.measure.files);
  return 0;
}

}  // namespace saccade::cli
