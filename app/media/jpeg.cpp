#include "media/jpeg.hpp"

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

#include <opencv2/imgproc.hpp>

#include "media/converter.hpp"
#include "media/plane_mat.hpp"

namespace saccade {

std::string jpeg_of(const Frame& frame, int width, int height, int quality) {
  cv::Mat rgb;
  cv::cvtColor(plane_mat(Converter().convert(frame, {width, height, PixelFormat::bgr}).image, 0), rgb,
               cv::COLOR_BGR2RGB);
  std::string jpeg;
  const auto append = [](void* context, void* bytes, int count) {
    static_cast<std::string*>(context)->append(static_cast<const char*>(bytes), count);
  };
  stbi_write_jpg_to_func(append, &jpeg, rgb.cols, rgb.rows, rgb.channels(), rgb.data, quality);
  return jpeg;
}

}  // namespace saccade
