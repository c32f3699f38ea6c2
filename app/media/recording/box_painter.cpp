#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "io/text.hpp"
#include "media/recording/overlay.hpp"
#include "media/recording/painter.hpp"

namespace saccade {
namespace {

constexpr Rgb black{0, 0, 0};
constexpr Rgb white{255, 255, 255};

std::string caption(const std::string& label, const Observation& track) {
  if (track.state == TrackState::lost) return label + "  lost";
  return fmt::format("{}  {:.0f}%{}", label, 100 * track.confidence, track.state == TrackState::uncertain ? "?" : "");
}

bool is_dark(Rgb colour) { return 2 * colour.red + 5 * colour.green + colour.blue < 8 * 110; }

void trace_corners(cairo_t* pen, const Box& box) {
  for (const auto& [x, width] : {std::pair(box.x, box.width), {box.x + box.width, -box.width}}) {
    for (const auto& [y, height] : {std::pair(box.y, box.height), {box.y + box.height, -box.height}}) {
      cairo_move_to(pen, x + lost_corner_share * width, y);
      cairo_line_to(pen, x, y);
      cairo_line_to(pen, x, y + lost_corner_share * height);
    }
  }
}

/// Draws in square pixels as high as the picture's, so that lines and letters keep their shape when shown.
class BoxPainter final : public Painter {
 public:
  explicit BoxPainter(const SourceInfo& source) : pixel_aspect_(source.pixel_aspect), tags_(source.colour_tags) {}

  void paint(const YuvPicture& canvas, const Observation& stored, const Effect& /*effect*/,
             std::span<const cv::Point2d> trail) override {
    if (!overlay_) start(canvas);
    Box shown = stored.box();
    shown.x *= pixel_aspect_;
    shown.width *= pixel_aspect_;
    const Observation track{stored.id, shown, stored.confidence, stored.state};
    draw_trail(trail, target_colour(track.id));
    draw_box(track);
    draw_caption(printable(label_of(stored)), track);
    overlay_->press_onto(canvas);
  }

 private:
  void start(const YuvPicture& shape) {
    overlay_.emplace(shape, tags_);
    width_ = shape.width() * pixel_aspect_;
    height_ = shape.height();
    const double side = std::min(width_, height_);
    line_ = std::max(2.0, side / 280);
    text_ = std::max(11.0, side / 42);
    cairo_scale(overlay_->pen(), 1 / pixel_aspect_, 1);
    cairo_set_font_size(overlay_->pen(), text_);
    cairo_set_line_join(overlay_->pen(), CAIRO_LINE_JOIN_ROUND);
  }

  const Font& font_of(const std::string& label) {
    if (const auto known = fonts_.find(label); known != fonts_.end()) return known->second;
    if (std::ssize(fonts_) == max_targets) fonts_.clear();
    return fonts_.emplace(label, font_for(label + "0123456789%? lost")).first->second;
  }

  /// In a few pieces, the older the fainter.
  void draw_trail(std::span<const cv::Point2d> trail, Rgb colour) {
    if (trail.size() < 2) return;
    constexpr std::size_t pieces = 5;
    const std::size_t last = trail.size() - 1;
    for (std::size_t piece = 0; piece < pieces; ++piece) {
      cairo_new_path(overlay_->pen());
      for (std::size_t i = last * piece / pieces; i <= last * (piece + 1) / pieces; ++i) {
        cairo_line_to(overlay_->pen(), trail[i].x * pixel_aspect_, trail[i].y);
      }
      overlay_->set_colour(colour, static_cast<double>(piece + 1) / pieces);
      overlay_->stroke(line_);
    }
  }

  void draw_box(const Observation& track) {
    cairo_t* pen = overlay_->pen();
    const bool lost = track.state == TrackState::lost;
    const std::array dashes{3 * line_, 3 * line_};
    cairo_set_dash(pen, dashes.data(), track.state == TrackState::uncertain ? dashes.size() : 0, 0);
    cairo_new_path(pen);
    if (lost) {
      trace_corners(pen, track.box());
    } else {
      cairo_rectangle(pen, track.box().x, track.box().y, track.box().width, track.box().height);
    }
    overlay_->set_colour(black, 0.35);
    overlay_->stroke(1.6 * line_);
    overlay_->set_colour(target_colour(track.id), lost ? 0.75 : 1);
    overlay_->stroke(line_);
    cairo_set_dash(pen, nullptr, 0, 0);
  }

  /// On a tab above the box, moved into the picture where it would stick out.
  void draw_caption(const std::string& label, const Observation& track) {
    cairo_t* pen = overlay_->pen();
    const std::string text = caption(label, track);
    cairo_set_font_face(pen, font_of(label).get());
    cairo_text_extents_t extents{};
    cairo_text_extents(pen, text.c_str(), &extents);
    const double padding = 0.4 * text_;
    const double width = extents.x_advance + 2 * padding;
    const double height = 1.45 * text_;
    const double x = std::max(0.0, std::min(track.box().x - line_ / 2, width_ - width));
    const double y = std::max(0.0, std::min(track.box().y - height, height_ - height));
    const Rgb tab = track.state == TrackState::lost ? Rgb{48, 48, 48} : target_colour(track.id);

    cairo_save(pen);
    cairo_new_path(pen);
    cairo_rectangle(pen, x, y, width, height);
    overlay_->set_colour(tab, 0.92);
    overlay_->fill();
    cairo_clip(pen);
    overlay_->set_colour(is_dark(tab) ? white : black, 1);
    cairo_move_to(pen, x + padding, y + 1.08 * text_);
    cairo_show_text(pen, text.c_str());
    cairo_restore(pen);
  }

  double pixel_aspect_;
  ColourTags tags_;
  double width_ = 0;
  double height_ = 0;
  double line_ = 0;
  double text_ = 0;
  std::map<std::string, Font> fonts_;
  std::optional<Overlay> overlay_;
};

}  // namespace

std::unique_ptr<Painter> make_box_painter(const SourceInfo& source) { return std::make_unique<BoxPainter>(source); }

}  // namespace saccade
