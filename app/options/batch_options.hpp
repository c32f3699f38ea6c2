#pragma once

#include "options/run_options.hpp"
#include "run/batch/job.hpp"

namespace saccade::cli {

/// What `saccade batch` and Python's `saccade.ray.batch` both take.
class BatchOptions {
 public:
  void add_to(const Command& command);

  /// Throws InputError if the options do not go together.
  [[nodiscard]] batch::Options for_jobs() const;

 private:
  batch::Options own_;
  RunOptions track_;  ///< Those that it shares with `track`.
};

}  // namespace saccade::cli
