#pragma once

#include <algorithm>

#include <cuda_fp16.h>

#include "cuda/launch.cuh"
#include "cuda/nn/kernels.hpp"
#include "cuda/nn/tensor_cores.cuh"

// Attention in one pass over the keys, with a running softmax (Dao, 2023). A warp keeps the sums of 16 queries in
// registers. Where the queries alone would not fill the card, the keys are split among blocks, and a second kernel
// merges their sums. This is what the kernels for all cards share.
namespace saccade::cuda {

using nn::Attention;
using nn::RowSet;
using nn::unrolled;

/// What each split leaves for each query of each head.
struct Splits {
  int count;
  float2* weights;  ///< The greatest logit, and the sum of the weights measured from it.
  __half* means;    ///< The values' weighted mean.
};

/// As many splits as give each multiprocessor `resident` blocks of so many queries, with tiles of so many keys.
[[nodiscard]] Splits plan_splits(const Attention& attention, int queries, int keys, int resident, const Queue& queue);
void queue_merge(const Attention& attention, const Splits& splits, const Queue& queue);

/// Returns false for a shape that Hopper's kernel does not take.
[[nodiscard]] bool queue_hopper_attention(const Attention& attention, const Queue& queue);

[[nodiscard]] inline dim3 attention_blocks(const Attention& attention, int queries, int splits) {
  return dim3(attention.groups() * attention.heads, blocks_for(attention.queries_of(0).count, queries), splits);
}

/// A block's share: some queries of one head of one group, and one split of its keys.
template <class S>
struct BlockShare {
  int head;
  RowSet queries;
  RowSet keys;
  int first_tile;
  int end_tile;
  int first_query;  ///< The first query of the thread's warp.

  __device__ BlockShare(const Attention& attention, const Splits& splits)
      : head(block_from_end() % attention.heads),
        queries(attention.queries_of(block_from_end() / attention.heads)),
        keys(attention.keys_of(block_from_end() / attention.heads)),
        first_tile(blocks_for(keys.count, S::keys) * blockIdx.z / splits.count),
        end_tile(blocks_for(keys.count, S::keys) * (blockIdx.z + 1) / splits.count),
        first_query(blockIdx.y * S::queries + threadIdx.x / 32 * 16) {}

  [[nodiscard]] __device__ bool empty() const { return blockIdx.y * S::queries >= queries.count; }
};

/// The sums of one warp's queries. A thread holds pairs of channels of two of them, eight apart.
template <class S>
class RunningSums {
 public:
  using Logits = float[S::keys / 8][4];
  using Weights = std::uint32_t[S::keys / 16][4];

  float sums[S::value_channels / 8][4] = {};

  __device__ __forceinline__ explicit RunningSums(int zero_keys) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      most_[half] = zero_keys > 0 ? 0 : -1e30F;
      total_[half] = lane() % 4 == 0 ? static_cast<float>(zero_keys) : 0;
    }
  }

  /// Turns the logits of a tile, of which the first `real_keys` count, into the left side of the values' product.
  __device__ __forceinline__ void weigh(Logits& logits, int real_keys, Weights& weights) {
    if (real_keys < S::keys) {
      unrolled<S::keys / 2>([&](int at) {
        if (at / 4 * 8 + lane() % 4 * 2 + at % 2 >= real_keys) logits[at / 4][at % 4] = -1e30F;
      });
    }
    exponentiate(logits);
    unrolled<S::keys / 4>([&](int at) {
      weights[at / 4][at % 4] = to_halves(logits[at / 2][at % 2 * 2], logits[at / 2][at % 2 * 2 + 1]);
    });
  }

  __device__ __forceinline__ void write(const Attention& attention, const RowSet& rows, int head, int first,
                                        const Splits& splits, int split) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const float total = across_row(total_[half], [](float a, float b) { return a + b; });
      const int index = first + lane() / 4 + 8 * half;
      const bool real = index < rows.count;
      const int row = rows.row(real ? index : 0);
      const int column = head * S::value_channels;
      __half* out = attention.out.at<__half>(row, column);
      const __half* residual =
          attention.residual.data != nullptr ? attention.residual.at<__half>(row, column) : nullptr;
      if (splits.count > 1) {
        const int place = (row * attention.heads + head) * splits.count + split;
        if (real && lane() % 4 == 0) splits.weights[place] = {most_[half] * logit_scale(), total};
        out = splits.means + place * S::value_channels;
        residual = nullptr;
      }
      store_mean(half, 1 / total, residual, real ? out : nullptr);
    }
  }

 private:
  /// To the base 2.
  __device__ static float logit_scale() { return 1.44269504F * rsqrtf(S::key_channels); }

  /// Four neighbouring threads share a query.
  template <class Fold>
  __device__ __forceinline__ static float across_row(float value, const Fold& fold) {
    value = fold(value, __shfl_xor_sync(0xFFFFFFFF, value, 1));
    return fold(value, __shfl_xor_sync(0xFFFFFFFF, value, 2));
  }

  /// The whole warp calls it, with no `out` for a query that is not real.
  __device__ __forceinline__ void store_mean(int half, float scale, const __half* residual, __half* out) const {
    constexpr int packs = S::value_channels / 8;
#pragma unroll
    for (int first = 0; first < packs; first += 4) {
      PackWords own{};
      unrolled<std::min(packs, 4)>([&](int at) {
        own.word[at] = to_halves(sums[first + at][2 * half] * scale, sums[first + at][2 * half + 1] * scale);
      });
      trade_words(own.word);
      const int column = 8 * (first + lane() % 4 % packs);
      if (residual != nullptr) {
        const PackWords added = PackWords::at(residual + column);
        unrolled<4>([&](int at) {
          own.word[at] = to_halves(own.pair(at).x + added.pair(at).x, own.pair(at).y + added.pair(at).y);
        });
      }
      if (out != nullptr && lane() % 4 < packs) *reinterpret_cast<PackWords*>(out + column) = own;
    }
  }

  /// Turns logits into weights from the greatest so far, and rescales what has been summed to that.
  __device__ __forceinline__ void exponentiate(Logits& logits) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      float most = most_[half];
      unrolled<S::keys / 4>([&](int at) { most = fmaxf(most, logits[at / 2][2 * half + at % 2]); });
      most = across_row(most, [](float a, float b) { return fmaxf(a, b); });
      const float fade = quick_exp2((most_[half] - most) * logit_scale());
      most_[half] = most;
      total_[half] *= fade;
      unrolled<S::keys / 4>([&](int at) {
        float& logit = logits[at / 2][2 * half + at % 2];
        total_[half] += logit = quick_exp2(logit * logit_scale() - most * logit_scale());
      });
      unrolled<S::value_channels / 4>([&](int at) { sums[at / 2][2 * half + at % 2] *= fade; });
    }
  }

  float most_[2];
  float total_[2];  ///< This thread's share.
};

}  // namespace saccade::cuda
