#include "gui/widgets.hpp"

namespace saccade::gui {
namespace {

constexpr float rounding = 6;
constexpr float icon_room = 22;

std::string_view visible_part(std::string_view label) { return label.substr(0, label.find("##")); }

Font font_for(Emphasis emphasis) { return emphasis == Emphasis::primary ? Font::strong : Font::body; }

ImU32 background_of(Emphasis emphasis, bool hovered) {
  if (emphasis == Emphasis::primary) return hovered ? colour::accent_hovered : colour::accent;
  if (emphasis == Emphasis::chosen) return colour::faded(colour::accent, hovered ? 0.28F : 0.18F);
  if (emphasis == Emphasis::quiet) return hovered ? colour::raised : 0;
  return hovered ? colour::hovered : colour::raised;
}

ImU32 ink_of(const Button& spec) {
  if (!spec.enabled) return colour::faded(colour::dim, 0.4F);
  if (spec.emphasis == Emphasis::primary) return colour::stage;
  return spec.emphasis == Emphasis::chosen ? colour::accent_hovered : colour::text;
}

Rect control_in(const Rect& slot) { return slot.inset(0, std::floor((slot.height() - control_height) / 2)); }

}  // namespace

Touch touch(const Rect& rect, const std::string& id, int buttons) {
  ImGui::SetCursorScreenPos(rect.min);
  const bool clicked =
      ImGui::InvisibleButton(id.c_str(), {std::max(rect.width(), 1.0F), std::max(rect.height(), 1.0F)}, buttons);
  return {ImGui::IsItemHovered(), ImGui::IsItemClicked(), ImGui::IsItemActive(), clicked};
}

void tooltip(std::string_view words) {
  if (words.empty() || !ImGui::IsItemHovered() || ImGui::IsItemActive()) return;
  ImGui::BeginTooltip();
  const float width = std::min(std::ceil(text_width(words, Font::small)) + 1, 280.0F);
  Rect space = Rect::at(ImGui::GetCursorScreenPos(), {width, paragraph_height(words, width)});
  ImGui::Dummy(space.size());
  paragraph(space, words, colour::text);
  ImGui::EndTooltip();
}

float Button::width() const {
  const std::string_view words = visible_part(label);
  if (words.empty()) return control_height + 2;
  return std::ceil(text_width(words, font_for(emphasis))) + (icon == Icon::none ? 0 : icon_room) + 24;
}

bool button(const Rect& rect, const Button& spec) {
  const Touch state = touch(rect, spec.label);
  tooltip(spec.tip);
  const Emphasis emphasis = spec.enabled || spec.emphasis == Emphasis::quiet ? spec.emphasis : Emphasis::normal;
  fill(rect, background_of(emphasis, state.hovered && spec.enabled), rounding);
  const std::string_view words = visible_part(spec.label);
  if (words.empty()) {
    draw_icon(spec.icon, rect.centre(), ink_of(spec));
  } else {
    Rect content = rect.inset(std::max((rect.width() - spec.width()) / 2 + 12, 4.0F), 0);
    if (spec.icon != Icon::none) draw_icon(spec.icon, content.cut_left(icon_room).centre() - Point(3, 0), ink_of(spec));
    text(content, words, ink_of(spec), font_for(spec.emphasis));
  }
  return state.clicked && spec.enabled;
}

bool button_left(Rect& row, const Button& spec) {
  const Rect slot = row.cut_left(spec.width());
  row.cut_left(spec.emphasis == Emphasis::quiet ? 0 : gap);
  return button(control_in(slot), spec);
}

bool button_right(Rect& row, const Button& spec) {
  const Rect slot = row.cut_right(spec.width());
  row.cut_right(gap);
  return button(control_in(slot), spec);
}

bool segments(const Rect& rect, std::span<const char* const> labels, int& chosen) {
  fill(rect, colour::well, rounding + 1);
  Rect row = rect.inset(2, 2);
  float slack = row.width();
  for (const char* label : labels) slack -= text_width(label, Font::small);
  const int before = chosen;
  for (int i = 0; i < std::ssize(labels); ++i) {
    const Rect cell = row.cut_left(text_width(labels[i], Font::small) + slack / static_cast<float>(labels.size()));
    const Touch state = touch(cell, std::string(labels[i]) + "##segment");
    if (state.clicked) chosen = i;
    if (i == before) fill(cell, colour::hovered, rounding - 1);
    text(cell, labels[i], i == before || state.hovered ? colour::text : colour::dim, Font::small, Align::centre);
  }
  return chosen != before;
}

bool toggle(const Rect& rect, const std::string& label, bool& on) {
  const Touch state = touch(rect, label);
  if (state.clicked) on = !on;
  Rect row = rect;
  const Rect track = Rect::around(row.cut_right(28).centre(), {28, 16});
  fill(track, on ? colour::accent : colour::hovered, 8);
  disc({on ? track.max.x - 8 : track.min.x + 8, track.centre().y}, 5.5F, on ? colour::stage : colour::dim);
  text(row, label, on || state.hovered ? colour::text : colour::dim);
  return state.clicked;
}

std::optional<float> slider(const Rect& rect, const std::string& label, const std::string& value, float share) {
  Rect caption = rect;
  const Rect slot = caption.cut_bottom(20);
  text(caption, label);
  text(caption, value, colour::dim, Font::small, Align::right);
  const Touch state = touch(slot, label);
  const Rect track = slot.inset(7, 8);
  progress_bar(track, share);
  disc({track.min.x + share * track.width(), track.centre().y}, state.hovered || state.held ? 7 : 6, colour::text);
  if (!state.held) return std::nullopt;
  return std::clamp((ImGui::GetMousePos().x - track.min.x) / track.width(), 0.0F, 1.0F);
}

bool text_field(const Rect& rect, const char* id, std::string& value, const char* hint, bool take_keyboard) {
  std::array<char, 4096> buffer{};
  Fonts::meet(value);
  value.copy(buffer.data(), buffer.size() - 1);
  ImGui::SetCursorScreenPos(rect.min);
  ImGui::SetNextItemWidth(rect.width());
  if (take_keyboard) {
    ImGui::SetWindowFocus();  // Dear ImGui 1.90.1 gives the keyboard only within the window that has the focus.
    ImGui::SetKeyboardFocusHere();
  }
  const bool changed =
      ImGui::InputTextWithHint(id, hint, buffer.data(), buffer.size(), ImGuiInputTextFlags_AutoSelectAll);
  if (changed) value = buffer.data();
  outline(rect, ImGui::IsItemActive() ? colour::accent : colour::line, rounding);
  return ImGui::IsItemActive();
}

Touch list_row(const Rect& rect, const std::string& id, bool chosen) {
  const Touch state = touch(rect, id);
  if (chosen || state.hovered) fill(rect, colour::faded(colour::raised, chosen ? 1 : 0.6F), rounding);
  return state;
}

void progress_bar(const Rect& rect, float share, ImU32 colour) {
  fill(rect, colour::hovered, rect.height() / 2);
  const float done = std::clamp(share, 0.0F, 1.0F) * rect.width();
  if (done >= 1) fill(Rect::at(rect.min, {done, rect.height()}), colour, rect.height() / 2);
}

Rect heading(Rect& space, std::string_view title) {
  const Rect row = space.cut_top(28);
  text(row, title, colour::dim, Font::small);
  return row;
}

Rect next_row(Rect& space, float height) {
  const Rect row = space.cut_top(height);
  space.cut_top(gap);
  return row;
}

ScrollArea::ScrollArea(const Rect& rect, const char* id) : bounds_(rect) {
  ImGui::SetCursorScreenPos(rect.min);
  ImGui::BeginChild(id, {std::max(rect.width(), 1.0F), std::max(rect.height(), 1.0F)});
  space = Rect::at(ImGui::GetCursorScreenPos(), {ImGui::GetContentRegionAvail().x, rect.height()});
  if (ImGui::GetScrollMaxY() > 0) space.cut_right(gap);
}

void ScrollArea::reveal(const Rect& row) const {
  ImGui::SetScrollY(ImGui::GetScrollY() + std::min(row.min.y - bounds_.min.y, 0.0F) +
                    std::max(row.max.y - bounds_.max.y, 0.0F));
}

ScrollArea::~ScrollArea() {
  ImGui::SetCursorScreenPos(space.min);
  ImGui::Dummy({0, 0});
  ImGui::EndChild();
}

bool is_visible(const Rect& rect) { return ImGui::IsRectVisible(rect.min, rect.max); }

}  // namespace saccade::gui
