#pragma once

#include "core/primitives/backend.hpp"
#include "cuda/resources.hpp"

namespace saccade::cuda {

/// Working memory that grows to the largest request. A request does not keep the contents.
template <class T>
class Scratch {
 public:
  [[nodiscard]] Grid<T> grid(int width, int height) {
    const std::size_t count = static_cast<std::size_t>(width) * height;
    if (count > capacity_) {
      values_ = make_device_array<T>(count);
      capacity_ = count;
    }
    return packed_grid(values_.get(), width, height, Memory::device);
  }

 private:
  DeviceArray<T> values_;
  std::size_t capacity_ = 0;
};

class CudaPrimitives final : public PrimitiveBackend {
 public:
  void ssd_map(const Bytes& image, const Bytes& pattern, const Grid<std::uint32_t>& costs, Stream stream) override;
  std::optional<Match> best_match(const Bytes& image, const Bytes& pattern, int min_variance, Stream stream) override;
  void integrate(const Bytes& image, const Grid<std::uint32_t>& sums, const Grid<std::uint64_t>& squares,
                 Stream stream) override;
  void filter_variance(const AnyIntegrals& integrals, std::span<const Rectangle> windows, int min_variance,
                       std::span<std::uint8_t> keep, Stream stream) override;
  void match_blocks(const BlockMatching& job, Stream stream) override;
  void box_filter(const BoxFiltering& job, Stream stream) override;

 private:
  Bytes textured_windows(const Bytes& image, const Bytes& pattern, int min_variance, Stream stream);

  Scratch<std::uint32_t> costs_;
  Scratch<Rank> best_rank_;
  PinnedArray<Match> match_;
  Scratch<uint2> column_totals_;
  Scratch<std::uint32_t> sums_;
  Scratch<std::uint64_t> squares_;
  Scratch<std::uint8_t> kept_;
  DeviceArray<Displacement> displacements_;
  Scratch<std::uint32_t> box_columns_;
};

}  // namespace saccade::cuda
