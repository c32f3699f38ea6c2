#include "core/regions.hpp"

#include <algorithm>
#include <utility>

namespace saccade {

int area_of(const Mask& mask) {
  int area = 0;
  for (const Mask::Run& run : mask.runs) area += run.right - run.left;
  return area;
}

Box part_within(const Box& box, const Box& limit) {
  const float left = std::max(box.x, limit.x), top = std::max(box.y, limit.y);
  return {left, top, std::max(std::min(box.x + box.width, limit.x + limit.width) - left, 0.0F),
          std::max(std::min(box.y + box.height, limit.y + limit.height) - top, 0.0F)};
}

float shared_area(const Box& a, const Box& b) { return area_of(part_within(a, b)); }

int shared_area(const Mask& a, const Mask& b) {
  int area = 0;
  for (auto one = a.runs.begin(), other = b.runs.begin(); one != a.runs.end() && other != b.runs.end();) {
    if (one->y == other->y) area += std::max(std::min(one->right, other->right) - std::max(one->left, other->left), 0);
    ++(std::pair(one->y, one->right) < std::pair(other->y, other->right) ? one : other);
  }
  return area;
}

Box bounds_of(const Mask& mask) {
  if (mask.runs.empty()) return {};
  const float left = std::ranges::min(mask.runs, {}, &Mask::Run::left).left;
  const float right = std::ranges::max(mask.runs, {}, &Mask::Run::right).right;
  const float top = mask.runs.front().y;
  return {left, top, right - left, static_cast<float>(mask.runs.back().y + 1) - top};
}

Mask shifted(const Mask& mask, int right, int down, int width, int height) {
  Mask moved;
  const auto across = [&](int x) { return static_cast<std::int16_t>(std::clamp(x + right, 0, width)); };
  for (const Mask::Run& run : mask.runs) {
    const int y = run.y + down;
    if (y >= 0 && y < height && across(run.left) < across(run.right))
      moved.runs.push_back({static_cast<std::int16_t>(y), across(run.left), across(run.right)});
  }
  return moved;
}

bool contains(const Mask& mask, int x, int y) {
  const auto run = std::ranges::upper_bound(mask.runs, std::pair(y, x), {},
                                            [](const Mask::Run& one) { return std::pair<int, int>(one.y, one.right); });
  return run != mask.runs.end() && run->y == y && run->left <= x;
}

}  // namespace saccade
