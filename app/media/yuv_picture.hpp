#pragma once

#include <opencv2/core.hpp>

#include "media/frame.hpp"

namespace saccade {

/// A 4:2:0 picture on the host. Unlike an Image, it may have 10 bits a sample. Copies share the pixels.
struct YuvPicture {
  std::array<cv::Mat, 3> planes;  ///< CV_8UC1, or CV_16UC1 with 10 bits.
  ColourMatrix matrix = ColourMatrix::bt601;
  ColourRange range = ColourRange::limited;
  std::shared_ptr<const void> pixels;
  cv::Mat alpha{};  ///< As the first plane, or empty if all is opaque. It owns its samples.

  [[nodiscard]] int width() const { return planes[0].cols; }
  [[nodiscard]] int height() const { return planes[0].rows; }
  [[nodiscard]] bool is_deep() const { return planes[0].depth() == CV_16U; }

  /// A new picture with these colours and this depth, and with the padding that libav's conversions need.
  [[nodiscard]] YuvPicture blank(cv::Size size, const FramePool& pool) const {
    return make(size, is_deep(), matrix, range, pool);
  }
  [[nodiscard]] static YuvPicture make(cv::Size size, bool deep, ColourMatrix matrix, ColourRange range,
                                       const FramePool& pool);
};

}  // namespace saccade
