#include "media/recording/overlay.hpp"

#include <cairo-ft.h>
#include <fontconfig/fontconfig.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <new>

#include "core/colour.hpp"
#include "media/depth/tone_map.hpp"
#include "media/fontconfig.hpp"
#include "media/recording/ink.hpp"

namespace saccade {

// Inverts the conversion that the tracker and the window apply, so that a colour looks the same everywhere.
std::array<double, 3> yuv_of(Rgb plain, ColourMatrix matrix, ColourRange range, const ColourTags& tags) {
  const Rgb colour = as_signal(plain, tags);
  const YuvDecoder decoder = yuv_decoder(matrix, range);
  const double unit = 1 << YuvDecoder::fraction_bits;
  const double blue_share = static_cast<double>(decoder.green_u) / decoder.blue_u;
  const double red_share = static_cast<double>(decoder.green_v) / decoder.red_v;
  const double luma = (colour.green + blue_share * colour.blue + red_share * colour.red) / (1 + blue_share + red_share);
  return {decoder.black + luma * unit / decoder.luma_gain, 128 + (colour.blue - luma) * unit / decoder.blue_u,
          128 + (colour.red - luma) * unit / decoder.red_v};
}

double usual_line(const YuvPicture& picture, double pixel_aspect) {
  return std::max(2.0, std::min<double>(picture.width() * pixel_aspect, picture.height()) / 280);
}

Font font_for(const std::string& text) {
  start_fontconfig();
  const std::unique_ptr<FcCharSet, void (*)(FcCharSet*)> letters(FcCharSetCreate(), FcCharSetDestroy);
  for (std::size_t at = 0; at < text.size();) {
    FcChar32 letter = 0;
    at += std::max(1, FcUtf8ToUcs4(reinterpret_cast<const FcChar8*>(&text[at]), &letter, text.size() - at));
    FcCharSetAddChar(letters.get(), letter);
  }
  const std::unique_ptr<FcPattern, void (*)(FcPattern*)> pattern(
      FcNameParse(reinterpret_cast<const FcChar8*>("Inter,sans-serif:semibold")), FcPatternDestroy);
  FcPatternAddCharSet(pattern.get(), FC_CHARSET, letters.get());
  return {cairo_ft_font_face_create_for_pattern(pattern.get()), cairo_font_face_destroy};
}

Overlay::Overlay(const YuvPicture& shape, ColourTags tags)
    : shape_{shape.width(), shape.height(), PixelFormat::i420, {}, Memory::host, shape.matrix, shape.range},
      tags_(std::move(tags)),
      sheet_(cairo_image_surface_create(CAIRO_FORMAT_ARGB32, shape_.width, shape_.height), cairo_surface_destroy),
      pen_(cairo_create(sheet_.get()), cairo_destroy),
      left_(shape_.width),
      top_(shape_.height) {
  if (cairo_status(pen()) != CAIRO_STATUS_SUCCESS) throw std::bad_alloc();
  // A system set up for sub-pixel text would weigh Y, U and V differently.
  const std::unique_ptr<cairo_font_options_t, void (*)(cairo_font_options_t*)> text(cairo_font_options_create(),
                                                                                    cairo_font_options_destroy);
  cairo_font_options_set_antialias(text.get(), CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options(pen(), text.get());
}

void Overlay::set_colour(Rgb colour, double opacity) {
  const auto [y, u, v] = yuv_of(colour, shape_.matrix, shape_.range, tags_);
  cairo_set_source_rgba(pen(), y / 255, u / 255, v / 255, opacity);
}

void Overlay::stroke(double width) {
  note_path(width);
  cairo_set_line_width(pen(), width);
  cairo_stroke_preserve(pen());
}

void Overlay::fill() {
  note_path(0);
  cairo_fill_preserve(pen());
}

void Overlay::note_path(double reach) {
  double x0 = 0, y0 = 0, x1 = 0, y1 = 0;
  // In pixels, since the pen may be turned.
  double reach_x = reach, reach_y = reach;
  cairo_user_to_device_distance(pen(), &reach_x, &reach_y);
  cairo_save(pen());
  cairo_identity_matrix(pen());
  cairo_path_extents(pen(), &x0, &y0, &x1, &y1);
  cairo_restore(pen());
  x0 -= reach_x, y0 -= reach_y, x1 += reach_x, y1 += reach_y;
  const auto even = [](double value, int side) { return static_cast<int>(std::clamp<double>(value, 0, side)) & ~1; };
  left_ = std::min(left_, even(x0, shape_.width));
  top_ = std::min(top_, even(y0, shape_.height));
  right_ = std::max(right_, even(x1 + 2, shape_.width));
  bottom_ = std::max(bottom_, even(y1 + 2, shape_.height));
}

void Overlay::press_onto(const YuvPicture& picture) {
  if (right_ <= left_ || bottom_ <= top_) return;
  cairo_surface_flush(sheet_.get());
  const cv::Mat4b sheet(shape_.height, shape_.width,
                        reinterpret_cast<cv::Vec4b*>(cairo_image_surface_get_data(sheet_.get())),
                        cairo_image_surface_get_stride(sheet_.get()));
  cv::Mat4b ink = sheet({top_, bottom_}, {left_, right_});
  press_ink(ink, {left_, top_}, picture);
  ink = cv::Vec4b();
  cairo_surface_mark_dirty(sheet_.get());
  left_ = shape_.width;
  top_ = shape_.height;
  right_ = bottom_ = 0;
}

}  // namespace saccade
