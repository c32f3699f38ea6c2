#include <fmt/format.h>
#include <png.h>

#include <numbers>
#include <opencv2/imgproc.hpp>
#include <saccade/errors.hpp>

#include "document/cover.hpp"
#include "media/recording/overlay.hpp"
#include "media/recording/painter.hpp"

namespace saccade {
namespace {

cv::Mat4b read_rgba(const std::string& file) {
  constexpr unsigned max_side = 4096;
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, void (*)(png_image*)> opened(&image, png_image_free);
  const auto refuse = [&](std::string_view cause) { throw InputError(fmt::format("cannot pin {}: {}", file, cause)); };
  if (png_image_begin_read_from_file(&image, file.c_str()) == 0) refuse(image.message);
  if (std::max(image.width, image.height) > max_side) refuse(fmt::format("the limit is {0}x{0}", max_side));
  image.format = PNG_FORMAT_RGBA;
  cv::Mat4b pixels(static_cast<int>(image.height), static_cast<int>(image.width));
  if (png_image_finish_read(&image, nullptr, pixels.data, 0, nullptr) == 0) refuse(image.message);
  return pixels;
}

class PinPainter final : public Painter {
 public:
  PinPainter(const Styling& styling, const SourceInfo& source)
      : pixel_aspect_(source.pixel_aspect), tags_(source.colour_tags) {
    load(styling.effect);
    for (const auto& [id, effect] : styling.own) load(effect);
  }

  /// The image keeps its shape, and is just large enough to cover the box and its margin.
  void paint(const YuvPicture& canvas, const Observation& track, const Effect& effect,
             std::span<const cv::Point2d> /*trail*/) override {
    if (track.state == TrackState::lost || effect.image.empty()) return;
    if (!overlay_) start(canvas);
    const std::vector<cv::Mat4b>& sizes = images_.at(effect.image);
    const Box box = with_margin(track.box(), effect.margin);
    const cv::Size2d whole = sizes.front().size();
    const cv::Size2d size = whole * std::max(box.width * pixel_aspect_ / whole.width, box.height / whole.height);
    if (std::min(size.width, size.height) < 1) return;
    std::size_t level = 0;
    while (level + 1 < sizes.size() && sizes[level + 1].cols >= size.width) ++level;
    const cv::Mat4b& ink = sizes[level];
    const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface(
        cairo_image_surface_create_for_data(ink.data, CAIRO_FORMAT_ARGB32, ink.cols, ink.rows,
                                            static_cast<int>(ink.step)),
        cairo_surface_destroy);

    cairo_t* pen = overlay_->pen();
    cairo_save(pen);
    cairo_translate(pen, box.x + box.width / 2, box.y + box.height / 2);
    cairo_scale(pen, 1 / pixel_aspect_, 1);
    if (effect.with_angle) cairo_rotate(pen, track.angle() * std::numbers::pi / 180);
    cairo_scale(pen, size.width / ink.cols, size.height / ink.rows);
    cairo_set_source_surface(pen, surface.get(), -ink.cols / 2.0, -ink.rows / 2.0);
    cairo_pattern_set_filter(cairo_get_source(pen), CAIRO_FILTER_BILINEAR);
    cairo_pattern_set_extend(cairo_get_source(pen), CAIRO_EXTEND_PAD);
    cairo_new_path(pen);
    cairo_rectangle(pen, -ink.cols / 2.0, -ink.rows / 2.0, ink.cols, ink.rows);
    overlay_->fill_faintly(effect.strength);
    cairo_restore(pen);
    overlay_->press_onto(canvas);
  }

 private:
  void load(const Effect& effect) {
    if (effect.style != RecordStyle::pin || effect.image.empty() || images_.contains(effect.image)) return;
    images_[effect.image] = {read_rgba(effect.image)};
  }

  /// Turns each image into the overlay's ink, and halves it again and again, so that shrinking never skips pixels.
  void start(const YuvPicture& shape) {
    overlay_.emplace(shape, tags_);
    for (auto& [file, sizes] : images_) {
      for (cv::Vec4b& pixel : sizes.front()) {
        const auto [y, u, v] = yuv_of({pixel[0], pixel[1], pixel[2]}, shape.matrix, shape.range, tags_);
        pixel = cv::Vec4d(v, u, y, 255) * (pixel[3] / 255.0);
      }
      while (std::min(sizes.back().cols, sizes.back().rows) >= 8) {
        cv::Mat4b half;
        cv::resize(sizes.back(), half, sizes.back().size() / 2, 0, 0, cv::INTER_AREA);
        sizes.push_back(half);
      }
    }
  }

  double pixel_aspect_;
  ColourTags tags_;
  std::map<std::string, std::vector<cv::Mat4b>> images_;
  std::optional<Overlay> overlay_;
};

}  // namespace

std::unique_ptr<Painter> make_pin_painter(const Styling& styling, const SourceInfo& source) {
  return std::make_unique<PinPainter>(styling, source);
}

}  // namespace saccade
