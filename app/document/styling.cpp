#include "document/styling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace saccade {

TargetId Framing::target_at(double time_s) const {
  const auto next = std::ranges::upper_bound(handovers, time_s, {}, &Handover::time_s);
  return next == handovers.begin() ? target : std::prev(next)->target;
}

void Framing::hand_over(TargetId id, double time_s) {
  handovers.erase(std::ranges::lower_bound(handovers, time_s, {}, &Handover::time_s), handovers.end());
  if (target_at(time_s) != id) handovers.push_back({time_s, id});
}

bool Styling::any_effect(bool (*is_so)(const Effect&)) const {
  return is_so(effect) || std::ranges::any_of(own, [&](const auto& entry) { return is_so(entry.second); });
}

Effect usual_effect(RecordStyle style) {
  if (style == RecordStyle::spotlight) return {style, Shape::ellipse, 0.2F, 0.2F, 0.7F};
  if (style == RecordStyle::cutout) return {style, Shape::mask, 0, 0, 1, {0, 255, 0}};
  if (style == RecordStyle::pin) return {style, Shape::box, 0, 0, 1};
  return {style};
}

Styling restyled(Styling styling, RecordStyle style) {
  if (style == styling.effect.style) return styling;
  styling.framing.handovers.clear();
  styling.invert &= entry_of(style).kind == styling.kind();
  if (styling.kind() == StyleKind::cover && entry_of(style).kind == StyleKind::cover) {
    styling.effect.style = style;
  } else {
    styling.effect.label = std::exchange(styling.effect, usual_effect(style)).label;
  }
  return styling;
}

Styling covers_of(Styling styling) {
  const Effect clean = usual_effect(RecordStyle::clean);
  if (!is_cover(styling.effect)) styling = {clean, false, {}, std::move(styling.own)};
  styling.effect.label.clear();
  for (auto& [id, effect] : styling.own) {
    if (!is_cover(effect)) effect = clean;
    effect.label.clear();
  }
  return styling;
}

std::optional<Rgb> colour_from(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  unsigned value = 0;
  const char* end = text.data() + text.size();
  if (text.size() != 6 || std::from_chars(text.data(), end, value, 16).ptr != end) return std::nullopt;
  return Rgb{static_cast<std::uint8_t>(value >> 16), static_cast<std::uint8_t>(value >> 8),
             static_cast<std::uint8_t>(value)};
}

std::string colour_text(Rgb colour) { return fmt::format("{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue); }

}  // namespace saccade
