#include <algorithm>
#include <array>
#include <limits>

#include "core/cpu/dispatch.hpp"
#include "core/primitives/cpu_primitives.hpp"

// A tile tries one displacement at a time. Its pixels share the squared differences, so a patch costs a sliding sum.
namespace saccade::cpu {
namespace {

constexpr int tile_width = 80;
constexpr int tile_height = 32;
constexpr int span_width = tile_width + 16;  // With the patches' apron, in whole vectors.
constexpr int span_height = tile_height + 2 * max_patch_radius;
static_assert(span_width >= tile_width + 2 * max_patch_radius);

/// A part of an image with each channel in a plane of its own.
template <int width, int height>
struct Planes {
  std::array<std::array<std::array<std::uint8_t, width>, height>, 3> samples;

  void gather(const Bytes& image, int channels, const Rectangle& part) {
    const int image_width = image.width / channels;
    for (int channel = 0; channel < channels; ++channel) {
      for (int y = 0; y < part.height; ++y) {
        const std::uint8_t* row = row_of(image, clamp_index(part.y + y, image.height)) + channel;
        for (int x = 0; x < part.width; ++x)
          samples[channel][y][x] = row[clamp_index(part.x + x, image_width) * channels];
      }
    }
  }
};

class Tile {
 public:
  Tile(const BlockMatching& job, int left, int top)
      : job_(job), left_(left), top_(top), rows_(std::min(tile_height, job.motion.height - top)) {
    const int patch = job.patch_radius;
    const int search = job.search_radius;
    from_.gather(job.from, job.channels, {left - patch, top - patch, span_width, rows_ + 2 * patch});
    to_.gather(job.to, job.channels,
               {left - patch - search, top - patch - search, span_width + 2 * search, rows_ + 2 * (patch + search)});
    for (auto& row : best_costs_) row.fill(std::numeric_limits<int>::max());
  }

  void consider(Displacement displacement, int number) {
    const int side = 2 * job_.patch_radius + 1;
    SpanRow columns{};
    for (int y = 0; y < rows_ + side - 1; ++y) {
      squares_[y] =
          job_.channels == 1 ? squared_differences<1>(y, displacement) : squared_differences<3>(y, displacement);
      for (int x = 0; x < span_width; ++x) columns[x] += squares_[y][x];
      const int top = y - side + 1;
      if (top < 0) continue;
      keep_better(top, columns, side, number);
      for (int x = 0; x < span_width; ++x) columns[x] -= squares_[top][x];
    }
  }

  void write(std::span<const Displacement> displacements) const {
    for (int y = 0; y < rows_; ++y) {
      for (int x = 0; x < std::min(tile_width, job_.motion.width - left_); ++x) {
        const auto [dx, dy] = displacements[best_numbers_[y][x]];
        row_of(job_.motion, top_ + y)[left_ + x] = {dx, dy, static_cast<std::uint32_t>(best_costs_[y][x])};
      }
    }
  }

 private:
  using SpanRow = std::array<int, span_width>;
  using TileRow = std::array<int, tile_width>;

  template <int channels>
  [[nodiscard]] SpanRow squared_differences(int y, Displacement displacement) const {
    const int to_x = job_.search_radius + displacement.dx;
    const int to_y = job_.search_radius + displacement.dy + y;
    SpanRow squares;
    for (int x = 0; x < span_width; ++x) {
      int sum = 0;
      for (int channel = 0; channel < channels; ++channel) {
        const int difference = from_.samples[channel][y][x] - to_.samples[channel][to_y][to_x + x];
        sum += static_cast<std::uint16_t>(difference * difference);  // Lets the compiler multiply in 16-bit lanes.
      }
      squares[x] = sum;
    }
    return squares;
  }

  void keep_better(int y, const SpanRow& columns, int side, int number) {
    TileRow costs{};
    for (int offset = 0; offset < side; ++offset) {
      for (int x = 0; x < tile_width; ++x) costs[x] += columns[x + offset];
    }
    for (int x = 0; x < tile_width; ++x) {
      // Numbers only grow. A plain selection would compile to a masked store, which is slow on AMD's processors.
      best_numbers_[y][x] = std::max(best_numbers_[y][x], number & -static_cast<int>(costs[x] < best_costs_[y][x]));
      best_costs_[y][x] = std::min(costs[x], best_costs_[y][x]);
    }
  }

  BlockMatching job_;
  int left_;
  int top_;
  int rows_;
  Planes<span_width, span_height> from_;
  Planes<span_width + 2 * max_search_radius, span_height + 2 * max_search_radius> to_;
  std::array<SpanRow, span_height> squares_;
  std::array<TileRow, tile_height> best_costs_;
  std::array<TileRow, tile_height> best_numbers_{};
};

SACCADE_VECTORISED void match_tile(const BlockMatching& job, std::span<const Displacement> displacements, int left,
                                   int top) {
  Tile tile(job, left, top);
  for (int number = 0; number < std::ssize(displacements); ++number) {
    if (displacements[number].within(job.search_radius)) tile.consider(displacements[number], number);
  }
  tile.write(displacements);
}

}  // namespace

void CpuPrimitives::match_blocks(const BlockMatching& job, Stream) {
  const auto displacements = displacements_by_preference(job.search_radius);
  const int across = parts_to_cover(job.motion.width, tile_width);
  pool_.for_each(across * parts_to_cover(job.motion.height, tile_height), [&](int tile, int) {
    match_tile(job, displacements, tile % across * tile_width, tile / across * tile_height);
  });
}

}  // namespace saccade::cpu
