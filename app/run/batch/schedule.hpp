#pragma once

#include "run/batch/runner.hpp"

namespace saccade::batch {

/// How far a list is. Jobs that were done earlier count as ended, but add no frames.
struct Tally {
  std::int64_t frames = 0;
  std::int64_t expected_frames = 0;  ///< An estimate until every source has been opened.
  int ended = 0;
  int failed = 0;
};

/// Runs the jobs that are not done yet, `at_once` at a time, or as many as suit the machine if that is 0. Returns an
/// outcome for each job. `keep_going` is asked after every frame, by one thread at a time, and must not throw.
[[nodiscard]] std::vector<Outcome> run_all(std::span<const Job> jobs, const Runner& runner, int at_once,
                                           const std::function<bool(const Tally&)>& keep_going);

}  // namespace saccade::batch
