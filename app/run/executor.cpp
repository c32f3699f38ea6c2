#include "run/executor.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/checks.hpp"
#include "core/regions.hpp"
#include "document/second_opinion.hpp"
#include "document/spreading.hpp"
#include "run/resuming.hpp"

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

/// A box does not say how its target is turned, so one that tracking reaches, and has not yet left, takes over the
/// turn.
void hand_on_turn(Target& target, int frame) {
  const Observation* next = target.rows.find(frame + 1);
  if (!next || (next->origin != Origin::drawn && next->turn().is_seen) || target.rows.find(frame + 2)) return;
  Observation keyframe = *next;
  keyframe.geometry = keyframe.geometry.with_turn(target.rows.find(frame)->turn());
  target.rows.set(frame + 1, keyframe);
}

/// Where a check agrees with a sure row, that row stays, and the fovea's passes would add nothing.
void corroborate(Pipeline& check, const Document& document, int frame) {
  for (const Observation& member : check.observations()) {
    const Observation& row = *document.row(member.id, frame);
    if (row.state == TrackState::tracking) check.corroborate(member.id, row.box());
  }
}

/// Joins a command to the one before it where one says as much as both.
bool merge(Command& last, const Command& next) {
  if (last.index() != next.index()) return false;
  if (auto* run = std::get_if<Follow>(&last)) {
    const auto& step = std::get<Follow>(next);
    const bool continues = run->to == step.from && run->direction() == step.direction() && run->target == step.target &&
                           run->mode == step.mode;
    if (continues) run->to = step.to;
    return continues;
  }
  if (!std::holds_alternative<Tune>(next) && !std::holds_alternative<SetRange>(next)) return false;
  last = next;
  return true;
}

}  // namespace

Executor::Executor(Project project, ExecutorOptions options)
    : project_(std::move(project)),
      options_(std::move(options)),
      settings_{options_.backend, options_.threads, project_.settings.seed, project_.document.tuning,
                static_cast<float>(project_.source.pixel_aspect)},
      next_id_(unused_id(project_)) {
  run(Restart{});
  if (!project_.commands.empty()) searched_.add(project_.commands.emplace_back(Restart{}));
}

void Executor::apply(const Command& command, FrameStore& frames) {
  std::visit(
      [&](const auto& alternative) {
        if constexpr (requires { run(alternative, frames); }) {
          run(alternative, frames);
        } else {
          run(alternative);
        }
      },
      command);
  // Only now, since a command that is refused must leave the found targets going.
  const bool spares_targets = is_command<Follow>(command) || is_command<SetStyling>(command) ||
                              is_command<Tick>(command) || is_command<SetMeasuring>(command) ||
                              is_command<Rename>(command);
  if (!spares_targets) stop_finding();
  if (!is_command<Follow>(command) && !is_command<UseFovea>(command) && !is_command<Find>(command)) log(command);
}

bool Executor::follow(Follow run, FrameStore& frames, const std::function<bool()>& keep_going) {
  if (run.mode == Follow::Mode::find && run.from == run.to) {  // A single picture has no step.
    log(run);
    start_finding(run.from, frames);
  }
  while (const std::optional<Follow> work = first_work(run)) {
    if (!keep_going()) return false;
    run.from = work->to;
    const std::optional<Frame> next = frames.step_to(work->from, work->to);
    if (!next) throw InputError(fmt::format("the source has no frame {}", work->to));
    step(*work, *next, frames);
  }
  return true;
}

bool Executor::step(const Follow& step, const Frame& next, FrameStore& frames, const std::optional<Frame>& upcoming) {
  if (step.mode == Follow::Mode::find) return find(step, next, frames, upcoming);
  if (document().watch != Watch::none && step.mode == Follow::Mode::fill && !step.target && step.direction() > 0 &&
      frames.holds(step.from) && !frames.kept_after(step.to))
    return find({step.from, step.to, {}, Follow::Mode::find}, next, frames, upcoming);
  const std::vector<TargetId> ids = takers(step);
  if (ids.empty()) return false;
  stop_finding();
  log(step);
  const int direction = step.direction();
  for (TargetGroup& group : groups_) {
    if (group.stands_at(step.from, direction))
      group.end_if([&](TargetId id) { return !std::ranges::binary_search(ids, id); });
  }
  enlist(ids, step, frames);
  bool stored = false;
  const Follow onward = step.step_from(step.to);
  for (TargetGroup& group : groups_) {
    if (!group.stands_at(step.from, direction)) continue;
    if (step.mode == Follow::Mode::check) corroborate(group.pipeline(), document(), step.to);
    std::vector<TargetId> arrived;
    for (const Observation& row : group.step(next, upcoming)) {
      const Target& target = document().targets.at(row.id);
      const bool meets = step.mode != Follow::Mode::check && target.rows.find(step.to) && target.is_surface();
      const bool goes_on = meets ? meet(row.id, step, row) : store(row.id, step, row);
      if (meets && !goes_on) arrived.push_back(row.id);
      stored |= goes_on;
    }
    if (step.mode == Follow::Mode::fill) revise(group.pipeline().revisions(), step);
    group.end_if([&](TargetId id) {
      return !takes(id, onward) || !stored || std::ranges::binary_search(arrived, id) ||
             (step.mode == Follow::Mode::check && disputes_[id].is_too_long());
    });
  }
  return stored;
}

void Executor::forget_rows_before(int frame) {
  for (auto& [id, target] : project_.document.targets)
    target.rows.erase(target.keyframes.rbegin()->first + 1, frame - 1);
  std::erase_if(project_.document.targets, [&](const auto& entry) {
    const auto [last, kind] = *entry.second.keyframes.rbegin();
    return entry.second.is_found && kind == Keyframe::absent && last < frame - Finder::longest_hindsight;
  });
  std::erase_if(project_.commands, is_command<Detect>);
  project_.document.detections.erase(0, frame - 1);
}

PackedMask Executor::close_up(const Frame& frame, const Observation& row) {
  const bool has_time = options_.live_fps == 0 || (settings_.backend == Backend::cuda && frames_per_pass() == 1);
  return has_time ? close_ups_->of(frame, row) : row.mask;
}

void Executor::restart_on(Backend backend) {
  settings_.backend = backend;
  reporter_.rest();
  run(Restart{});
  log(Restart{});
}

int Executor::frames_per_pass() const {
  int most = 1;
  for (const TargetGroup& group : groups_) most = std::max(most, group.frames_per_pass());
  return most;
}

TargetGroup* Executor::group_at(TargetId target, int frame) {
  const auto found =
      std::ranges::find_if(groups_, [&](TargetGroup& group) { return group.holds(target) && group.frame() == frame; });
  return found == groups_.end() ? nullptr : &*found;
}

void Executor::time_stages(bool on) {
  for (TargetGroup& group : groups_) group.time_stages(on);
}

void Executor::run(Place command, FrameStore& frames) {
  const Frame frame = keyframe_picture(command.frame, geometry_text(command.geometry), frames);
  check_geometry(command.geometry, frame.image.width, frame.image.height);
  command.geometry = Geometry::of_numbers(command.geometry.numbers());  // A replay has no more than these.
  const bool is_surface = command.geometry.kind() != TargetKind::box;
  if (is_surface || (document().fovea && command.mask.empty()))
    command.mask = PackedMask(pipeline_on(command.frame).select(frame, command.geometry).mask);
  place(command, frame, std::nullopt);
  if (is_surface && frames.source().info().seekable)
    forget_span_before(project_.document.targets.at(command.target), command.frame);
}

void Executor::run(const Select& select, FrameStore& frames) {
  const Frame frame = keyframe_picture(select.frame, "a point", frames);
  const Selection selection = pipeline_on(select.frame).select(frame, select.prompt);
  place({select.target, select.frame, selection.geometry, select.name, PackedMask(selection.mask)}, frame,
        select.prompt);
}

void Executor::run(const UseFovea& command) {
  UseFovea logged{command.on, {}, command.schedule};
  if (command.on) {
    logged.model = choose_model({FoveaMode::on, options_.model}, settings_.backend, {}, options_.warn)->id();
    const ModelId earlier = command.model.value_or(*logged.model);
    if (earlier.name != logged.model->name) {
      throw InputError(
          fmt::format("it needs the model '{}', but this Saccade has {}", earlier.name, logged.model->name));
    }
    if (earlier != logged.model) options_.warn("the project was tracked with other weights, so the rows may differ");
  }
  project_.document.fovea = command.on;
  project_.document.schedule = command.schedule;
  replace_pipelines();
  log(logged);
}

void Executor::run(const Tune& tune) {
  check_tuning(tune.tuning);
  project_.document.tuning = settings_.tuning = tune.tuning;
  for (TargetGroup& group : groups_) group.tune(tune.tuning);
}

void Executor::run(const SetStyling& command) {
  // The log may drop only what a replay would undo in one step with this.
  if (editor_.apply(command) && !project_.commands.empty() &&
      std::holds_alternative<SetStyling>(project_.commands.back())) {
    project_.commands.pop_back();
  }
}

void Executor::run(const Import& command) {
  editor_.apply(command);
  release(command.target);
  reserve(command.target);
}

void Executor::run(const SetRange& command) {
  if (command.range.first > command.range.last) throw InputError("the in point must not come after the out point");
  project_.document.range = command.range;
}

void Executor::run(Restart) {
  editor_.forget_history();
  replace_pipelines();
}

Frame Executor::keyframe_picture(int frame, const std::string& subject, FrameStore& frames) {
  if (std::optional<Frame> picture = frames.at(frame)) return *std::move(picture);
  throw InputError(fmt::format("{} starts on frame {}, but the source has {} frames", subject, frame,
                               frames.source().info().frame_count));
}

void Executor::place(const Place& place, const Frame& frame, const std::optional<Prompt>& prompt) {
  editor_.place(place, frame.time_s, prompt);
  release(place.target);
  reserve(place.target);
}

std::unique_ptr<Pipeline> Executor::make_pipeline() const {
  return std::make_unique<Pipeline>(PipelineConfig{settings_, document().fovea ? options_.model.open() : nullptr,
                                                   options_.live_fps, options_.ablation, options_.progress,
                                                   document().schedule});
}

void Executor::replace_pipelines() {
  groups_.clear();
  forget_finding();
  close_ups_.emplace(settings_, options_.model, options_.progress);
  while (groups_.size() < group_count) groups_.emplace_back([this] { return make_pipeline(); });
}

/// The group that stands where the step starts, or else an idle one, or else the one that was used longest ago.
std::vector<TargetGroup>::iterator Executor::group_for(const Follow& step) {
  const auto group =
      std::ranges::find_if(groups_, [&](const TargetGroup& one) { return one.stands_at(step.from, step.direction()); });
  if (group != groups_.end()) return group;
  // The last idle group is the likeliest to have its pipeline already.
  const auto idle = std::find_if(groups_.rbegin(), groups_.rend(), std::mem_fn(&TargetGroup::empty));
  return idle == groups_.rend() ? groups_.begin() : std::prev(idle.base());
}

void Executor::enlist(std::span<const TargetId> ids, const Follow& step, FrameStore& frames) {
  std::vector<TargetStart> starts;  // Neighbours in `ids` that are learned on one frame start together.
  std::optional<Frame> frame;
  for (const TargetId id : ids) {
    if (carries(id, step)) continue;
    if (step.mode == Follow::Mode::mend) proposals_.erase(id);
    disputes_.erase(id);
    // A doubtful box may hold background, so the target is learned where it was last seen.
    const Target& target = document().targets.at(id);
    const std::optional<int> seen = target.last_seen(step.from, step.direction());
    auto resumed = seen ? resumption_of(id, target, *seen, step.from, step.direction(), frames) : std::nullopt;
    if (!resumed) continue;
    if (frame && frame->index != resumed->frame.index) start(std::exchange(starts, {}), *frame, step);
    frame = resumed->frame;
    starts.push_back(std::move(resumed->start));
  }
  if (frame) start(starts, *frame, step);
}

void Executor::start(std::span<const TargetStart> targets, const Frame& frame, const Follow& step) {
  const auto chosen = group_for(step);
  if (!chosen->stands_at(step.from, step.direction())) chosen->move_to(step.from, step.direction());
  std::rotate(chosen, std::next(chosen), groups_.end());
  Pipeline& pipeline = groups_.back().pipeline();
  pipeline.start(frame, targets);
  for (const TargetStart& started : targets) {
    const Target& target = document().targets.at(started.id);
    if (target.is_surface() || !target.keyframes.contains(number_of(frame)) || !pipeline.lacks_texture(started.id))
      continue;
    options_.warn(fmt::format("the box of {} has no texture on frame {}, so it cannot be told from other flat places",
                              label_of(started.id, target), frame.index));
  }
}

bool Executor::store(TargetId id, const Follow& step, const Observation& row) {
  if (step.mode == Follow::Mode::mend) return mend(id, step, row);
  Target& target = project_.document.targets.at(id);
  if (step.mode == Follow::Mode::check) {
    const Observation& first = *target.rows.find(step.to);
    disputes_[id].add(first, row);
    target.rows.set(step.to, checked(first, row));
    return true;
  }
  // The person has called the target absent here, and a doubtful row does not overrule that.
  if (row.state != TrackState::tracking && target.absent_at(step.to)) {
    options_.warn(fmt::format("{} is not surely seen on frame {}, so it stays absent up to there", label_of(id, target),
                              step.to));
    return false;
  }
  target.rows.set(step.to, row);
  if (step.direction() > 0 && !target.is_surface()) hand_on_turn(target, step.to);
  return true;
}

void Executor::revise(std::span<const segmentation::Revision> revisions, const Follow& step) {
  for (const auto& [frames_ago, track] : revisions) {
    if (const Target* known = document().find(track.id); known == nullptr || known->is_found) continue;
    Target& target = project_.document.targets.at(track.id);
    const int frame = step.to - frames_ago * step.direction();
    const Observation* stored = target.rows.find(frame);
    if (stored == nullptr || stored->second || target.keyframes.contains(frame)) continue;
    Observation row = *stored;
    row.geometry = {track.box, row.turn()};
    row.confidence = track.confidence;
    row.state = track.state;
    target.rows.set(frame, row);
  }
}

// A box on a half-hidden target may lead back along whatever hides it. So the sure rows that came from another
// keyframe give way only to a track that joins theirs or arrives at that keyframe.
bool Executor::mend(TargetId id, const Follow& step, const Observation& row) {
  Target& target = project_.document.targets.at(id);
  std::map<int, Observation>& proposal = proposals_[id];
  const Observation old = *target.rows.find(step.to);
  const bool sure = old.state == TrackState::tracking;
  const bool lost = sure && row.state == TrackState::lost;
  const bool joins = sure && !lost && agree(old.box(), row.box());
  if (!lost && !joins) proposal[step.to] = row;

  const int beyond = step.to + step.direction();
  const Observation* keyframe = target.keyframes.contains(beyond) ? target.rows.find(beyond) : nullptr;
  const bool arrives = keyframe && row.state != TrackState::lost && overlap_of(keyframe->box(), row.box()) >= 0.5F;
  const bool only_doubtful = !sure && proposal.size() == 1;
  if (joins || arrives || only_doubtful || !target.has_keyframe_beyond(step.to, step.direction())) {
    for (const auto& [frame, proposed] : std::exchange(proposal, {})) target.rows.set(frame, proposed);
  } else if ((lost || keyframe) && !proposal.empty()) {
    options_.warn(
        fmt::format("the new box of {} does not lead back to its earlier track, which stays as it was up to frame {}; "
                    "the later frames follow the new box, so check it",
                    label_of(id, target), proposal.rbegin()->first));
    proposal.clear();
  }
  return !lost && !joins;
}

/// For a quad or a marker that has come to a frame with a row. False if its run ends there.
bool Executor::meet(TargetId id, const Follow& step, const Observation& row) {
  Target& target = project_.document.targets.at(id);
  const TrackState state = target.rows.find(step.to)->state;
  const bool mends = step.mode == Follow::Mode::mend;
  if (mends && state != TrackState::tracking && !target.keyframes.contains(step.to)) {
    if (row.state <= state) target.rows.set(step.to, row);
    return true;
  }
  if (!join(target, step, row) && mends && row.state == TrackState::tracking) {
    options_.warn(fmt::format("the new {} of {} does not lead back to its earlier track, so check frames {} and {}",
                              kind_name(target.kind()), label_of(id, target), step.to, step.from));
  }
  return false;
}

void Executor::release(TargetId id) {
  stop_finding();
  for (TargetGroup& group : groups_) group.end_if([&](TargetId member) { return member == id; });
}

void Executor::log(const Command& command) {
  ++revision_;
  searched_.add(command);
  if (project_.commands.empty() || !merge(project_.commands.back(), command)) project_.commands.push_back(command);
}

std::string pacing_text(int frames_per_pass) {
  return frames_per_pass > 1 ? fmt::format("the fovea runs on 1 frame in {}", frames_per_pass) : "";
}

}  // namespace saccade::project
