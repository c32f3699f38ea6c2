#include "cli/job_commands.hpp"

#include "engine/batch/batch.hpp"
#include "engine/project/importing.hpp"
#include "engine/project/run_log.hpp"

namespace saccade::cli {
namespace {

void set_range(const JobOptions& options, project::Project& project, project::FrameStore& frames) {
  if (!options.start && !options.end) return;
  const Clip clip(frames.source(), options.start.value_or(Position{}), options.end);
  project.document.range = project::range_of(clip);
  project.commands.emplace_back(project::SetRange{project.document.range});
  frames.forget();
}

}  // namespace

void add_job_commands(const JobOptions& options, project::Project& project, project::FrameStore& frames) {
  if (options.import.empty() && !options.both_ways && project::is_project(options.source)) return;
  if (!frames.source().info().seekable)
    throw InputError("--import, --both-ways and --draw need a source that is a file");
  auto& targets = project.document.targets;
  const auto next_id = [&] { return project::unused_id(project); };
  set_range(options, project, frames);
  project.source.frames = frames.find_last() + 1;
  const int first = project.document.range.first;
  const int last = std::min(project.document.range.last, project.source.frames - 1);

  if (!options.import.empty()) {
    for (project::Import& command : project::read_import(options.import, project.document, next_id(), frames)) {
      targets[command.target].name = command.name;
      targets[command.target].keyframes.insert(command.keyframes.begin(), command.keyframes.end());
      project.commands.emplace_back(std::move(command));
    }
  }
  const bool tracks_all = options.track_on || options.both_ways;
  for (const TargetRequest& target : options.targets) {
    const TargetId id = next_id();
    const int frame = target.has_start ? project::frame_number(target.start, frames.source()) : first;
    targets[id] = {target.name, {{frame, project::Keyframe::box}}, {}};
    project.commands.push_back(target.prompt ? project::Command(project::Select{id, frame, *target.prompt, target.name})
                                             : project::Place{id, frame, target.box, target.name});
    if (!tracks_all && frame < last) project.commands.emplace_back(project::Follow{frame, last, id});
  }
  if (targets.empty()) throw InputError("there is nothing to track: give --box X,Y,W,H or --point X,Y");
  if (options.both_ways) {
    std::ranges::copy(project::both_ways({first, last}, project.source.frames - 1),
                      std::back_inserter(project.commands));
  } else if (options.track_on) {
    project.commands.emplace_back(project::Follow{0, last});
  }
}

}  // namespace saccade::cli
