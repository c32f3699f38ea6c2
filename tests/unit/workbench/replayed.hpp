#pragma once

#include "run/executor.hpp"

namespace saccade::test {

/// What the project's commands alone make.
inline project::Document replayed(const project::Project& stored, project::FrameStore& frames, Backend backend,
                                  int threads) {
  project::Project blank{stored.source, stored.settings, {}, {}};
  blank.document.tuning = blank.settings.tuning;
  project::Executor executor(blank, {backend, threads});
  for (const project::Command& command : stored.commands) executor.apply(command, frames);
  return executor.document();
}

}  // namespace saccade::test
