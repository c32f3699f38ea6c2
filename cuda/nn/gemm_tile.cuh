#pragma once

#include <cute/tensor.hpp>

#include "cuda/launch.cuh"
#include "cuda/nn/layers.cuh"
#include "cuda/nn/tensor_cores.cuh"

// What the kernels of a GEMM share: its tiles, in CUTLASS's layouts, and all that a layer does round its products.
namespace saccade::cuda {

/// A share of the result, for one block. Its warps divide the rows. The factors come to shared memory in steps, of
/// which it has room for `stages`.
template <int tile_rows, int tile_columns, int tile_warps, int tile_stages, int resident_blocks = 2>
struct GemmTile {
  static constexpr int rows = tile_rows;
  static constexpr int columns = tile_columns;
  static constexpr int warps = tile_warps;
  static constexpr int stages = tile_stages;
  static constexpr int resident = resident_blocks;   ///< On each multiprocessor.
  static constexpr int depth = 64;                   ///< The terms of one step.
  static constexpr int bands = rows / (16 * warps);  ///< Of 16 rows, for each warp.

  /// A product gives a lane two neighbouring columns in every eight. So each 32 of the weight's rows are stored in the
  /// order that makes four such pairs one pack of the result.
  static constexpr int woven_rows = 32;
  struct Factors {
    __half in[stages][rows][depth];
    __half weight[stages][columns][depth];
  };

  /// The packs of each row are shuffled, so that eight rows start in different banks. It must be aligned to 1024.
  template <int count>
  __device__ __forceinline__ static auto as_tensor(__half (&factor)[stages][count][depth]) {
    using namespace cute;
    return make_tensor(
        make_smem_ptr(reinterpret_cast<half_t*>(factor)),
        tile_to_shape(GMMA::Layout_K_SW128_Atom<half_t>{}, Shape<Int<count>, Int<depth>, Int<stages>>{}));
  }

  /// One pack in that layout.
  __device__ __forceinline__ static __half* pack_of(__half (*step)[depth], unsigned row, unsigned pack) {
    return &step[row][(pack ^ row % 8) * nn::pack_size];
  }

  [[nodiscard]] SACCADE_HD static int count(const nn::Gemm& gemm) {
    return blocks_for(gemm.out.rows, rows) * blocks_for(gemm.out.columns, columns);
  }
  [[nodiscard]] SACCADE_HD static int steps(const nn::Gemm& gemm) { return blocks_for(gemm.in.columns, depth); }

  int first_row;
  int first_column;

  /// Neighbours share their input.
  __device__ __forceinline__ GemmTile(const nn::Gemm& gemm, unsigned number) {
    const unsigned across = blocks_for(gemm.out.columns, columns);
    first_row = number / across * rows;
    first_column = number % across * columns;
  }
};

/// One lane's share of a tile's result: two rows of each band, and of those every fourth pack.
template <class Tile, class Mma>
class LaneResults {
 public:
  /// The sums start from the residual, so that it is read while the factors are.
  __device__ __forceinline__ LaneResults(const FusedGemm& gemm, const Tile& tile) : gemm_(gemm), tile_(tile) {
    nn::unrolled<packs>([&](int index) {
      if (pack_at(index) < gemm.out.packs())
        biases_[index] = PackWords::at(gemm.bias.at<__half>(0, pack_at(index) * nn::pack_size));
    });
    cute::clear(sums);
    if (gemm.residual.data == nullptr) return;
    for_packs([&](int own, int index, int row) {
      const nn::Pack residual = gemm.residual.load<__half>(row, pack_at(index));
      nn::unrolled<nn::pack_size>([&](int at) { sum(own, index, at) = residual[at]; });
    });
  }

  /// Takes in one step of the input, for the norm. The four lanes of a row take a quarter each.
  __device__ __forceinline__ void measure(__half (*step)[Tile::depth]) {
    if (gemm_.norm_epsilon == 0) return;
    nn::unrolled<2 * own_rows>([&](int turn) {
      const nn::Pack values = PackWords::at(Tile::pack_of(step, row_at(turn / 2), lane() % 4 * 2 + turn % 2)).numbers();
      nn::unrolled<nn::pack_size>([&](int at) {
        totals_[turn / 2] += values[at];
        squares_[turn / 2] += values[at] * values[at];
      });
    });
  }

  __device__ __forceinline__ void write() {
    float scales[own_rows];
    nn::unrolled<own_rows>([&](int own) { scales[own] = gemm_.norm_epsilon == 0 ? 1 : inverse_deviation(own); });
    const auto result = [&](int own, int index) {
      nn::Pack pack = biases_[index].numbers();
      nn::unrolled<nn::pack_size>([&](int at) { pack[at] += scales[own] * sum(own, index, at); });
      return activated(pack, gemm_.activation);
    };
    if (tile_.first_column < gemm_.rope.values.columns) return write_turned(result);
    for_packs([&](int own, int index, int row) { gemm_.out.store<__half>(row, pack_at(index), result(own, index)); });
  }

  decltype(cute::partition_fragment_C(Mma{}, cute::Shape<cute::Int<Tile::rows>, cute::Int<Tile::columns>>{})) sums;

 private:
  static constexpr int own_rows = 2 * Tile::bands;
  static constexpr int packs = Tile::columns / Tile::woven_rows;

  __device__ __forceinline__ static int row_at(int own) {
    return (own / 2 * Tile::warps + threadIdx.x / 32) * 16 + own % 2 * 8 + lane() / 4;
  }
  [[nodiscard]] __device__ __forceinline__ int pack_at(int index) const {
    return tile_.first_column / nn::pack_size + 4 * index + lane() % 4;
  }

  __device__ __forceinline__ float& sum(int own, int index, int at) {
    constexpr int per_product = cute::size<0>(decltype(sums.layout()){});
    const int in_band = 16 * index + at / 2 * 4 + own % 2 * 2 + at % 2;
    return sums(in_band % per_product, own / 2, in_band / per_product);
  }

  [[nodiscard]] __device__ __forceinline__ float inverse_deviation(int own) const {
    const auto mean_of = [&](float part) {
      for (const int distance : {1, 2}) part += __shfl_xor_sync(0xFFFFFFFF, part, distance);
      return part / static_cast<float>(gemm_.in.columns);
    };
    return rsqrtf(fmaxf(mean_of(squares_[own]) - nn::square(mean_of(totals_[own])), 0) + gemm_.norm_epsilon);
  }

  /// A row's turns are all read before it is written, so that they are waited for together.
  template <class Result>
  __device__ __forceinline__ void write_turned(const Result& result) {
    const nn::Rope& rope = gemm_.rope;
    nn::unrolled<own_rows>([&](int own) {
      const int row = tile_.first_row + row_at(own);
      if (row >= gemm_.out.rows) return;
      PackWords turns[packs];
      nn::unrolled<packs>(
          [&](int index) { turns[index] = PackWords::at(rope.turns_of<__half>(row % rope.period, pack_at(index))); });
      nn::unrolled<packs>([&](int index) {
        nn::Pack pack = result(own, index);
        if (row % rope.period < rope.count && pack_at(index) < rope.values.packs())
          pack = nn::turned(pack, turns[index].numbers());
        if (pack_at(index) < gemm_.out.packs()) gemm_.out.store<__half>(row, pack_at(index), pack);
      });
    });
  }

  /// Calls visit(own, index, row) for the packs that lie within the result.
  template <class Visit>
  __device__ __forceinline__ void for_packs(const Visit& visit) {
#pragma unroll
    for (int turn = 0; turn < own_rows * packs; ++turn) {
      const int row = tile_.first_row + row_at(turn / packs);
      if (row < gemm_.out.rows && pack_at(turn % packs) < gemm_.out.packs()) visit(turn / packs, turn % packs, row);
    }
  }

  const FusedGemm& gemm_;
  Tile tile_;
  PackWords biases_[packs];
  float totals_[own_rows] = {};
  float squares_[own_rows] = {};
};

}  // namespace saccade::cuda
