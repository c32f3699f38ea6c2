#include "eval/thumbnail.hpp"

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

extern "C" {
#include <libavutil/base64.h>
}

#include <opencv2/imgproc.hpp>

#include "media/converter.hpp"
#include "media/plane_mat.hpp"

namespace saccade::eval {

std::string thumbnail_url(const Frame& frame) {
  const Image& image = frame.image;
  constexpr double longest_side = 360;
  constexpr int quality = 70;
  const double scale = std::min(longest_side / std::max(image.width, image.height), 1.0);
  cv::Mat small;
  const Image shape{cvCeil(scale * image.width), cvCeil(scale * image.height), PixelFormat::bgr};
  cv::cvtColor(plane_mat(Converter().convert(frame, shape).image, 0), small, cv::COLOR_BGR2RGB);

  std::vector<std::uint8_t> jpeg;
  const auto append = [](void* context, void* bytes, int count) {
    std::copy_n(static_cast<std::uint8_t*>(bytes), count, std::back_inserter(*static_cast<decltype(jpeg)*>(context)));
  };
  stbi_write_jpg_to_func(append, &jpeg, small.cols, small.rows, small.channels(), small.data, quality);
  std::vector<char> text(AV_BASE64_SIZE(jpeg.size()));
  av_base64_encode(text.data(), static_cast<int>(text.size()), jpeg.data(), static_cast<int>(jpeg.size()));
  return std::string("data:image/jpeg;base64,") + text.data();
}

}  // namespace saccade::eval
