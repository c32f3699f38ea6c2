#include "cuda/launch.cuh"
#include "cuda/nn/kernels.hpp"
#include "cuda/nn/tensor_cores.cuh"

// A GEMM of few inputs takes as long as writing its result, and rotating that afterwards longer still. This kernel
// rotates it in registers, and rounds as the two would. A warp keeps some columns' weights and goes down the rows.
namespace saccade::cuda {
namespace {

using namespace nn;

constexpr int lane_packs = 2;  ///< Packs that a lane takes from each row.
constexpr int warp_packs = 4 * lane_packs;
constexpr int block_warps = 4;
constexpr int block_packs = block_warps * warp_packs;
constexpr int resident_blocks = 2;  ///< On each multiprocessor.
constexpr int step_rows = 16;

/// The packs of each row that are a lane's.
__device__ __forceinline__ int pack_of(int index) {
  return blockIdx.x * block_packs + threadIdx.x / 32 * warp_packs + 4 * index + lane() % 4;
}

/// What a lane reads for one row.
struct TileRow {
  Stretch in;
  PackWords turns[lane_packs];
  bool is_rotated;

  __device__ __forceinline__ TileRow(const Gemm& gemm, const Rope& rope, int row)
      : in(gemm.in.at<__half>(lesser(row, gemm.in.rows - 1))), is_rotated(row % rope.period < rope.count) {
    unrolled<lane_packs>(
        [&](int index) { turns[index] = PackWords::at(rope.turns_of<__half>(row % rope.period, pack_of(index))); });
  }
};

__global__ void __launch_bounds__(32 * block_warps, resident_blocks)
    multiply_with_rope(const Gemm gemm, const Rope rope) {
  // A tile gives each lane a pair of columns. These are chosen so that four tiles give it a whole pack.
  Stretch weights[4 * lane_packs];
  unrolled<4 * lane_packs>([&](int tile) {
    const int pack = pack_of(tile / 4) - lane() % 4 + lane() / 8;
    weights[tile] = Stretch(gemm.weight.at<__half>(pack * pack_size + tile % 4 * 2 + lane() / 4 % 2)).in_order();
  });
  PackWords biases[lane_packs];
  unrolled<lane_packs>(
      [&](int index) { biases[index] = PackWords::at(gemm.bias.at<__half>(0, pack_of(index) * pack_size)); });
  follow_last_kernel();

  const int stride = gridDim.y * step_rows;
  int first = blockIdx.y * step_rows + lane() / 4;
  TileRow next[2] = {{gemm, rope, first}, {gemm, rope, first + 8}};
  for (; first - lane() / 4 < gemm.out.rows; first += stride) {
    const TileRow rows[2] = {next[0], next[1]};
    unrolled<2>([&](int half) { next[half] = {gemm, rope, first + stride + 8 * half}; });
    const Stretch upper = rows[0].in.in_order();
    const Stretch lower = rows[1].in.in_order();
    unrolled<lane_packs>([&](int index) {
      float sums[4][4] = {};
      unrolled<4>([&](int tile) { multiply_add(sums[tile], upper, lower, weights[4 * index + tile]); });
      unrolled<2>([&](int half) {
        Pack pack = biases[index].numbers();
        unrolled<pack_size>([&](int at) { pack[at] = __float2half(pack[at] + sums[at / 2][2 * half + at % 2]); });
        if (rows[half].is_rotated) pack = turned(pack, rows[half].turns[index].numbers());
        if (first + 8 * half < gemm.out.rows) gemm.out.store<__half>(first + 8 * half, pack_of(index), pack);
      });
    });
  }
}

}  // namespace

bool can_fuse(const Gemm& gemm, const Rope& rope) {
  return gemm.in.columns == Stretch::length && gemm.out.packs() % block_packs == 0 && gemm.residual.data == nullptr &&
         gemm.activation == Activation::none && gemm.norm_epsilon == 0 && rope.values == gemm.out;
}

void queue_rope_gemm(const Gemm& gemm, const Rope& rope, const Queue& queue) {
  const int across = gemm.out.packs() / block_packs;
  launch(multiply_with_rope, dim3(across, blocks_for(resident_blocks * queue.multiprocessors, across)),
         32 * block_warps, 0, queue.chain, gemm, rope);
}

}  // namespace saccade::cuda
