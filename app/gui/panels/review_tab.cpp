#include <fmt/format.h>

#include "gui/actions.hpp"
#include "gui/panels/panels.hpp"

namespace saccade::gui {
namespace {

project::Range frames_of(const ReviewSpan& span) { return {static_cast<int>(span.first), static_cast<int>(span.last)}; }

bool is_ticked(const Ui& ui, const ReviewSpan& span) {
  return ui.now.document.ticked.contains({span.target, frames_of(span)});
}

void span_row(Ui& ui, const ReviewSpan& span, const std::string& subject, Rect row) {
  const project::Range frames = frames_of(span);
  const std::string id = fmt::format("{} {}", span.target, span.first);
  const bool ticked = is_ticked(ui, span);
  const Rect tick = row.cut_left(26);
  if (touch(tick, "tick " + id).clicked) ui.edit(project::Tick{span.target, frames, !ticked});
  const Point middle = tick.centre();
  outline(Rect::around(middle, {15, 15}), ticked ? colour::good : colour::dim, 3);
  if (ticked)
    polyline(std::array{middle + Point(-4, 0), middle + Point(-1, 3), middle + Point(4, -3)}, colour::good, 2);

  const bool has_target = span.target != project::no_target;
  const bool here = (!has_target || ui.state.source.selected == span.target) && frames.first <= ui.now.frame() &&
                    ui.now.frame() <= frames.last;
  if (list_row(row, "span " + id, here).clicked) {
    if (has_target) ui.state.source.selected = span.target;
    const auto next = span.uncovered_boxes.upper_bound(ui.now.frame());
    ui.send(workbench::Play{false});
    ui.send(workbench::Seek{here && next != span.uncovered_boxes.end() ? static_cast<int>(next->first) : frames.first});
  }
  if (!has_target)
    tooltip(
        "The detector saw something here that no cover lies on. Drag a box round it to hide it. Another click goes to "
        "the next.");
  row = row.inset(4, 0);
  const ImU32 ink = ticked ? colour::faint : colour::text;
  text(row.cut_right(66), doubt_names.at(static_cast<std::size_t>(span.reason)),
       ticked       ? ink
       : has_target ? colour::warning
                    : colour::bad,
       Font::small, Align::right);
  const std::string range = fmt::format("{}–{}", frames.first, frames.last);
  text(row.cut_right(text_width(range, Font::small) + 12), range, ink, Font::small);
  text(row, subject, ink, Font::small);
}

}  // namespace

void review_tab(Ui& ui, Rect& space) {
  Rect first_row = next_row(space);
  if (ui.now.search.is_unfinished) {
    if (!ui.now.job) action_button(ui, actions::track_forwards, first_row, {"Go on finding"}, button_across);
    paragraph(space, "Find has not looked at every frame yet, and this list says nothing of the others.",
              colour::warning);
  } else {
    action_button(ui, actions::track_both_ways, first_row, {"Track both ways"}, button_across);
  }
  if (!ui.now.review) return;
  const std::vector<ReviewSpan>& spans = *ui.now.review;
  if (spans.empty())
    return paragraph(space, "Nothing is in doubt. A tracker can be sure and yet wrong, so watch it too.");
  const auto ticked = std::ranges::count_if(spans, [&](const ReviewSpan& span) { return is_ticked(ui, span); });
  heading(space, fmt::format("To check, worst first: {} of {} ticked off", ticked, spans.size()));
  for (const ReviewSpan& span : spans) {
    const project::Target* target = ui.now.document.find(span.target);
    if (!target && span.target != project::no_target) continue;
    if (const Rect row = space.cut_top(26); is_visible(row))
      span_row(ui, span, target ? label_of(span.target, *target) : "Detected", row);
  }
}

}  // namespace saccade::gui
