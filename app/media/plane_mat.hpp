#pragma once

#include <opencv2/core.hpp>

#include "core/image_layout.hpp"
#include "media/frame.hpp"

namespace saccade {

/// OpenCV's view of one plane of an image on the host.
[[nodiscard]] inline cv::Mat plane_mat(const Image& image, int plane) {
  const bool interleaved_chroma = image.format == PixelFormat::nv12 && plane == 1;
  const int channels = image.format == PixelFormat::bgr ? 3 : (interleaved_chroma ? 2 : 1);
  const auto [row_bytes, rows] = plane_size(image, plane);
  return {rows, row_bytes / channels, CV_8UC(channels), writable(image, plane),
          static_cast<std::size_t>(image.planes[plane].pitch)};
}

}  // namespace saccade
