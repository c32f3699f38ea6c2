#pragma once

#include "run/executor.hpp"

namespace saccade::workbench {

/// Runs of tracking that wait their turn, and are done a frame at a time between other work.
class TrackingJobs {
 public:
  explicit TrackingJobs(project::Executor& executor) : executor_(executor) {}

  /// False, with nothing queued, if the run has no work.
  bool add(const project::Follow& run);

  /// Queues a run forwards to `last` for every target, or returns false as add() does.
  bool add_forwards(int last);

  /// Queues three runs, of which each may make work for the next.
  void add_both_ways(project::Range frames);

  /// Re-tracks round a keyframe that has just been made or removed on `frame`: forwards as far as `before` had rows,
  /// and backwards until the new track meets the old one, but never past the neighbouring keyframes. Where a box was
  /// removed, the whole span between its neighbours is tracked afresh. For a quad or a marker it always is.
  void retrack(TargetId id, int frame, const project::Target& before);

  void step(project::FrameStore& frames);
  void cancel() { jobs_.clear(); }

  void cancel(project::Follow::Mode mode) {
    std::erase_if(jobs_, [mode](const Job& job) { return job.rest.mode == mode; });
  }

  [[nodiscard]] bool empty() const { return jobs_.empty(); }

  [[nodiscard]] bool is_finding() const {
    return std::ranges::any_of(jobs_, [](const Job& job) { return job.rest.mode == project::Follow::Mode::find; });
  }

  /// Whether a forward run has still to pass `frame`.
  [[nodiscard]] bool behind(int frame) const;

  /// Of the run under way.
  [[nodiscard]] float share_done(int last_frame) const;

 private:
  struct Job {
    int start;
    project::Follow rest;
  };

  void queue(const project::Follow& run) { jobs_.push_back({run.from, run}); }
  void queue_mends(project::Range frames);
  void retrack_surface(TargetId id, int frame, const project::Target& before);

  project::Executor& executor_;
  std::deque<Job> jobs_;
};

}  // namespace saccade::workbench
