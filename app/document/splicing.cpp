#include "document/splicing.hpp"

#include <fmt/format.h>

#include <saccade/errors.hpp>
#include <utility>

#include "core/regions.hpp"

namespace saccade::project {
namespace {

std::string strand_label(const Strand& strand) { return label_of(strand.id, strand.target); }

void require_pair(const Strand& one, const Strand& other) {
  if (one.id == other.id) throw InputError("that takes two different targets");
  if (other.target.rows.empty() || one.target.kind() == other.target.kind()) return;
  throw InputError(fmt::format("{} is a {} and {} is a {}, so their tracks cannot be joined", strand_label(one),
                               kind_name(one.target.kind()), strand_label(other), kind_name(other.target.kind())));
}

void match_origins(Target& one, Target& other) {
  if (one.is_found != other.is_found) make_drawn(one.is_found ? one : other);
}

void erase_frames(Target& target, Range frames) {
  target.rows.erase(frames.first, frames.last);
  target.keyframes.erase(target.keyframes.lower_bound(frames.first), target.keyframes.upper_bound(frames.last));
  target.prompts.erase(target.prompts.lower_bound(frames.first), target.prompts.upper_bound(frames.last));
}

/// With its keyframe and its clicks, if it has them.
void copy_row(const Target& from, int frame, Strand& to) {
  Observation row = *from.rows.find(frame);
  row.id = to.id;
  to.target.rows.set(frame, row);
  if (from.keyframes.contains(frame)) to.target.keyframes[frame] = Keyframe::box;
  if (from.prompts.contains(frame)) to.target.prompts[frame] = from.prompts.at(frame);
}

/// Makes a keyframe of the first sure row from `frame` on, for tracking to start from. False if there is none.
bool anchor_from(Target& target, int frame) {
  std::optional<int> at = target.rows.first_from(frame);
  while (at && target.rows.find(*at)->state != TrackState::tracking) at = target.rows.first_from(*at + 1);
  if (!at) return false;
  Observation row = *target.rows.find(*at);
  if (row.origin == Origin::tracked) row.origin = target.is_found ? Origin::imported : Origin::drawn;
  target.rows.set(*at, row);
  target.keyframes[*at] = Keyframe::box;
  return true;
}

/// Tracking backwards enters an absence, but never its first frame.
void close_before(Target& target, int frame) {
  if (frame > 0) target.keyframes[0] = target.keyframes[frame - 1] = Keyframe::absent;
}

void take_tail(Strand& strand, const Strand& from, int frame) {
  Target& target = strand.target;
  const Target& giver = from.target;
  const bool is_open = !giver.is_found && giver.rows.last_until(frame) && !giver.absent_at(frame);
  if (is_open && !giver.rows.find(frame))
    throw InputError(fmt::format("{} is not tracked on frame {} yet", strand_label(from), frame));
  erase_frames(target, {frame, last_frame});
  if (target.rows.empty()) {
    target.keyframes.clear();
    close_before(target, frame);
  } else if (!target.has_box()) {
    anchor_from(target, 0);
  }
  if (!giver.rows.find(frame) && !target.absent_at(frame)) target.keyframes[frame] = Keyframe::absent;
  giver.rows.for_each(frame, last_frame, [&](int at, const Observation&) { copy_row(giver, at, strand); });
  target.keyframes.insert(giver.keyframes.lower_bound(frame), giver.keyframes.end());
  anchor_from(target, frame);
}

}  // namespace

void make_drawn(Target& target) {
  if (std::exchange(target.is_found, false) && target.rows.first_from(0) > 0) target.keyframes[0] = Keyframe::absent;
}

void start_at(Strand& strand, int frame) {
  Target& target = strand.target;
  const bool was_absent = target.absent_at(frame);
  erase_frames(target, {0, frame - 1});
  if (!anchor_from(target, frame))
    throw InputError(fmt::format("{} is not surely seen from frame {} on", strand_label(strand), frame));
  close_before(target, was_absent ? *target.rows.first_from(frame) : frame);
}

void swap_from(Strand& one, Strand& other, int frame) {
  require_pair(one, other);
  match_origins(one.target, other.target);
  const Strand first = one, second = other;
  take_tail(one, second, frame);
  take_tail(other, first, frame);
  if (one.target.has_box() && other.target.has_box()) return;
  // What is left without a sure row had none before the frame, and was given none after it.
  const Strand& giver = one.target.has_box() ? first : second;
  throw InputError(giver.target.rows.empty()
                       ? fmt::format("{} is not surely seen before frame {}", strand_label(first), frame)
                       : fmt::format("{} is not surely seen from frame {} on", strand_label(giver), frame));
}

void absorb(Strand& kept, Strand other) {
  // Two sure boxes that share less are of two things, and merging would take the cover off one of them.
  constexpr float least_overlap = 0.2F;
  require_pair(kept, other);
  match_origins(kept.target, other.target);
  const Target own = kept.target;
  Target& target = kept.target;
  std::erase_if(target.keyframes, [](const auto& entry) { return entry.second == Keyframe::absent; });
  other.target.rows.for_each(0, last_frame, [&](int frame, const Observation& row) {
    const Observation* rival = own.rows.find(frame);
    if (!rival || row.state < rival->state) return copy_row(other.target, frame, kept);
    if (row.state != TrackState::tracking || overlap_of(row.box(), rival->box()) >= least_overlap) return;
    throw InputError(fmt::format("{} and {} are in two places on frame {}; end or split one of them first",
                                 strand_label(kept), strand_label(other), frame));
  });
  // What a gap means is for the track before it to say, or else for the first.
  for (const Target* part : {&own, &std::as_const(other.target)}) {
    for (const auto& [frame, kind] : part->keyframes) {
      if (kind != Keyframe::absent || target.rows.find(frame)) continue;
      const std::optional<int> before = target.rows.last_until(frame);
      if (part->rows.find(before ? *before : *target.rows.first_from(frame))) target.keyframes[frame] = kind;
    }
  }
}

Styling merged_styling(Styling styling, TargetId kept, TargetId other) {
  if (styling.hides(other) && !styling.hides(kept)) {
    styling.own.erase(kept);
    if (styling.own.contains(other)) styling.own[kept] = styling.own.at(other);
  }
  styling.own.erase(other);
  if (styling.framing.target == other) styling.framing.target = kept;
  for (Handover& handover : styling.framing.handovers) {
    if (handover.target == other) handover.target = kept;
  }
  return styling;
}

Styling split_styling(Styling styling, TargetId parent, TargetId part) {
  if (styling.own.contains(parent) && (styling.hides(parent) || !styling.hides(part)))
    styling.own[part] = styling.own.at(parent);
  return styling;
}

}  // namespace saccade::project
