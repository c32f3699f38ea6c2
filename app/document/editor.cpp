#include "document/editor.hpp"

#include <fmt/format.h>

#include <saccade/errors.hpp>

#include "document/splicing.hpp"

namespace saccade::project {
namespace {

void forget_stretch(Target& target, int frame) { target.rows.erase(frame, target.stretch_end(frame)); }

void check_name(const std::string& name) {
  if (name.size() > max_name_bytes) {
    throw InputError(fmt::format("a name may have up to {} bytes", max_name_bytes));
  }
}

void check_kind(TargetId id, const Target& target, const Geometry& given) {
  if (target.rows.empty() || target.kind() == given.kind()) return;
  throw InputError(fmt::format("{} is a {}, so a {} cannot correct it", label_of(id, target), kind_name(target.kind()),
                               kind_name(given.kind())));
}

}  // namespace

void Editor::place(const Place& place, double time_s, const std::optional<Prompt>& prompt) {
  check_name(place.name);
  const Target* known = document_.find(place.target);
  if (!known || known->is_found) require_room(place.target);
  Target target = known ? *known : Target{place.name, {}, {}};
  check_kind(place.target, target, place.geometry);
  make_drawn(target);
  // A keyframe does not say how its target is turned.
  const std::optional<int> before = target.rows.last_until(place.frame);
  Turn turn = before ? target.rows.find(*before)->turn() : Turn{};
  turn.is_seen &= before.value_or(place.frame) >= place.frame - 1;
  // The last frame of an absence that a Start has closed would otherwise stay as a hole in the track.
  if (const int closed = target.stretch_end(place.frame) + 1;
      target.absent_at(place.frame) && target.absent_at(closed) && target.rows.find(closed + 1)) {
    target.keyframes.erase(closed);
  }
  forget_stretch(target, place.frame);
  target.keyframes[place.frame] = Keyframe::box;
  target.rows.set(place.frame, {place.target, place.geometry.with_turn(turn), 1, TrackState::tracking, place.mask,
                                time_s, Origin::drawn});
  target.prompts.erase(place.frame);
  if (prompt) target.prompts[place.frame] = *prompt;
  commit(place.target, std::move(target));
}

void Editor::apply(const Import& edit) {
  const Target* known = document_.find(edit.target);
  if (!known) require_room(edit.target);
  Target target = known ? *known : Target{edit.name, {}, {}};
  for (auto [frame, row] : edit.rows) {
    check_kind(edit.target, target, row.geometry);
    row.id = edit.target;
    row.origin = Origin::imported;
    target.rows.set(frame, row);
  }
  for (const auto& [frame, kind] : edit.keyframes) {
    if (kind == Keyframe::box && !target.rows.find(frame))
      throw InputError(fmt::format("keyframe {} has no row", frame));
    target.keyframes[frame] = kind;
  }
  // Undoing the first part takes the whole target away.
  if (!known) return commit(edit.target, std::move(target));
  document_.targets[edit.target] = std::move(target);
}

void Editor::apply(const MarkAbsent& edit) {
  Target target = copy_of(edit.target);
  forget_stretch(target, edit.frame);
  target.keyframes[edit.frame] = Keyframe::absent;
  commit(edit.target, std::move(target));
}

void Editor::apply(const End& edit) {
  Target target = copy_of(edit.target);
  target.keyframes.erase(target.keyframes.upper_bound(edit.frame), target.keyframes.end());
  forget_stretch(target, edit.frame + 1);
  if (!target.absent_at(edit.frame)) target.keyframes[edit.frame + 1] = Keyframe::absent;
  commit(edit.target, std::move(target));
}

void Editor::apply(const RemoveKeyframe& edit) {
  Target target = copy_of(edit.target);
  const auto keyframe = target.keyframes.find(edit.frame);
  if (keyframe == target.keyframes.end()) {
    throw InputError(fmt::format("{} has no keyframe on frame {}", label_of(edit.target, target), edit.frame));
  }
  // A box has been followed backwards too, so the rows before it may owe themselves to it.
  const int after_previous = keyframe == target.keyframes.begin() ? 0 : std::prev(keyframe)->first + 1;
  const int first = keyframe->second == Keyframe::box ? after_previous : edit.frame;
  target.keyframes.erase(keyframe);
  forget_stretch(target, first);
  commit(edit.target, std::move(target));
}

void Editor::apply(const Rename& edit) {
  check_name(edit.name);
  Target target = copy_of(edit.target);
  target.name = edit.name;
  commit({{{edit.target, std::move(target)}}, true});
}

void Editor::apply(const Delete& edit) {
  if (document_.find(edit.target)) commit(edit.target, std::nullopt);
}

void Editor::apply(const Start& edit) {
  Strand strand{edit.target, copy_of(edit.target)};
  start_at(strand, edit.frame);
  commit(edit.target, std::move(strand.target));
}

void Editor::apply(const Merge& edit) {
  Strand kept{edit.target, copy_of(edit.target)};
  absorb(kept, {edit.other, copy_of(edit.other)});
  commit({.targets = {{edit.target, kept.target}, {edit.other, std::nullopt}},
          .styling = merged_styling(document_.styling, edit.target, edit.other)});
}

void Editor::apply(const Split& edit) {
  Strand parent{edit.target, copy_of(edit.target)};
  if (document_.find(edit.other)) throw InputError(fmt::format("there is a target {} already", edit.other));
  if (!parent.target.is_found) require_room(edit.other);
  Strand part{edit.other,
              {.name = parent.target.name, .keyframes = {}, .rows = {}, .is_found = parent.target.is_found}};
  swap_from(parent, part, edit.frame);
  commit({.targets = {{edit.target, parent.target}, {edit.other, part.target}},
          .styling = split_styling(document_.styling, edit.target, edit.other)});
}

void Editor::apply(const Swap& edit) {
  Strand one{edit.target, copy_of(edit.target)}, other{edit.other, copy_of(edit.other)};
  if (one.target.is_found != other.target.is_found) require_room(edit.other);
  swap_from(one, other, edit.frame);
  commit({{{edit.target, one.target}, {edit.other, other.target}}});
}

void Editor::apply(const SetMeasuring& edit) {
  check_measuring(edit.measuring);
  commit({.measuring = edit.measuring});
}

bool Editor::apply(const SetStyling& edit) {
  const auto style_of = [](const auto& entry) { return std::pair(entry.first, entry.second.style); };
  const bool keeps_styles = edit.styling.effect.style == document_.styling.effect.style &&
                            std::ranges::equal(edit.styling.own, document_.styling.own, {}, style_of, style_of);
  if (keeps_styles && redo_.empty() && !undo_.empty() && undo_.back().keeps_styles) {
    document_.styling = edit.styling;
    return true;
  }
  commit({.styling = edit.styling, .keeps_styles = keeps_styles});
  return false;
}

void Editor::forget_history() {
  undo_.clear();
  redo_.clear();
}

Target Editor::copy_of(TargetId id) const {
  const Target* target = document_.find(id);
  if (!target) throw InputError(fmt::format("there is no target {}", id));
  return *target;
}

/// For one more target that is not a found one.
void Editor::require_room(TargetId id) const {
  if (document_.is_full() || id > max_target_id) throw InputError(fmt::format("the limit is {} targets", max_targets));
}

void Editor::commit(Change change) {
  for (auto& [id, entry] : change.targets) {
    if (!entry || change.name_only) continue;
    Target& target = *entry;
    if (!target.has_box()) {
      const Target* known = document_.find(id);
      throw InputError(fmt::format("that would leave {} with no {}; delete it instead", label_of(id, target),
                                   kind_name(known ? known->kind() : target.kind())));
    }
    std::erase_if(target.prompts, [&](const auto& prompt) {
      return !target.keyframes.contains(prompt.first) || target.absent_at(prompt.first);
    });
  }
  swap_in(change);
  undo_.push_back(std::move(change));
  if (undo_.size() > undo_depth) undo_.pop_front();
  redo_.clear();
}

void Editor::swap_in(Change& change) {
  if (change.measuring) std::swap(document_.measuring, *change.measuring);
  if (change.styling) std::swap(document_.styling, *change.styling);
  for (auto& [id, target] : change.targets) {
    if (change.name_only) return std::swap(document_.targets.at(id).name, target->name);
    auto former = document_.targets.extract(id);
    if (target) document_.targets.emplace(id, std::move(*target));
    target = former ? std::optional(std::move(former.mapped())) : std::nullopt;
  }
}

std::vector<TargetId> Editor::move_between(std::deque<Change>& from, std::deque<Change>& to) {
  if (from.empty()) return {};
  Change& change = to.emplace_back(std::move(from.back()));
  from.pop_back();
  swap_in(change);
  std::vector<TargetId> replaced;
  for (const auto& [id, target] : change.targets) {
    if (!change.name_only) replaced.push_back(id);
  }
  return replaced;
}

}  // namespace saccade::project
