#include <algorithm>

#include "core/primitives/cpu_primitives.hpp"

namespace saccade::cpu {

void CpuPrimitives::integrate(const Bytes& image, const Grid<std::uint32_t>& sums, const Grid<std::uint64_t>& squares,
                              Stream) {
  std::fill_n(sums.data, sums.width, 0);
  std::fill_n(squares.data, squares.width, 0);
  const int width = image.width;
  for (int y = 0; y < image.height; ++y) {
    const std::uint8_t* pixels = row_of(image, y);
    const std::uint32_t* sums_above = row_of(sums, y);
    const std::uint64_t* squares_above = row_of(squares, y);
    std::uint32_t* sums_below = row_of(sums, y + 1);
    std::uint64_t* squares_below = row_of(squares, y + 1);
    std::uint32_t sum = sums_below[0] = 0;
    std::uint64_t square = squares_below[0] = 0;
    for (int x = 0; x < width; ++x) {
      const std::uint32_t pixel = pixels[x];
      sum += pixel;
      square += pixel * pixel;
      sums_below[x + 1] = sums_above[x + 1] + sum;
      squares_below[x + 1] = squares_above[x + 1] + square;
    }
  }
}

void CpuPrimitives::filter_variance(const AnyIntegrals& integrals, std::span<const Rectangle> windows, int min_variance,
                                    std::span<std::uint8_t> keep, Stream) {
  std::visit(
      [&](const auto& typed) {
        std::ranges::transform(windows, keep.begin(),
                               [&](const Rectangle& window) { return has_variance(typed, window, min_variance); });
      },
      integrals);
}

Bytes CpuPrimitives::textured_windows(const Bytes& image, const Bytes& pattern, int min_variance) {
  const auto sums = sums_.grid(image.width + 1, image.height + 1);
  const auto squares = squares_.grid(image.width + 1, image.height + 1);
  integrate(image, sums, squares, {});
  const auto kept = kept_.grid(image.width - pattern.width + 1, image.height - pattern.height + 1);
  pool_.for_each(kept.height, [&](int y, int) {
    // Copies, which the compiler need not read again after each byte that is stored.
    const Integrals<std::uint64_t> integrals{sums, squares};
    const int least = min_variance;
    Rectangle window{0, y, pattern.width, pattern.height};
    for (std::uint8_t& keep : std::span(row_of(kept, y), kept.width)) {
      keep = has_variance(integrals, window, least);
      ++window.x;
    }
  });
  return kept;
}

}  // namespace saccade::cpu
