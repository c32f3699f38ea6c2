// The part of the executor that says where there is something to track.
#include <algorithm>

#include "document/second_opinion.hpp"
#include "document/spreading.hpp"
#include "run/executor.hpp"

namespace saccade::project {

std::optional<Follow> Executor::first_work(const Follow& run) const {
  const int direction = run.direction();
  for (int from = run.from; from != run.to; from += direction) {
    const Follow step = run.step_from(from);
    if (has_work(step)) return step;
    const std::optional<int> nearest = next_chance(run, step.to);
    if (!nearest || (*nearest - run.to) * direction >= 0) break;
    from = *nearest - direction;
  }
  return std::nullopt;
}

/// The nearest frame, from this one on, from which the run may have work. Only a row can be carried on, and to fill,
/// only one that is the last before a gap or that a pipeline has just made.
std::optional<int> Executor::next_chance(const Follow& run, int frame) const {
  const int direction = run.direction();
  std::optional<int> nearest;
  const auto consider = [&](int chance) {
    if ((chance - frame) * direction >= 0 && (!nearest || (chance - *nearest) * direction < 0)) nearest = chance;
  };
  for (const auto& [id, target] : document().targets) {
    if (run.target.value_or(id) != id || target.is_found) continue;
    if (const auto row = direction > 0 ? target.rows.first_from(frame) : target.rows.last_until(frame))
      consider(run.mode == Follow::Mode::fill ? target.rows.run_end(*row, direction) : *row);
  }
  for (const TargetGroup& group : groups_) consider(group.frame());
  return nearest;
}

bool Executor::carries(TargetId id, const Follow& step) const {
  return std::ranges::any_of(groups_, [&](const TargetGroup& group) {
    return group.stands_at(step.from, step.direction()) && group.holds(id);
  });
}

bool Executor::takes(TargetId id, const Follow& step) const {
  const Target& target = document().targets.at(id);
  if (step.target.value_or(id) != id || target.is_found) return false;
  if (step.mode == Follow::Mode::check) return awaits_check(target, step) && target.can_step(step.from, step.to);
  const bool mends = step.mode == Follow::Mode::mend, has_row = target.rows.find(step.to) != nullptr;
  if (!has_row || !target.is_surface()) return has_row == mends && target.can_step(step.from, step.to);
  // A quad or a marker takes one step more than it needs, to see how far it ends from the row that it comes to.
  const Observation* last = target.rows.find(step.from);
  const bool is_under_way = last && last->origin == Origin::tracked && !last->second && carries(id, step);
  return is_under_way || (mends && last && awaits_mend(target, step));
}

std::vector<TargetId> Executor::takers(const Follow& step) const {
  std::vector<TargetId> ids;
  for (const auto& [id, target] : document().targets) {
    if (takes(id, step)) ids.push_back(id);
  }
  return ids;
}

}  // namespace saccade::project
