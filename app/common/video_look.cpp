#include "common/video_look.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace saccade {

bool VideoLook::any_effect(bool (*is_so)(const Effect&)) const {
  return is_so(effect) || std::ranges::any_of(own, [&](const auto& entry) { return is_so(entry.second); });
}

bool VideoLook::needs_angles() const {
  return any_effect([](const Effect& one) { return one.with_angle; });
}

Effect usual_effect(RecordStyle style) {
  if (style == RecordStyle::spotlight) return {style, Shape::ellipse, 0.2F, 0.2F, 0.7F};
  if (style == RecordStyle::cutout) return {style, Shape::mask, 0, 0.01F, 1, {0, 255, 0}};
  if (style == RecordStyle::pin) return {style, Shape::box, 0, 0, 1};
  return {style};
}

VideoLook restyled(VideoLook look, RecordStyle style) {
  if (style == look.effect.style) return look;
  look.invert &= entry_of(style).kind == look.kind();
  if (look.kind() == StyleKind::cover && entry_of(style).kind == StyleKind::cover) {
    look.effect.style = style;
  } else {
    look.effect = usual_effect(style);
  }
  return look;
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
