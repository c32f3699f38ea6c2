#include "core/geometry.hpp"

#include <algorithm>

#include "core/maths/perspective.hpp"
#include "core/tracking/surface/shapes.hpp"

namespace saccade {

Geometry Geometry::of_numbers(std::span<const float> numbers) {
  if (numbers.size() == 2) return Marker{numbers[0], numbers[1]};
  if (numbers.size() == 4) return Box{numbers[0], numbers[1], numbers[2], numbers[3]};
  Quad quad;
  for (std::size_t corner = 0; corner < 4; ++corner)
    quad.corners[corner] = {numbers[2 * corner], numbers[2 * corner + 1]};
  return quad;
}

std::vector<float> Geometry::numbers() const {
  if (const auto* spot = std::get_if<Spot>(&shape_)) return {spot->marker.x, spot->marker.y};
  if (const auto* upright = std::get_if<Box>(&shape_)) return {upright->x, upright->y, upright->width, upright->height};
  std::vector<float> all;
  for (const auto& [x, y] : std::get<Quad>(shape_).corners) all.insert(all.end(), {x, y});
  return all;
}

Box Geometry::box() const {
  if (const auto* upright = std::get_if<Box>(&shape_)) return *upright;
  if (const auto* spot = std::get_if<Spot>(&shape_))
    return {spot->marker.x - spot->side / 2, spot->marker.y - spot->side / 2, spot->side, spot->side};
  return tracking::surface::bounds_of(tracking::Corners::of(quad()));
}

Quad Geometry::quad() const {
  if (const auto* own = std::get_if<Quad>(&shape_)) return *own;
  const auto [x, y, width, height] = box();
  return {{{{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}}}};
}

Marker Geometry::centre() const {
  if (const auto* spot = std::get_if<Spot>(&shape_)) return spot->marker;
  if (const auto* upright = std::get_if<Box>(&shape_))
    return {upright->x + upright->width / 2, upright->y + upright->height / 2};
  const tracking::Vec2 middle = tracking::Perspective::onto(tracking::Corners::of(quad()))({0.5F, 0.5F});
  return {middle.x, middle.y};
}

}  // namespace saccade
