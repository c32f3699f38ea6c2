#pragma once

#include <saccade/mask.hpp>
#include <saccade/track.hpp>

// The sizes and overlaps of boxes and masks.
namespace saccade {

[[nodiscard]] inline float area_of(const Box& box) { return box.width * box.height; }
[[nodiscard]] int area_of(const Mask& mask);

/// The whole of an Image, or of anything else with a width and a height.
[[nodiscard]] Box picture_of(const auto& image) {
  return {0, 0, static_cast<float>(image.width), static_cast<float>(image.height)};
}

/// It has no area if they share none.
[[nodiscard]] Box part_within(const Box& box, const Box& limit);

[[nodiscard]] float shared_area(const Box& a, const Box& b);
[[nodiscard]] int shared_area(const Mask& a, const Mask& b);

/// Intersection over union, and 0 if they share nothing.
template <class Region>
[[nodiscard]] float overlap_of(const Region& a, const Region& b) {
  const auto shared = shared_area(a, b);
  return shared > 0 ? static_cast<float>(shared) / static_cast<float>(area_of(a) + area_of(b) - shared) : 0;
}

/// The smallest box round a mask, which has no size if that is empty.
[[nodiscard]] Box bounds_of(const Mask& mask);

[[nodiscard]] bool contains(const Mask& mask, int x, int y);

/// Without what leaves a picture of that size.
[[nodiscard]] Mask shifted(const Mask& mask, int right, int down, int width, int height);

}  // namespace saccade
