#include "media/recording/from_bgr.hpp"

#include <algorithm>

#include "core/colour.hpp"
#include "core/cpu/dispatch.hpp"

namespace saccade {
namespace {

constexpr int weight_bits = 16;

/// One of Y, U and V from the colours, with `weight_bits` of fraction. The sum of a pixel's bytes times these stays
/// within a byte, but for the full range's bluest blue and reddest red.
struct Weights {
  int red, green, blue, offset;

  /// Of `1 << count_bits` pixels together.
  [[nodiscard]] std::uint8_t of(int reds, int greens, int blues, int count_bits) const {
    const int sum = red * reds + green * greens + blue * blues + (offset << count_bits);
    return static_cast<std::uint8_t>(std::min(sum >> (weight_bits + count_bits), 255));
  }
};

std::array<Weights, 3> weights_for(const YuvPicture& picture) {
  const YuvDecoder to_rgb = yuv_decoder(picture.matrix, picture.range);
  const cv::Matx33d decoding(to_rgb.luma_gain, 0, to_rgb.red_v, to_rgb.luma_gain, -to_rgb.green_u, -to_rgb.green_v,
                             to_rgb.luma_gain, to_rgb.blue_u, 0);
  const cv::Matx33d encoding = decoding.inv() * static_cast<double>(1 << (weight_bits + YuvDecoder::fraction_bits));
  const auto row = [&](int plane, int zero) {
    return Weights{cvRound(encoding(plane, 0)), cvRound(encoding(plane, 1)), cvRound(encoding(plane, 2)),
                   (2 * zero + 1) << (weight_bits - 1)};
  };
  return {row(0, to_rgb.black), row(1, 128), row(2, 128)};
}

/// Two rows of pixels, which share a row of chroma.
SACCADE_VECTORISED void convert_row_pair(const Image& image, int pair, const std::array<Weights, 3> weights,
                                         std::array<cv::Mat, 3>& planes) {
  constexpr int run = 256;  // The colours are parted first, and then mixed as vectors.
  std::uint8_t blue[2][run], green[2][run], red[2][run];
  for (int first = 0; first < image.width; first += run) {
    const int count = std::min(run, image.width - first);
    for (int row = 0; row < 2; ++row) {
      const std::uint8_t* __restrict from = image.planes[0].data + (2 * pair + row) * image.planes[0].pitch + 3 * first;
      std::uint8_t* __restrict luma = planes[0].ptr(2 * pair + row) + first;
      for (int x = 0; x < count; ++x) {
        blue[row][x] = from[3 * x];
        green[row][x] = from[3 * x + 1];
        red[row][x] = from[3 * x + 2];
      }
      for (int x = 0; x < count; ++x) luma[x] = weights[0].of(red[row][x], green[row][x], blue[row][x], 0);
    }
    std::uint8_t* __restrict u = planes[1].ptr(pair) + first / 2;
    std::uint8_t* __restrict v = planes[2].ptr(pair) + first / 2;
    for (int x = 0; x < count / 2; ++x) {
      const auto four = [x](const std::uint8_t(&colour)[2][run]) {
        return colour[0][2 * x] + colour[0][2 * x + 1] + colour[1][2 * x] + colour[1][2 * x + 1];
      };
      const int reds = four(red), greens = four(green), blues = four(blue);
      u[x] = weights[1].of(reds, greens, blues, 2);
      v[x] = weights[2].of(reds, greens, blues, 2);
    }
  }
}

}  // namespace

void fill_from_bgr(const Image& image, const YuvPicture& to) {
  constexpr double bands = 4;  // More would take cores from the encoder.
  const std::array<Weights, 3> weights = weights_for(to);
  std::array<cv::Mat, 3> planes = to.planes;
  const auto convert = [&](const cv::Range& pairs) {
    for (int pair = pairs.start; pair < pairs.end; ++pair) convert_row_pair(image, pair, weights, planes);
  };
  cv::parallel_for_({0, image.height / 2}, convert, bands);
}

}  // namespace saccade
