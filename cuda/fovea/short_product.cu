#include "cuda/fovea/kernels.hpp"
#include "cuda/fovea/tensor_cores.cuh"
#include "cuda/launch.cuh"

// A product of a few rows takes as long as its chain of waits. This kernel starts beside the one before it, and has its
// weights in registers when that ends. A block gives one tile, and each of its warps sums a stretch of the inputs.
namespace saccade::cuda {
namespace {

using namespace fovea;

constexpr int tile_outputs = 16;
constexpr int tile_rows = 8;
constexpr int most_rows = 2 * tile_rows;
constexpr int most_warps = 32;

/// Of the thread's warp. The order of a sum's terms is free, so lanes keep whole packs.
__device__ __forceinline__ Stretch stretch_of(const Tensor& tensor, int row) {
  return Stretch(tensor.at<__half>(row, threadIdx.x / 32 * Stretch::length));
}

__device__ __forceinline__ Pack activated(Pack pack, Activation activation) {
  if (activation == Activation::relu) unrolled<pack_size>([&](int at) { pack[at] = fmaxf(pack[at], 0); });
  if (activation == Activation::gelu) unrolled<pack_size>([&](int at) { pack[at] = gelu(pack[at]); });
  return pack;
}

__global__ void __launch_bounds__(32 * most_warps) multiply_short(const Product product) {
  // Rows are padded, so that a warp's lanes write to different banks.
  __shared__ __align__(16) float sums[most_warps][tile_rows][tile_outputs + 4];
  constexpr int tile_packs = tile_outputs / pack_size;
  const int pack = blockIdx.x * tile_packs + threadIdx.x % tile_packs;
  const Stretch upper = stretch_of(product.weight, blockIdx.x * tile_outputs + lane() / 4);
  const Stretch lower = stretch_of(product.weight, blockIdx.x * tile_outputs + lane() / 4 + 8);
  Pack total = product.bias.load<__half>(0, pack);
  follow_last_kernel();

  const Stretch in = stretch_of(product.in, lesser<int>(blockIdx.y * tile_rows + lane() / 4, product.in.rows - 1));
  float tile[4] = {};
  multiply_add(tile, upper, lower, in);
  unrolled<4>([&](int at) { sums[threadIdx.x / 32][lane() % 4 * 2 + at % 2][at / 2 * 8 + lane() / 4] = tile[at]; });
  __syncthreads();

  const int index = threadIdx.x / tile_packs;
  const int row = blockIdx.y * tile_rows + index;
  if (index >= tile_rows || row >= product.out.rows) return;
  if (product.residual.data != nullptr) total = total + product.residual.load<__half>(row, pack);
#pragma unroll 4
  for (unsigned warp = 0; warp < blockDim.x / 32; ++warp) {
    unrolled<pack_size>([&](int at) { total[at] += sums[warp][index][threadIdx.x % tile_packs * pack_size + at]; });
  }
  product.out.store<__half>(row, pack, activated(total, product.activation));
}

}  // namespace

bool is_short(const Product& product, const Queue& queue) {
  return queue.is_hopper && product.in.rows <= most_rows && product.in.columns % Stretch::length == 0 &&
         product.in.columns <= most_warps * Stretch::length && product.out.columns % tile_outputs == 0;
}

void queue_short_product(const Product& product, const Queue& queue) {
  launch(multiply_short, dim3(product.out.columns / tile_outputs, blocks_for(product.out.rows, tile_rows)),
         32 * product.in.columns / Stretch::length, 0, queue.stream, product);
}

}  // namespace saccade::cuda
