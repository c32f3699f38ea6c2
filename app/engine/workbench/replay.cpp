#include "engine/workbench/replay.hpp"

#include <fmt/format.h>

#include "engine/workbench/session.hpp"
#include "engine/workbench/source_link.hpp"

namespace saccade::workbench {
namespace {

using project::Follow;

std::int64_t frames_to_track(const project::Project& project) {
  std::int64_t total = 0;
  for (const project::Command& command : project.commands) {
    if (const auto* run = std::get_if<Follow>(&command)) total += std::abs(run->to - run->from);
  }
  return total;
}

}  // namespace

project::Project replay(const project::Project& project, FrameStore& frames, Backend backend, int threads,
                        const Warn& warn, const ReplayProgress& progress) {
  project::Project blank{project.source, project.settings, {}, {}};
  blank.settings.backend = backend;
  blank.document.tuning = blank.settings.tuning;
  Session session(std::move(blank), backend, threads, warn);
  const std::int64_t total = frames_to_track(project);
  std::int64_t done = 0;
  for (std::size_t i = 0; i < project.commands.size(); ++i) {
    try {
      const auto* run = std::get_if<Follow>(&project.commands[i]);
      if (!run) session.apply(project.commands[i], frames);
      for (Follow rest = run ? *run : Follow{}; const std::optional<Follow> step = session.first_work(rest);) {
        if (!progress(done++, total)) return session.project();
        session.apply(*step, frames);
        rest.from = step->to;
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("the project's command {} fails: {}", i + 1, error.what()));
    }
  }
  return session.project();
}

RunLog::RunLog(std::filesystem::path file, const Source& source, const Settings& settings, Backend backend,
               project::Range range)
    : file_(std::move(file)), source_(source) {
  project_.settings = settings;
  project_.settings.backend = backend;
  project_.document.range = range;
  if (range != project::Range{}) project_.commands.emplace_back(project::SetRange{range});
}

void RunLog::add(const Frame& frame, std::span<const NamedTrack> tracks) {
  if (file_.empty()) return;
  const int index = number_of(frame);
  for (const NamedTrack& track : tracks) {
    const auto [entry, is_new] = project_.document.targets.try_emplace(track.id);
    project::Target& target = entry->second;
    if (is_new) {
      target.name = track.name.substr(0, project::max_name_bytes);
      target.keyframes[index] = project::Keyframe::box;
      project_.commands.emplace_back(project::Place{track.id, index, track.box, target.name});
    }
    target.rows.set(index, {frame.time_s, track.box, track.confidence, track.state});
  }
  if (!tracks.empty()) run_ = Follow{run_ ? run_->from : index, index};
}

void RunLog::save_after(const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    if (run_) save();
    throw;
  }
  if (!file_.empty()) save();
}

void RunLog::save() {
  project_.source = link_to(source_.info());
  if (run_) {
    project_.source.frames = std::max(project_.source.frames, run_->to + 1);
    project_.commands.emplace_back(*run_);
  }
  project::save(project_, file_);
}

}  // namespace saccade::workbench
