#include "engine/project/session.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/checks.hpp"
#include "core/regions.hpp"
#include "engine/project/second_opinion.hpp"

namespace saccade::project {
namespace {

constexpr std::size_t group_count = 3;

bool agree(const Box& a, const Box& b) {
  const auto close = [](float start, float length, float other_start, float other_length) {
    const float slack = 0.08F * length;
    return std::abs(start - other_start) <= slack && std::abs(start + length - other_start - other_length) <= slack;
  };
  return close(a.x, a.width, b.x, b.width) && close(a.y, a.height, b.y, b.height);
}

/// Joins a command to the one before it where one says as much as both.
bool merge(Command& last, const Command& next) {
  if (last.index() != next.index()) return false;
  if (auto* run = std::get_if<Follow>(&last)) {
    const auto& step = std::get<Follow>(next);
    const bool continues = run->to == step.from && run->direction() == step.direction() && run->target == step.target &&
                           run->mend == step.mend && run->check == step.check;
    if (continues) run->to = step.to;
    return continues;
  }
  if (!std::holds_alternative<Tune>(next) && !std::holds_alternative<SetRange>(next)) return false;
  last = next;
  return true;
}

}  // namespace

Session::Session(Project project, Backend backend, int threads, Warn warn, ModelLocation model)
    : project_(std::move(project)),
      settings_{backend, threads, project_.settings.seed, project_.document.tuning},
      warn_(std::move(warn)),
      model_(std::move(model)),
      next_id_(unused_id(project_)) {
  run(Restart{});
  if (!project_.commands.empty()) project_.commands.emplace_back(Restart{});
}

void Session::apply(const Command& command, FrameStore& frames) {
  std::visit(
      [&](const auto& alternative) {
        if constexpr (requires { run(alternative, frames); }) {
          run(alternative, frames);
        } else {
          run(alternative);
        }
      },
      command);
  if (!std::holds_alternative<Follow>(command)) log(command);
}

std::optional<Follow> Session::first_work(const Follow& run) const {
  const int direction = run.direction();
  for (int from = run.from; from != run.to; from += direction) {
    const Follow step{from, from + direction, run.target, run.mend, run.check};
    if (has_work(step)) return step;
    // Only a row can be carried on, so frames without any are skipped at once.
    std::optional<int> nearest;
    for (const auto& [id, target] : document().targets) {
      const auto row = direction > 0 ? target.rows.first_from(step.to) : target.rows.last_until(step.to);
      if (row && (!nearest || (*row - *nearest) * direction < 0)) nearest = row;
    }
    if (!nearest || (*nearest - run.to) * direction >= 0) break;
    from = *nearest - direction;
  }
  return std::nullopt;
}

bool Session::step(const Follow& step, const Frame& next, FrameStore& frames) {
  const std::vector<TargetId> ids = takers(step);
  if (ids.empty()) return false;
  log(step);
  const int direction = step.direction();
  for (TargetGroup& group : groups_) {
    if (group.stands_at(step.from, direction)) group.drop_if([&](TargetId id) { return !takes(id, step); });
  }
  source_ = frames.source().info();
  for (const TargetId id : ids) enlist(id, step, frames);

  bool stored = false;
  const Follow onward{step.to, step.to + direction, step.target, step.mend, step.check};
  for (TargetGroup& group : groups_) {
    if (!group.stands_at(step.from, direction)) continue;
    for (const Track& track : group.update(next)) stored |= store(track.id, step, group.row_of(track, next));
    group.drop_if([&](TargetId id) {
      return !takes(id, onward) || !stored || (step.check && check_has_strayed(document().targets.at(id), step));
    });
  }
  return stored;
}

void Session::restart_on(Backend backend) {
  settings_.backend = backend;
  run(Restart{});
  log(Restart{});
}

int Session::frames_a_look() const {
  int most = 1;
  for (const TargetGroup& group : groups_) most = std::max(most, group.empty() ? 1 : group.driver().frames_a_look());
  return most;
}

TargetGroup* Session::group_at(TargetId target, int frame) {
  const auto found =
      std::ranges::find_if(groups_, [&](TargetGroup& group) { return group.holds(target) && group.frame() == frame; });
  return found == groups_.end() ? nullptr : &*found;
}

void Session::time_stages(bool on) {
  for (TargetGroup& group : groups_) group.time_stages(on);
}

void Session::run(const Place& command, FrameStore& frames) {
  const Box& box = command.box;
  const Frame frame =
      keyframe_picture(command.frame, fmt::format("box {},{},{},{}", box.x, box.y, box.width, box.height), frames);
  check_box(box, frame.image.width, frame.image.height);
  const auto earlier_targets =
      std::distance(document().targets.begin(), document().targets.lower_bound(command.target));
  const bool outlined = document().fovea && earlier_targets < fovea::max_outlined;
  place(command, frame, outlined ? selector().select(frame, box).mask : Mask{}, std::nullopt);
}

void Session::run(const Select& select, FrameStore& frames) {
  const Frame frame = keyframe_picture(select.frame, "a point", frames);
  const Selection selection = selector().select(frame, select.prompt);
  place({select.target, select.frame, selection.box, select.name}, frame, selection.mask, select.prompt);
}

void Session::run(const UseFovea& command) {
  if (command.on) static_cast<void>(choose_model({FoveaMode::on, model_}, settings_.backend, {}, warn_));
  project_.document.fovea = command.on;
  replace_drivers();
}

void Session::run(const Follow& follow, FrameStore& frames) {
  Follow rest = follow;
  while (const std::optional<Follow> work = first_work(rest)) {
    rest.from = work->to;
    const std::optional<Frame> next = frames.step_to(work->from, work->to);
    if (!next) throw InputError(fmt::format("the source has no frame {}", work->to));
    step(*work, *next, frames);
  }
}

void Session::run(const Tune& tune) {
  check_tuning(tune.tuning);
  project_.document.tuning = settings_.tuning = tune.tuning;
  for (TargetGroup& group : groups_) group.tune(tune.tuning);
}

void Session::run(const SetLook& command) {
  // The log may drop only what a replay would undo in one step with this.
  if (editor_.apply(command) && !project_.commands.empty() &&
      std::holds_alternative<SetLook>(project_.commands.back())) {
    project_.commands.pop_back();
  }
}

void Session::run(const Import& command) {
  editor_.apply(command);
  release(command.target);
  next_id_ = std::max(next_id_, command.target + 1);
}

void Session::run(const SetRange& command) {
  if (command.range.first > command.range.last) throw InputError("the in point must not come after the out point");
  project_.document.range = command.range;
}

void Session::run(Restart) {
  editor_.forget_history();
  replace_drivers();
}

Frame Session::keyframe_picture(int frame, const std::string& subject, FrameStore& frames) {
  if (std::optional<Frame> picture = frames.at(frame)) return *std::move(picture);
  throw InputError(fmt::format("{} starts on frame {}, but the source has {} frames", subject, frame,
                               frames.source().info().frame_count));
}

void Session::place(const Place& place, const Frame& frame, const Mask& mask, const std::optional<Prompt>& prompt) {
  editor_.place(place, frame.time_s, PackedMask(mask), prompt);
  release(place.target);
  next_id_ = std::max(next_id_, place.target + 1);
}

std::unique_ptr<Driver> Session::make_driver() {
  auto driver =
      std::make_unique<Driver>(settings_, document().fovea ? std::optional(model_.open()) : std::nullopt, warn_);
  driver->suit(source_);
  driver->on_progress([this](float done) {
    if (progress_) progress_(done);
  });
  return driver;
}

Driver& Session::selector() {
  if (!selector_) selector_ = make_driver();
  return *selector_;
}

void Session::replace_drivers() {
  selector_.reset();
  groups_.clear();
  while (groups_.size() < group_count) groups_.emplace_back([this] { return make_driver(); });
}

bool Session::takes(TargetId id, const Follow& step) const {
  const Target& target = document().targets.at(id);
  if (step.target.value_or(id) != id) return false;
  const bool wanted = step.check ? awaits_check(target, step) : (target.rows.find(step.to) != nullptr) == step.mend;
  return wanted && target.can_step(step.from, step.to);
}

std::vector<TargetId> Session::takers(const Follow& step) const {
  std::vector<TargetId> ids;
  for (const auto& [id, target] : document().targets) {
    if (takes(id, step)) ids.push_back(id);
  }
  return ids;
}

TargetGroup& Session::group_for(const Follow& step) {
  auto group =
      std::ranges::find_if(groups_, [&](const TargetGroup& one) { return one.stands_at(step.from, step.direction()); });
  if (group == groups_.end()) {
    // The last empty group is the likeliest to have its tracker already.
    const auto idle = std::find_if(groups_.rbegin(), groups_.rend(), std::mem_fn(&TargetGroup::empty));
    group = idle == groups_.rend() ? groups_.begin() : std::prev(idle.base());
    group->move_to(step.from, step.direction());
  }
  std::rotate(group, std::next(group), groups_.end());
  return groups_.back();
}

void Session::enlist(TargetId id, const Follow& step, FrameStore& frames) {
  const auto carries = [&](const TargetGroup& group) {
    return group.holds(id) && group.stands_at(step.from, step.direction());
  };
  if (std::ranges::any_of(groups_, carries)) return;
  if (step.mend) proposals_.erase(id);
  // A doubtful box may hold background, so the target is learned where it was last seen.
  const Target& target = document().targets.at(id);
  const std::optional<int> seen = target.last_seen(step.from, step.direction());
  const std::optional<Frame> frame = seen ? frames.at(*seen) : std::nullopt;
  if (!frame) return;
  const Row& row = *target.rows.find(*seen);
  if (!group_for(step).add(id, *frame, {row.box, row.mask.unpacked()}, row.angle) && target.keyframes.contains(*seen)) {
    warn_(fmt::format("the box of {} has no texture to follow", label_of(id, target)));
  }
}

bool Session::store(TargetId id, const Follow& step, const Row& row) {
  if (step.mend) return mend(id, step, row);
  Target& target = project_.document.targets.at(id);
  if (step.check) {
    target.rows.set(step.to, checked(*target.rows.find(step.to), row));
    return true;
  }
  // The person has called the target absent here, and a doubtful row does not overrule that.
  if (row.state != TrackState::tracking && target.absent_at(step.to)) {
    warn_(fmt::format("{} is not surely seen on frame {}, so it stays absent up to there", label_of(id, target),
                      step.to));
    return false;
  }
  target.rows.set(step.to, row);
  return true;
}

// A box on a half-hidden target may lead back along whatever hides it. So the sure rows that came from another
// keyframe give way only to a track that joins theirs or arrives at that keyframe.
bool Session::mend(TargetId id, const Follow& step, const Row& row) {
  Target& target = project_.document.targets.at(id);
  std::map<int, Row>& proposal = proposals_[id];
  const Row old = *target.rows.find(step.to);
  const bool sure = old.state == TrackState::tracking;
  const bool lost = sure && row.state == TrackState::lost;
  const bool joins = sure && !lost && agree(old.box, row.box);
  if (!lost && !joins) proposal[step.to] = row;

  const int beyond = step.to + step.direction();
  const Row* keyframe = target.keyframes.contains(beyond) ? target.rows.find(beyond) : nullptr;
  const bool arrives = keyframe && row.state != TrackState::lost && overlap_of(keyframe->box, row.box) >= 0.5F;
  const bool only_doubtful = !sure && proposal.size() == 1;
  if (joins || arrives || only_doubtful || !target.has_keyframe_beyond(step.to, step.direction())) {
    for (const auto& [frame, proposed] : std::exchange(proposal, {})) target.rows.set(frame, proposed);
  } else if ((lost || keyframe) && !proposal.empty()) {
    warn_(
        fmt::format("the new box of {} does not lead back to its earlier track, which stays as it was up to frame {}; "
                    "the later frames follow the new box, so check it",
                    label_of(id, target), proposal.rbegin()->first));
    proposal.clear();
  }
  return !lost && !joins;
}

void Session::release(std::optional<TargetId> id) {
  for (TargetGroup& group : groups_) group.drop_if([&](TargetId member) { return member == id; });
}

void Session::log(const Command& command) {
  ++revision_;
  if (project_.commands.empty() || !merge(project_.commands.back(), command)) project_.commands.push_back(command);
}

}  // namespace saccade::project
