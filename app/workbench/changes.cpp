#include "workbench/changes.hpp"

#include <fmt/format.h>

#include "io/text.hpp"

namespace saccade::workbench {
namespace {

std::string span_text(project::Range frames) {
  return frames.first == frames.last ? fmt::format("frame {}", frames.first)
                                     : fmt::format("frames {}-{}", frames.first, frames.last);
}

int doubt_of(const Observation* row) { return row && row->state != TrackState::tracking ? 1 : 0; }

/// A corrected quad or marker hands its turn on to all later rows, which is not worth telling.
bool is_same_but_for_turn(Observation row, const Observation& other) {
  row.geometry = row.geometry.with_turn(other.turn());
  return row == other;
}

}  // namespace

std::optional<Correction> compare_rows(TargetId id, int keyframe, const project::Target& before,
                                       const project::Target& after) {
  Correction correction{id, {keyframe, keyframe}};
  project::Range& span = correction.frames;
  before.rows.for_each(0, project::last_frame, [&](int frame, const Observation& old) {
    const Observation* row = after.rows.find(frame);
    if (row && is_same_but_for_turn(*row, old)) return;
    span = {std::min(span.first, frame), std::max(span.last, frame)};
    correction.doubtful_before += doubt_of(&old);
    correction.doubtful_now += doubt_of(row);
    correction.erased += row ? 0 : 1;
  });
  return span.first < span.last ? std::optional(correction) : std::nullopt;
}

Notice notice_of(const Correction& correction, const project::Target& target) {
  std::string text =
      fmt::format("That changed {} of {}", span_text(correction.frames), label_of(correction.target, target));
  if (correction.doubtful_now != correction.doubtful_before)
    text +=
        fmt::format(". Doubtful rows there went from {} to {}", correction.doubtful_before, correction.doubtful_now);
  if (correction.erased > 0) text += fmt::format(". Rows not tracked again: {}", correction.erased);
  if (!correction.is_worse()) return {Notice::Kind::done, text};
  return {Notice::Kind::warning, text + ". Ctrl+Z takes it back"};
}

std::optional<Notice> notice_of_erased_rows(TargetId id, const project::Target& before, const project::Target* after) {
  int count = 0;
  project::Range span;
  before.rows.for_each(0, project::last_frame, [&](int frame, const Observation&) {
    if (!after || !after->rows.find(frame)) span = {count++ == 0 ? frame : span.first, frame};
  });
  if (count == 0) return std::nullopt;
  return Notice{Notice::Kind::done, fmt::format("Erased {} of {}, on {}. Ctrl+Z brings {} back", counted(count, "row"),
                                                label_of(id, before), span_text(span), count == 1 ? "it" : "them")};
}

std::optional<Notice> notice_of_splice(const project::Command& command, const project::Document& before) {
  const auto name = [&](TargetId id) { return label_of(id, before.find(id) ? *before.find(id) : project::Target{}); };
  std::string text;
  if (const auto* merge = std::get_if<project::Merge>(&command)) {
    const bool differ = before.styling.hides(merge->target) != before.styling.hides(merge->other);
    text = fmt::format("Merged {} into {}{}", name(merge->other), name(merge->target),
                       differ ? ". One was hidden, so all of it is" : "");
  } else if (const auto* split = std::get_if<project::Split>(&command)) {
    text =
        fmt::format("From frame {} on, {} is a new target, number {}", split->frame, name(split->target), split->other);
  } else if (const auto* swap = std::get_if<project::Swap>(&command)) {
    text = fmt::format("Swapped {} and {} from frame {} on", name(swap->target), name(swap->other), swap->frame);
  } else {
    return std::nullopt;
  }
  return Notice{Notice::Kind::done, text + ". Ctrl+Z takes it back"};
}

}  // namespace saccade::workbench
