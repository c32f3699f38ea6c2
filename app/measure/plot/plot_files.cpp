#include <cairo.h>
#include <fmt/format.h>

#include <numbers>
#include <saccade/errors.hpp>

#include "document/styling.hpp"
#include "io/markup.hpp"
#include "measure/plot/plot.hpp"
#include "media/recording/overlay.hpp"

namespace saccade::measure {
namespace {

/// From the middle of a line of text to its baseline.
constexpr double text_drop = 0.35 * Plot::text_size;

void set_ink(cairo_t* pen, Rgb colour) {
  cairo_set_source_rgb(pen, colour.red / 255.0, colour.green / 255.0, colour.blue / 255.0);
}

void draw_plot(cairo_t* pen, const Plot& plot) {
  set_ink(pen, {255, 255, 255});
  cairo_paint(pen);
  cairo_set_line_join(pen, CAIRO_LINE_JOIN_ROUND);
  for (const auto& [points, colour, width] : plot.lines) {
    for (const auto& [x, y] : points) cairo_line_to(pen, x, y);
    set_ink(pen, colour);
    cairo_set_line_width(pen, width);
    cairo_stroke(pen);
  }
  for (const auto& [at, colour, radius] : plot.dots) {
    cairo_arc(pen, at.x, at.y, radius, 0, 2 * std::numbers::pi);
    set_ink(pen, colour);
    cairo_fill(pen);
  }
  set_ink(pen, plot.view.ink);
  cairo_set_font_size(pen, Plot::text_size);
  for (const auto& [at, along, text] : plot.labels) {
    cairo_set_font_face(pen, font_for(text).get());
    cairo_text_extents_t extents{};
    cairo_text_extents(pen, text.c_str(), &extents);
    cairo_move_to(pen, at.x - along * extents.x_advance, at.y + text_drop);
    cairo_show_text(pen, text.c_str());
  }
}

}  // namespace

std::string svg_of(const Plot& plot, bool is_file) {
  XmlWriter svg;
  const auto describe = [&](std::initializer_list<std::pair<const char*, std::string>> attributes) {
    for (const auto& [name, value] : attributes) svg.attribute(name, value);
  };
  const auto amount = [](double value) { return fmt::format("{:.6g}", std::round(value * 100) / 100); };
  const auto paint = [](Rgb colour) { return "#" + colour_text(colour); };
  svg.element("svg", [&] {
    const std::string width = amount(plot.view.size.x), height = amount(plot.view.size.y);
    if (is_file) svg.attribute("xmlns", "http://www.w3.org/2000/svg");
    describe({{"width", width},
              {"height", height},
              {"viewBox", fmt::format("0 0 {} {}", width, height)},
              {"font-family", "Inter, sans-serif"},
              {"font-size", amount(Plot::text_size)},
              {"fill", paint(plot.view.ink)},
              {"stroke-linejoin", "round"}});
    if (is_file) svg.element("rect", [&] { describe({{"width", width}, {"height", height}, {"fill", "white"}}); });
    for (const Plot::Line& line : plot.lines) {
      std::string points;
      for (const auto& [x, y] : line.points) points += fmt::format("{:.2f},{:.2f} ", x, y);
      svg.element("polyline", [&] {
        describe({{"fill", "none"},
                  {"stroke", paint(line.colour)},
                  {"stroke-width", amount(line.width)},
                  {"points", points}});
      });
    }
    for (const Plot::Dot& dot : plot.dots) {
      svg.element("circle", [&] {
        describe({{"cx", amount(dot.at.x)},
                  {"cy", amount(dot.at.y)},
                  {"r", amount(dot.radius)},
                  {"fill", paint(dot.colour)}});
      });
    }
    for (const Plot::Label& label : plot.labels) {
      constexpr std::array anchors{"start", "middle", "end"};
      svg.element("text", [&] {
        describe({{"x", amount(label.at.x)},
                  {"y", amount(label.at.y + text_drop)},
                  {"text-anchor", anchors.at(static_cast<std::size_t>(2 * label.along))}});
        svg.text(label.text);
      });
    }
  });
  const std::string document = svg.finish();
  return is_file ? document : document.substr(document.find("<svg"));
}

std::string png_of(const Plot& plot) {
  constexpr int scale = 2;
  const Spot size = plot.view.size * scale;
  const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> sheet(
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(size.x), static_cast<int>(size.y)),
      cairo_surface_destroy);
  const std::unique_ptr<cairo_t, void (*)(cairo_t*)> pen(cairo_create(sheet.get()), cairo_destroy);
  cairo_scale(pen.get(), scale, scale);
  draw_plot(pen.get(), plot);
  std::string bytes;
  const auto append = [](void* to, const unsigned char* data, unsigned count) {
    static_cast<std::string*>(to)->append(reinterpret_cast<const char*>(data), count);
    return CAIRO_STATUS_SUCCESS;
  };
  cairo_status_t status = cairo_status(pen.get());
  if (status == CAIRO_STATUS_SUCCESS) status = cairo_surface_write_to_png_stream(sheet.get(), append, &bytes);
  if (status != CAIRO_STATUS_SUCCESS)
    throw Error(fmt::format("cannot draw the plot: {}", cairo_status_to_string(status)));
  return bytes;
}

}  // namespace saccade::measure
