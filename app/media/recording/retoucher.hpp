#pragma once

#include <saccade/primitives.hpp>
#include <span>

#include "media/recording/matte.hpp"
#include "media/source.hpp"
#include "media/yuv_picture.hpp"

namespace saccade {

/// Blurs, pixelates, fills or dims parts of a picture in place: the effects that have a shape.
class Retoucher {
 public:
  explicit Retoucher(ColourTags tags) : tags_(std::move(tags)) {}

  void inside(const YuvPicture& canvas, const Effect& effect, const Matte& matte);
  void outside(const YuvPicture& canvas, const Effect& effect, std::span<const Matte> spared);

  /// The value of each plane's samples for a colour.
  [[nodiscard]] std::array<double, 3> samples_of(Rgb colour, const YuvPicture& canvas) const;

 private:
  /// `span` is the length, in pixels of the picture, against which a strength counts.
  void change(const YuvPicture& canvas, const cv::Rect& area, const Effect& effect, int span);
  void blur(const cv::Mat& area, int radius);
  void box_filter(const cv::Mat& from, int radius, const cv::Mat& to);

  ColourTags tags_;
  Primitives primitives_{1};
  std::vector<std::uint8_t> scratch_;
};

}  // namespace saccade
