#include "cuda/fovea/kernels.hpp"
#include "cuda/fovea/tensor_cores.cuh"
#include "cuda/launch.cuh"

// A product of few inputs takes as long as writing its result, and rotating that afterwards longer still. This kernel
// rotates it in registers, and rounds as the two would. A warp keeps some columns' weights and goes down the rows.
namespace saccade::cuda {
namespace {

using namespace fovea;

constexpr int lane_packs = 2;  ///< Of each row.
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
struct Row {
  Stretch in;
  PackWords turns[lane_packs];
  bool is_rotated;

  __device__ __forceinline__ Row(const Product& product, const Rotate& rotate, int row)
      : in(product.in.at<__half>(lesser(row, product.in.rows - 1))), is_rotated(row % rotate.period < rotate.count) {
    unrolled<lane_packs>(
        [&](int index) { turns[index] = PackWords::at(rotate.turns_of<__half>(row % rotate.period, pack_of(index))); });
  }
};

__global__ void __launch_bounds__(32 * block_warps, resident_blocks)
    multiply_and_rotate(const Product product, const Rotate rotate) {
  // A tile gives each lane a pair of columns. These are chosen so that four tiles give it a whole pack.
  Stretch weights[4 * lane_packs];
  unrolled<4 * lane_packs>([&](int tile) {
    const int pack = pack_of(tile / 4) - lane() % 4 + lane() / 8;
    weights[tile] = Stretch(product.weight.at<__half>(pack * pack_size + tile % 4 * 2 + lane() / 4 % 2)).in_order();
  });
  PackWords biases[lane_packs];
  unrolled<lane_packs>(
      [&](int index) { biases[index] = PackWords::at(product.bias.at<__half>(0, pack_of(index) * pack_size)); });
  follow_last_kernel();

  const int stride = gridDim.y * step_rows;
  int first = blockIdx.y * step_rows + lane() / 4;
  Row next[2] = {{product, rotate, first}, {product, rotate, first + 8}};
  for (; first - lane() / 4 < product.out.rows; first += stride) {
    const Row rows[2] = {next[0], next[1]};
    unrolled<2>([&](int half) { next[half] = {product, rotate, first + stride + 8 * half}; });
    const Stretch upper = rows[0].in.in_order();
    const Stretch lower = rows[1].in.in_order();
    unrolled<lane_packs>([&](int index) {
      float sums[4][4] = {};
      unrolled<4>([&](int tile) { multiply_add(sums[tile], upper, lower, weights[4 * index + tile]); });
      unrolled<2>([&](int half) {
        Pack pack = biases[index].numbers();
        unrolled<pack_size>([&](int at) { pack[at] = __float2half(pack[at] + sums[at / 2][2 * half + at % 2]); });
        if (rows[half].is_rotated) pack = turned(pack, rows[half].turns[index].numbers());
        if (first + 8 * half < product.out.rows) product.out.store<__half>(first + 8 * half, pack_of(index), pack);
      });
    });
  }
}

}  // namespace

bool can_rotate(const Product& product, const Rotate& rotate) {
  return product.in.columns == Stretch::length && product.out.packs() % block_packs == 0 &&
         product.residual.data == nullptr && product.activation == Activation::none && rotate.values == product.out;
}

void queue_rotated_product(const Product& product, const Rotate& rotate, const Queue& queue) {
  const int across = product.out.packs() / block_packs;
  launch(multiply_and_rotate, dim3(across, blocks_for(resident_blocks * queue.multiprocessors, across)),
         32 * block_warps, 0, queue.stream, product, rotate);
}

}  // namespace saccade::cuda
