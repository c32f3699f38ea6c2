#include "core/colour.hpp"

#include <cmath>

namespace saccade {

YuvDecoder yuv_decoder(ColourMatrix matrix, ColourRange range) {
  // The shares of red and blue in luma, by the standards that the enumerators name.
  constexpr std::array<std::array<double, 2>, 3> shares{{{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}}};
  const auto [red, blue] = shares.at(static_cast<std::size_t>(matrix));
  const double green = 1 - red - blue;
  const bool limited = range == ColourRange::limited;
  const double chroma_gain = 2 * (limited ? 255.0 / 224 : 1);
  const auto fixed = [](double value) {
    return static_cast<int>(std::lround(value * (1 << YuvDecoder::fraction_bits)));
  };
  return {.black = limited ? 16 : 0,
          .luma_gain = fixed(limited ? 255.0 / 219 : 1),
          .red_v = fixed(chroma_gain * (1 - red)),
          .green_u = fixed(chroma_gain * (1 - blue) * blue / green),
          .green_v = fixed(chroma_gain * (1 - red) * red / green),
          .blue_u = fixed(chroma_gain * (1 - blue))};
}

}  // namespace saccade
