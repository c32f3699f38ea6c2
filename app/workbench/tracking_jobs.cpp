#include "workbench/tracking_jobs.hpp"

namespace saccade::workbench {

using project::Follow;

bool TrackingJobs::add(const Follow& run) {
  const std::optional<Follow> first = executor_.first_work(run);
  if (first) jobs_.push_back({first->from, {first->from, run.to, run.target, run.mode}});
  return first.has_value();
}

void TrackingJobs::add_both_ways(project::Range frames) {
  for (const Follow& run : project::both_ways(frames)) jobs_.push_back({run.from, run});
}

void TrackingJobs::retrack(TargetId id, int frame, const project::Target& before) {
  const project::Target& target = executor_.document().targets.at(id);
  if (const Follow back{frame, frame - 1, id, Follow::Mode::mend}; executor_.has_work(back))
    add({frame, 0, id, Follow::Mode::mend});
  const std::optional<int> start = target.rows.last_until(frame);
  const std::optional<int> reach = before.rows.last_until(target.stretch_end(frame));
  if (start && reach > start) add({*start, *reach});
  // With the first keyframe gone, what had been tracked before it now comes from the next one.
  const std::optional<int> earliest = before.rows.first_from(0);
  if (!start && earliest && *earliest < frame) add({target.stretch_end(frame) + 1, *earliest, id});
}

void TrackingJobs::step(project::FrameStore& frames) {
  Follow& rest = jobs_.front().rest;
  const bool mends = rest.mode == Follow::Mode::mend;
  const std::optional<Follow> work = mends ? rest.step_from(rest.from) : executor_.first_work(rest);
  if (work && jobs_.front().start == rest.from) jobs_.front().start = work->from;
  const std::optional<Frame> next = work ? frames.step_to(work->from, work->to) : std::nullopt;
  const bool tracked = next && executor_.step(*work, *next, frames);
  if (next) rest.from = work->to;
  if (!next || rest.from == rest.to || (mends && !tracked)) jobs_.pop_front();
}

bool TrackingJobs::behind(int frame) const {
  return std::ranges::any_of(jobs_, [&](const Job& job) { return job.rest.direction() > 0 && job.rest.from < frame; });
}

float TrackingJobs::share_done(int last_frame) const {
  const Job& job = jobs_.front();
  const int length = std::abs(std::min(job.rest.to, last_frame) - job.start);
  return static_cast<float>(std::abs(job.rest.from - job.start)) / static_cast<float>(std::max(length, 1));
}

}  // namespace saccade::workbench
