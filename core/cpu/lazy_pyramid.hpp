#pragma once

#include <array>
#include <bitset>
#include <mutex>
#include <vector>

#include "core/cpu/thread_pool.hpp"
#include "core/image/pyramid.hpp"

namespace saccade::cpu {

/// A frame's pyramid, of which only what is read gets built: a followed target needs a small part of a large frame.
class LazyPyramid {
 public:
  /// A tile's pixels make one pixel of the coarsest level, so that tiles are independent.
  static constexpr int tile_side = 1 << (tracking::Pyramid::max_levels - 1);

  /// The image must last while parts are built.
  const tracking::Pyramid& load(const Image& image);

  /// Several threads may call it at once.
  void build(const tracking::PyramidPart& part);
  void build_all(ThreadPool& pool);

 private:
  static constexpr int most_tiles = max_image_side / tile_side;

  /// A row of tiles. The full size is built apart from all the other levels.
  struct Band {
    std::mutex mutex;
    std::bitset<most_tiles> full_size;
    std::bitset<most_tiles> reduced;
  };

  void build(int band, int first, int last, bool full_size);

  Image image_;
  YuvDecoder decode_{};
  tracking::Pyramid pyramid_;
  std::vector<Pixel> pixels_;
  std::array<Band, most_tiles> bands_;
};

}  // namespace saccade::cpu
