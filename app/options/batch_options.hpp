#pragma once

#include "engine/jobs/job.hpp"
#include "options/job_options.hpp"

namespace saccade::cli {

/// What `saccade batch` and Python's `saccade.ray.batch` both take.
class BatchOptions {
 public:
  void add_to(const Command& command);

  /// Throws InputError if the options do not go together.
  [[nodiscard]] jobs::Options for_jobs() const;

 private:
  jobs::Options own_;
  JobOptions track_;  ///< Those that it shares with `track`.
};

}  // namespace saccade::cli
