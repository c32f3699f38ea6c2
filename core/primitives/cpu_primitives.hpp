#pragma once

#include <memory>

#include "core/cpu/thread_pool.hpp"
#include "core/primitives/backend.hpp"
#include "core/primitives/scratch.hpp"

namespace saccade::cpu {

template <class T>
using Scratch = GrowingGrid<T, Memory::host, std::make_unique<T[]>>;

class CpuPrimitives final : public PrimitiveBackend {
 public:
  explicit CpuPrimitives(int threads) : pool_(threads) {}

  void ssd_map(const Bytes& image, const Bytes& pattern, const Grid<std::uint32_t>& costs, Stream) override;
  std::optional<Match> best_match(const Bytes& image, const Bytes& pattern, int min_variance, Stream) override;
  void integrate(const Bytes& image, const Grid<std::uint32_t>& sums, const Grid<std::uint64_t>& squares,
                 Stream) override;
  void filter_variance(const AnyIntegrals& integrals, std::span<const Rectangle> windows, int min_variance,
                       std::span<std::uint8_t> keep, Stream) override;
  void match_blocks(const BlockMatching& job, Stream) override;
  void box_filter(const BoxFiltering& job, Stream) override;

 private:
  void fill_costs(const Bytes& image, const Bytes& pattern, const CostMap& map);
  Bytes textured_windows(const Bytes& image, const Bytes& pattern, int min_variance);

  ThreadPool pool_;
  Scratch<float> pattern_;
  Scratch<float> band_pixels_;
  Scratch<std::uint32_t> band_squares_;
  Scratch<std::uint32_t> costs_;
  Scratch<Rank> row_ranks_;
  Scratch<std::uint32_t> sums_;
  Scratch<std::uint64_t> squares_;
  Scratch<std::uint8_t> kept_;
  Scratch<std::uint32_t> box_sums_;
};

}  // namespace saccade::cpu
