#pragma once

#include "core/colour.hpp"

namespace saccade::nn {

/// A pixel's red, green or blue, by the mean and the deviation of ImageNet's, as most networks take it.
SACCADE_HD float as_for_imagenet(Pixel colour, int channel) {
  const auto normalised = [](int level, float mean, float deviation) {
    return (static_cast<float>(level) - 255 * mean) * (1 / (255 * deviation));
  };
  if (channel == 0) return normalised(red_of(colour), 0.485F, 0.229F);
  return channel == 1 ? normalised(green_of(colour), 0.456F, 0.224F) : normalised(blue_of(colour), 0.406F, 0.225F);
}

}  // namespace saccade::nn
