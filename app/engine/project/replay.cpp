#include "engine/project/replay.hpp"

#include <fmt/format.h>

#include "engine/project/session.hpp"

namespace saccade::project {
namespace {

std::int64_t frames_to_track(const Project& project) {
  std::int64_t total = 0;
  for (const Command& command : project.commands) {
    if (const auto* run = std::get_if<Follow>(&command)) total += std::abs(run->to - run->from);
  }
  return total;
}

}  // namespace

Project replay(const Project& project, FrameStore& frames, Backend backend, int threads, const ModelLocation& model,
               const Warn& warn, const ReplayProgress& progress) {
  Project blank{project.source, project.settings, {}, {}};
  blank.settings.backend = backend;
  blank.document.tuning = blank.settings.tuning;
  Session session(std::move(blank), backend, threads, warn, model);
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

}  // namespace saccade::project
