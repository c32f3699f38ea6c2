#pragma once

#include "core/primitives/backend.hpp"
#include "core/primitives/scratch.hpp"
#include "cuda/resources.hpp"

namespace saccade::cuda {

template <class T>
using Scratch = GrowingGrid<T, Memory::device, make_device_array<T>>;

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
