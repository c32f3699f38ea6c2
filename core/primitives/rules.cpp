#include "core/primitives/rules.hpp"

#include <algorithm>
#include <vector>

namespace saccade {

std::span<const Displacement> displacements_by_preference(int radius) {
  const auto squared_length = [](Displacement step) { return step.dx * step.dx + step.dy * step.dy; };
  static const std::vector<Displacement> all = [&] {
    std::vector<Displacement> list;
    for (std::int16_t dy = -max_search_radius; dy <= max_search_radius; ++dy) {
      for (std::int16_t dx = -max_search_radius; dx <= max_search_radius; ++dx) list.push_back({dx, dy});
    }
    std::ranges::stable_sort(list, {}, squared_length);
    return list;
  }();
  return {all.begin(), std::ranges::upper_bound(all, 2 * radius * radius, {}, squared_length)};
}

}  // namespace saccade
