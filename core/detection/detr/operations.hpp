#pragma once

#include "core/image/sampler.hpp"
#include "core/nn/elementwise.hpp"
#include "core/nn/imagenet.hpp"

// DETR's own operation, which is run as those of elementwise.hpp are.
namespace saccade::detr {

/// Samples a picture and normalises it as the network was trained, with zero beyond it. A row of `out` holds 2x2
/// pixels, each as its red, green, blue and a zero.
struct Blocks {
  static constexpr int channels = 2 * 2 * 4;
  tracking::Sampler picture;
  nn::Sides sides;  ///< In pixels.
  nn::Tensor out;

  [[nodiscard]] SACCADE_HD int items() const { return 2 * out.rows; }
  template <class Number>
  SACCADE_HD void run(int item) const {
    const nn::Place block = nn::Place::of(item / 2, sides.over(2));
    nn::Pack pack{};
    nn::unrolled<2>([&](int pixel) {
      const nn::Place place{0, 2 * block.x + pixel, 2 * block.y + item % 2};
      if (!place.inside(sides)) return;
      const Pixel colour = picture(place.x, place.y).colour;
      nn::unrolled<3>([&](int channel) { pack[4 * pixel + channel] = nn::as_for_imagenet(colour, channel); });
    });
    out.store<Number>(item / 2, item % 2, pack);
  }
};

}  // namespace saccade::detr
