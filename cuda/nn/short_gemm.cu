#include "cuda/launch.cuh"
#include "cuda/nn/kernels.hpp"
#include "cuda/nn/layers.cuh"
#include "cuda/nn/tensor_cores.cuh"

// A GEMM of a few rows takes as long as its chain of waits. From Hopper on, this kernel starts beside the one before
// it, and has its weights in registers when that ends. A block gives one tile, and each of its warps sums a stretch of
// the inputs.
namespace saccade::cuda {
namespace {

using namespace nn;

constexpr int tile_outputs = 16;
constexpr int tile_rows = 8;
constexpr int most_rows = 2 * tile_rows;
constexpr int most_warps = 32;

/// Of the thread's warp. The order of a sum's terms is free, so lanes keep whole packs.
__device__ __forceinline__ Stretch stretch_of(const Tensor& tensor, int row) {
  return Stretch(tensor.at<__half>(row, threadIdx.x / 32 * Stretch::length));
}

__global__ void __launch_bounds__(32 * most_warps) multiply_short(const Gemm gemm) {
  // Rows are padded, so that a warp's lanes write to different banks.
  __shared__ __align__(16) float sums[most_warps][tile_rows][tile_outputs + 4];
  constexpr int tile_packs = tile_outputs / pack_size;
  const int pack = blockIdx.x * tile_packs + threadIdx.x % tile_packs;
  const Stretch upper = stretch_of(gemm.weight, blockIdx.x * tile_outputs + lane() / 4);
  const Stretch lower = stretch_of(gemm.weight, blockIdx.x * tile_outputs + lane() / 4 + 8);
  Pack total = gemm.bias.load<__half>(0, pack);
  follow_last_kernel();

  const Stretch in = stretch_of(gemm.in, lesser<int>(blockIdx.y * tile_rows + lane() / 4, gemm.in.rows - 1));
  float tile[4] = {};
  multiply_add(tile, upper, lower, in);
  unrolled<4>([&](int at) { sums[threadIdx.x / 32][lane() % 4 * 2 + at % 2][at / 2 * 8 + lane() / 4] = tile[at]; });
  __syncthreads();

  const int index = threadIdx.x / tile_packs;
  const int row = blockIdx.y * tile_rows + index;
  if (index >= tile_rows || row >= gemm.out.rows) return;
  if (gemm.residual.data != nullptr) total = total + gemm.residual.load<__half>(row, pack);
#pragma unroll 4
  for (unsigned warp = 0; warp < blockDim.x / 32; ++warp) {
    unrolled<pack_size>([&](int at) { total[at] += sums[warp][index][threadIdx.x % tile_packs * pack_size + at]; });
  }
  gemm.out.store<__half>(row, pack, activated(total, gemm.activation));
}

}  // namespace

bool is_short(const Gemm& gemm) {
  return gemm.norm_epsilon == 0 && gemm.in.rows <= most_rows && gemm.in.columns % Stretch::length == 0 &&
         gemm.in.columns <= most_warps * Stretch::length && gemm.out.columns % tile_outputs == 0;
}

void queue_short_gemm(const Gemm& gemm, const Queue& queue) {
  launch(multiply_short, dim3(gemm.out.columns / tile_outputs, blocks_for(gemm.out.rows, tile_rows)),
         32 * gemm.in.columns / Stretch::length, 0, queue.chain, gemm);
}

}  // namespace saccade::cuda
