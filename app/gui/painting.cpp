#include "gui/painting.hpp"

#include <fmt/format.h>

#include <vector>

namespace saccade::gui {
namespace {

ImDrawList& canvas() { return *ImGui::GetWindowDrawList(); }

Point measure(std::string_view text, Font font, float wrap_width) {
  if (text.empty()) return {};
  Fonts::meet(text);
  return font_of(font)->CalcTextSizeA(size_of(font), FLT_MAX, wrap_width, text.data(), text.data() + text.size());
}

/// Dear ImGui puts lines on whole points, which at a scale such as 1.25 lie between pixels and would blur them.
void draw_text(std::string_view text, Point corner, ImU32 colour, Font font, float wrap_width = 0) {
  if (text.empty()) return;
  ImVector<ImDrawVert>& vertices = canvas().VtxBuffer;
  const int first = vertices.Size;
  canvas().AddText(font_of(font), size_of(font), corner, colour, text.data(), text.data() + text.size(), wrap_width);
  const float scale = ImGui::GetIO().DisplayFramebufferScale.y;
  // The odd offset keeps a glyph's top and bottom from rounding apart.
  for (int i = first; i < vertices.Size; ++i) vertices[i].pos.y = std::floor(vertices[i].pos.y * scale + 0.43F) / scale;
}

std::string shortened(std::string_view line, float width, Font font) {
  if (line.empty() || text_width(line, font) <= width + 0.5F) return std::string(line);
  const std::string ellipsis = "…";
  const char* end = nullptr;
  font_of(font)->CalcTextSizeA(size_of(font), width - text_width(ellipsis, font), 0, line.data(),
                               line.data() + line.size(), &end);
  return std::string(line.data(), end) + ellipsis;
}

/// Draws in a square from -8 to 8, mirrored if the scale's x is negative.
struct Pen {
  Point centre;
  Point scale;
  ImU32 colour;

  [[nodiscard]] Point at(Point point) const { return centre + point * scale; }
  [[nodiscard]] Pen mirrored() const { return {centre, {-scale.x, scale.y}, colour}; }
  [[nodiscard]] Pen turned() const { return {centre, scale * -1, colour}; }

  void lines(std::vector<Point> points) const {
    for (Point& point : points) point = at(point);
    polyline(points, colour, 1.5F * std::abs(scale.y));
  }
  void triangle(float left, float right, float half_height) const {
    // Dear ImGui smooths the edges of clockwise shapes only.
    const float top = scale.x * scale.y > 0 ? -half_height : half_height;
    canvas().AddTriangleFilled(at({left, top}), at({right, 0}), at({left, -top}), colour);
  }
  void block(Point from, Point to) const { fill(Rect::spanning(at(from), at(to)), colour, scale.y); }
  void frame(Point from, Point to) const {
    outline(Rect::spanning(at(from), at(to)), colour, 2 * scale.y, 1.5F * scale.y);
  }

  void step() const { lines({{-2, -5}, {3, 0}, {-2, 5}}); }
  void skip() const {
    triangle(-5, 3, 5);
    block({3, -5}, {5, 5});
  }
  void turn_back() const {
    lines({{-2.5F, -6}, {-6, -2.5F}, {-2.5F, 1}});
    lines({{-6, -2.5F}, {2, -2.5F}, {4.8F, -1.3F}, {6, 1.5F}, {4.8F, 4.3F}, {2, 5.5F}, {-2, 5.5F}});
  }
  void half_loop() const {
    lines({{-6, 0}, {-6, -2}, {-4, -4}, {6, -4}});
    lines({{3.5F, -6.5F}, {6, -4}, {3.5F, -1.5F}});
  }
  void lid() const { lines({{-8, 0}, {-4.5F, -3.5F}, {0, -5}, {4.5F, -3.5F}, {8, 0}}); }
  void brackets() const {
    lines({{-7, -3}, {-7, -7}, {-3, -7}});
    lines({{3, -7}, {7, -7}, {7, -3}});
  }
};

}  // namespace

void fill(const Rect& rect, ImU32 colour, float rounding) {
  canvas().AddRectFilled(rect.min, rect.max, colour, rounding);
}

void outline(const Rect& rect, ImU32 colour, float rounding, float thickness) {
  canvas().AddRect(rect.min, rect.max, colour, rounding, ImDrawFlags_None, thickness);
}

void stroke(Point from, Point to, ImU32 colour, float thickness) { polyline(std::array{from, to}, colour, thickness); }

void polyline(std::span<const Point> points, ImU32 colour, float thickness) {
  canvas().AddPolyline(points.data(), static_cast<int>(points.size()), colour, ImDrawFlags_None, thickness);
}

void closed_line(const Outline& corners, ImU32 colour, float thickness) {
  canvas().AddPolyline(corners.data(), static_cast<int>(corners.size()), colour, ImDrawFlags_Closed, thickness);
}

void ring(Point centre, float radius, ImU32 colour, float thickness) {
  canvas().AddCircle(centre, radius, colour, 24, thickness);
}

void disc(Point centre, float radius, ImU32 colour) { canvas().AddCircleFilled(centre, radius, colour, 20); }

void diamond(Point centre, float radius, ImU32 colour) { canvas().AddNgonFilled(centre, radius, colour, 4); }

float text_width(std::string_view text, Font font) { return measure(text, font, 0).x; }

void text(const Rect& rect, std::string_view line, ImU32 colour, Font font, Align align) {
  const std::string shown = shortened(line.substr(0, line.find('\n')), rect.width(), font);
  const float slack = rect.width() - text_width(shown, font);
  const Point corner{rect.min.x + slack * 0.5F * static_cast<float>(align), rect.centre().y - size_of(font) / 2};
  draw_text(shown, corner, colour, font);
}

float paragraph_height(std::string_view words, float width, Font font) { return measure(words, font, width).y; }

void paragraph(Rect& space, std::string_view words, ImU32 colour, Font font) {
  const Rect rect = space.cut_top(paragraph_height(words, space.width(), font));
  draw_text(words, rect.min, colour, font, rect.width());
}

void draw_icon(Icon icon, Point centre, ImU32 colour, float scale) {
  const Pen pen{centre, {scale, scale}, colour};
  switch (icon) {
    case Icon::none:
      return;
    case Icon::play:
      return pen.triangle(-4, 7, 6.5F);
    case Icon::pause:
      pen.block({-5, -6}, {-1, 6});
      return pen.block({1, -6}, {5, 6});
    case Icon::step_back:
      return pen.mirrored().step();
    case Icon::step_forward:
      return pen.step();
    case Icon::to_start:
      return pen.mirrored().skip();
    case Icon::to_end:
      return pen.skip();
    case Icon::loop:
      pen.half_loop();
      return pen.turned().half_loop();
    case Icon::undo:
      return pen.turn_back();
    case Icon::redo:
      return pen.mirrored().turn_back();
    case Icon::record:
      return disc(centre, 5 * scale, colour::faded(colour::bad, static_cast<float>(colour >> IM_COL32_A_SHIFT) / 255));
    case Icon::stop:
      return pen.block({-5, -5}, {5, 5});
    case Icon::close:
      pen.lines({{-4, -4}, {4, 4}});
      return pen.lines({{-4, 4}, {4, -4}});
    case Icon::home:
      return pen.lines({{0, 6}, {-6, 6}, {-6, -1}, {0, -6.5F}, {6, -1}, {6, 6}, {0, 6}});
    case Icon::folder:
      return pen.lines({{0, 5.5F}, {-7, 5.5F}, {-7, -5.5F}, {-2, -5.5F}, {0, -3}, {7, -3}, {7, 5.5F}, {0, 5.5F}});
    case Icon::film:
      pen.frame({-7, -6}, {7, 6});
      return pen.triangle(-2, 3, 3);
    case Icon::camera:
      pen.frame({-8, -5}, {3, 5});
      return pen.lines({{3, -1}, {7.5F, -4}, {7.5F, 4}, {3, 1}});
    case Icon::target:
      pen.brackets();
      pen.turned().brackets();
      return disc(centre, 2.8F * scale, colour);
    case Icon::box:
      return pen.frame({-6, -6}, {6, 6});
    case Icon::quad:
      return closed_line({pen.at({-6, -7}), pen.at({6, -3}), pen.at({6, 4}), pen.at({-6, 7})}, colour, 1.5F * scale);
    case Icon::marker:
      ring(centre, 5.5F * scale, colour, 1.5F * scale);
      return disc(centre, 1.8F * scale, colour);
    case Icon::eye:
      pen.lid();
      pen.turned().lid();
      return disc(centre, 2.2F * scale, colour);
    case Icon::shut_eye:
      pen.lid();
      pen.turned().lid();
      return pen.lines({{-6, 6}, {6, -6}});
    case Icon::search:
      ring(pen.at({-1.5F, -1.5F}), 5 * scale, colour, 1.5F * scale);
      return pen.lines({{2, 2}, {6.5F, 6.5F}});
  }
}

std::string clock_text(double seconds, int decimals) {
  const double unit = std::pow(10, decimals);
  const double rounded = std::round(std::max(seconds, 0.0) * unit) / unit;
  const auto minutes = static_cast<std::int64_t>(rounded / 60);
  const std::string rest = fmt::format("{:0{}.{}f}", std::fmod(rounded, 60), decimals > 0 ? decimals + 3 : 2, decimals);
  return minutes < 60 ? fmt::format("{}:{}", minutes, rest)
                      : fmt::format("{}:{:02}:{}", minutes / 60, minutes % 60, rest);
}

}  // namespace saccade::gui
