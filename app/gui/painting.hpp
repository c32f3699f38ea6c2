#pragma once

#include <span>
#include <string>
#include <string_view>

#include "gui/fonts.hpp"
#include "gui/geometry.hpp"
#include "gui/theme.hpp"

// Shapes, icons and text, drawn into the current Dear ImGui window.
namespace saccade::gui {

void fill(const Rect& rect, ImU32 colour, float rounding = 0);
void outline(const Rect& rect, ImU32 colour, float rounding = 0, float thickness = 1);
void stroke(Point from, Point to, ImU32 colour, float thickness = 1);
void polyline(std::span<const Point> points, ImU32 colour, float thickness);
void closed_line(const Outline& corners, ImU32 colour, float thickness);
void ring(Point centre, float radius, ImU32 colour, float thickness);
void disc(Point centre, float radius, ImU32 colour);
void diamond(Point centre, float radius, ImU32 colour);

/// Limits drawing to a rectangle while it exists.
class DrawingLimit {
 public:
  explicit DrawingLimit(const Rect& rect) { ImGui::PushClipRect(rect.min, rect.max, true); }
  ~DrawingLimit() { ImGui::PopClipRect(); }
  DrawingLimit(const DrawingLimit&) = delete;
  DrawingLimit& operator=(const DrawingLimit&) = delete;
};

enum class Align : std::uint8_t { left, centre, right };

[[nodiscard]] float text_width(std::string_view text, Font font = Font::body);

/// One line, centred vertically, and cut short with an ellipsis if it is too long.
void text(const Rect& rect, std::string_view line, ImU32 colour = colour::text, Font font = Font::body,
          Align align = Align::left);

[[nodiscard]] float paragraph_height(std::string_view words, float width, Font font = Font::small);

/// Wraps the text, and cuts its height off the top of `space`.
void paragraph(Rect& space, std::string_view words, ImU32 colour = colour::dim, Font font = Font::small);

enum class Icon : std::uint8_t {
  none,
  play,
  pause,
  step_back,
  step_forward,
  to_start,
  to_end,
  loop,
  undo,
  redo,
  record,
  stop,
  close,
  home,
  folder,
  film,
  camera,
  target,
  box,
  quad,
  marker,
  eye,
  shut_eye,
  search
};

[[nodiscard]] constexpr Icon icon_of(TargetKind kind) {
  return std::array{Icon::box, Icon::quad, Icon::marker}.at(static_cast<std::size_t>(kind));
}

/// About 16 points wide at a scale of 1.
void draw_icon(Icon icon, Point centre, ImU32 colour, float scale = 1);

/// "1:02.50", with hours if there are any.
[[nodiscard]] std::string clock_text(double seconds, int decimals = 2);

}  // namespace saccade::gui
