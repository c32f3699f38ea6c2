#include "media/yuv_picture.hpp"

namespace saccade {

YuvPicture YuvPicture::make(cv::Size size, bool deep, ColourMatrix matrix, ColourRange range, const FramePool& pool) {
  constexpr int vector_pixels = 64;
  const cv::Size half((size.width + 1) / 2, (size.height + 1) / 2);
  const std::size_t pitch = cv::alignSize(size.width, 2 * vector_pixels) * (deep ? 2 : 1);
  const std::shared_ptr<std::uint8_t> bytes = pool.buffer(pitch * (size.height + half.height + 1));
  std::uint8_t* chroma = bytes.get() + pitch * size.height;
  const int type = deep ? CV_16UC1 : CV_8UC1;
  return {{cv::Mat(size, type, bytes.get(), pitch), cv::Mat(half, type, chroma, pitch / 2),
           cv::Mat(half, type, chroma + pitch / 2 * half.height, pitch / 2)},
          matrix,
          range,
          bytes};
}

}  // namespace saccade
