#include <saccade/errors.hpp>

#include <cuda_fp16.h>

#include "cuda/launch.cuh"
#include "cuda/nn/kernels.hpp"

namespace saccade::cuda {
namespace {

using namespace nn;

constexpr int norm_threads = 128;

/// `lanes` neighbouring threads hold a row in their registers, `packs` each.
template <int lanes, int packs>
__global__ void __launch_bounds__(norm_threads) normalise(const Norm norm) {
  constexpr float share = 1.0F / (lanes * packs * pack_size);
  const int row = (block_from_end() * norm_threads + threadIdx.x) / lanes;
  const int lane = threadIdx.x % lanes;
  Pack values[packs];
  const auto mean_of = [&](const auto& term) {
    float sum = 0;
    unrolled<packs * pack_size>([&](int at) { sum += term(values[at / pack_size][at % pack_size]); });
    for (int distance = lanes / 2; distance > 0; distance /= 2) sum += __shfl_xor_sync(0xFFFFFFFF, sum, distance);
    return sum * share;
  };
  follow_last_kernel();
  Pack gains[packs];
  Pack biases[packs];
  unrolled<packs>([&](int pack) {
    values[pack] = norm.in.load<__half>(min(row, norm.in.rows - 1), pack * lanes + lane);
    gains[pack] = norm.gain.load<__half>(0, pack * lanes + lane);
    biases[pack] = norm.bias.load<__half>(0, pack * lanes + lane);
  });
  const float mean = mean_of([](float value) { return value; });
  const float scale = rsqrtf(mean_of([&](float value) { return square(value - mean); }) + norm.epsilon);
  if (row >= norm.in.rows) return;
  unrolled<packs>([&](int pack) {
    unrolled<pack_size>(
        [&](int at) { values[pack][at] = (values[pack][at] - mean) * scale * gains[pack][at] + biases[pack][at]; });
    if (norm.then_gelu) unrolled<pack_size>([&](int at) { values[pack][at] = gelu(values[pack][at]); });
    norm.out.store<__half>(row, pack * lanes + lane, values[pack]);
  });
}

template <int lanes, int packs>
bool queue_if_fits(const Norm& norm, const Queue& queue) {
  if (norm.in.packs() != lanes * packs) return false;
  launch(normalise<lanes, packs>, blocks_for(norm.in.rows * lanes, norm_threads), norm_threads, 0, queue.chain, norm);
  return true;
}

}  // namespace

void queue_norm(const Norm& norm, const Queue& queue) {
  const bool queued = queue_if_fits<2, 1>(norm, queue) || queue_if_fits<8, 1>(norm, queue) ||
                      queue_if_fits<32, 1>(norm, queue) || queue_if_fits<4, 3>(norm, queue) ||
                      queue_if_fits<8, 3>(norm, queue) || queue_if_fits<16, 3>(norm, queue) ||
                      queue_if_fits<32, 3>(norm, queue);
  if (!queued) throw DeviceError("there is no kernel for a norm of this width");
}

}  // namespace saccade::cuda
