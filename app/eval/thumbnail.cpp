#include "eval/thumbnail.hpp"

extern "C" {
#include <libavutil/base64.h>
}

#include <algorithm>
#include <cmath>
#include <vector>

#include "media/jpeg.hpp"

namespace saccade::eval {

std::string thumbnail_url(const Frame& frame) {
  const Image& image = frame.image;
  constexpr double longest_side = 360;
  constexpr int quality = 70;
  const double scale = std::min(longest_side / std::max(image.width, image.height), 1.0);
  const auto scaled = [&](int side) { return static_cast<int>(std::ceil(scale * side)); };
  const std::string jpeg = jpeg_of(frame, scaled(image.width), scaled(image.height), quality);
  std::vector<char> text(AV_BASE64_SIZE(jpeg.size()));
  av_base64_encode(text.data(), static_cast<int>(text.size()), reinterpret_cast<const std::uint8_t*>(jpeg.data()),
                   static_cast<int>(jpeg.size()));
  return std::string("data:image/jpeg;base64,") + text.data();
}

}  // namespace saccade::eval
