#pragma once

#include <imgui.h>

#include "core/observation.hpp"
#include "document/colours.hpp"

namespace saccade::gui {

namespace colour {
inline constexpr ImU32 stage = IM_COL32(10, 12, 17, 255);
inline constexpr ImU32 panel = IM_COL32(21, 24, 32, 255);
inline constexpr ImU32 well = IM_COL32(14, 16, 23, 255);
inline constexpr ImU32 raised = IM_COL32(36, 41, 54, 255);
inline constexpr ImU32 hovered = IM_COL32(50, 57, 74, 255);
inline constexpr ImU32 line = IM_COL32(40, 45, 59, 255);
inline constexpr ImU32 shade = IM_COL32(10, 12, 17, 215);
inline constexpr ImU32 text = IM_COL32(232, 235, 242, 255);
inline constexpr ImU32 dim = IM_COL32(152, 160, 178, 255);
inline constexpr ImU32 faint = IM_COL32(112, 121, 141, 255);
inline constexpr ImU32 accent = IM_COL32(138, 164, 255, 255);
inline constexpr ImU32 accent_hovered = IM_COL32(168, 188, 255, 255);

// Blue, yellow and vermilion differ in lightness as well as in hue. States also differ in shape wherever they show.
inline constexpr ImU32 good = IM_COL32(86, 180, 233, 255);
inline constexpr ImU32 warning = IM_COL32(240, 228, 66, 255);
inline constexpr ImU32 bad = IM_COL32(238, 104, 44, 255);

[[nodiscard]] constexpr ImU32 faded(ImU32 colour, float opacity) {
  return (colour & ~IM_COL32_A_MASK) | static_cast<ImU32>(255 * opacity) << IM_COL32_A_SHIFT;
}

[[nodiscard]] constexpr ImU32 of(TrackState state) {
  return state == TrackState::tracking ? good : (state == TrackState::uncertain ? warning : bad);
}

[[nodiscard]] constexpr ImU32 of_target(TargetId id) {
  const Rgb rgb = target_colour(id);
  return IM_COL32(rgb.red, rgb.green, rgb.blue, 255);
}
}  // namespace colour

/// Sets the style of the current Dear ImGui context.
void apply_theme();

}  // namespace saccade::gui
