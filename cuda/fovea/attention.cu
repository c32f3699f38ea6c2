#include <algorithm>
#include <numeric>
#include <saccade/errors.hpp>

#include "cuda/fovea/launch.cuh"
#include "cuda/fovea/tensor_cores.cuh"

// Attention in one pass over the keys, with a running softmax (Dao, 2023). A warp keeps 16 queries and their sums in
// registers. Where the queries alone would not fill the card, the keys are split among blocks, and a second kernel
// merges their sums.
namespace saccade::cuda {
namespace {

using namespace fovea;

/// What each split leaves for each query of each head.
struct Splits {
  int count;
  float2* weights;  ///< The greatest logit, and the sum of the weights measured from it.
  __half* means;    ///< The values' weighted mean.
};

template <int key_width, int value_width, int warp_count, int tile>
struct Shape {
  static constexpr int key_channels = key_width;
  static constexpr int value_channels = value_width;
  static constexpr int threads = 32 * warp_count;
  static constexpr int queries = 16 * warp_count;
  static constexpr int keys = tile;

  /// Rows are padded, so that eight of them start in different banks.
  struct Tile {
    __half keys[tile][key_width + 8];
    __half values[tile][value_width + 8];
  };
};

template <class S>
__device__ __forceinline__ void fetch_tile(typename S::Tile& tile, const Attention& attention, const RowSet& keys,
                                           int head, int first) {
  constexpr int sharers = std::gcd(8, S::key_channels / pack_size);  // Threads to a row.
#pragma unroll
  for (int start = 0; start < S::keys; start += S::threads / sharers) {
    const int index = start + threadIdx.x / sharers;
    if (index >= S::keys) break;
    const bool real = first + index < keys.count;
    const int row = keys.row(real ? first + index : 0);
    const int column = threadIdx.x % sharers * pack_size;
    const __half* key = attention.keys.at<__half>(row, head * S::key_channels + column);
    const __half* value = attention.values.at<__half>(row, head * S::value_channels + column);
#pragma unroll
    for (int at = 0; at < S::key_channels; at += sharers * pack_size)
      copy_ahead(&tile.keys[index][column + at], key + at, real);
#pragma unroll
    for (int at = 0; at < S::value_channels; at += sharers * pack_size)
      copy_ahead(&tile.values[index][column + at], value + at, real);
  }
}

/// One warp's queries. A thread holds pairs of channels of two of them, eight apart.
template <class S>
class WarpQueries {
 public:
  __device__ __forceinline__ WarpQueries(const Attention& attention, const RowSet& rows, int head, int first,
                                         int zero_keys) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int index = min(first + lane() / 4 + 8 * half, rows.count - 1);
      const __half* query = attention.queries.at<__half>(rows.row(index), head * S::key_channels + lane() % 4 * 2);
#pragma unroll
      for (int pack = 0; pack < S::key_channels / 8; ++pack) {
        queries_[pack / 2][pack % 2 * 2 + half] = *reinterpret_cast<const std::uint32_t*>(query + 8 * pack);
      }
      if (attention.query_turns.data != nullptr) turn(half, attention.query_turns.at<__half>(index, lane() % 4 * 2));
      most_[half] = zero_keys > 0 ? 0 : -1e30F;
      total_[half] = lane() % 4 == 0 ? static_cast<float>(zero_keys) : 0;
    }
  }

  __device__ __forceinline__ void attend(const typename S::Tile& tile, int real_keys) {
    float logits[S::keys / 8][4] = {};
#pragma unroll
    for (int step = 0; step < S::key_channels / 16; ++step) {
#pragma unroll
      for (int pair = 0; pair < S::keys / 16; ++pair) {
        std::uint32_t words[4];
        load_matrices<false>(words,
                             &tile.keys[16 * pair + lane() / 16 * 8 + lane() % 8][16 * step + lane() / 8 % 2 * 8]);
        multiply_add(logits[2 * pair], queries_[step], words[0], words[1]);
        multiply_add(logits[2 * pair + 1], queries_[step], words[2], words[3]);
      }
    }
    if (real_keys < S::keys) {
      unrolled<S::keys / 2>([&](int at) {
        if (at / 4 * 8 + lane() % 4 * 2 + at % 2 >= real_keys) logits[at / 4][at % 4] = -1e30F;
      });
    }
    weigh(logits);
#pragma unroll
    for (int step = 0; step < S::keys / 16; ++step) {
      const float* left = logits[2 * step];
      const float* right = logits[2 * step + 1];
      const std::uint32_t weights[4] = {to_halves(left[0], left[1]), to_halves(left[2], left[3]),
                                        to_halves(right[0], right[1]), to_halves(right[2], right[3])};
#pragma unroll
      for (int pair = 0; pair < S::value_channels / 16; ++pair) {
        std::uint32_t words[4];
        load_matrices<true>(words, &tile.values[16 * step + lane() % 16][16 * pair + lane() / 16 * 8]);
        multiply_add(sums_[2 * pair], weights, words[0], words[1]);
        multiply_add(sums_[2 * pair + 1], weights, words[2], words[3]);
      }
    }
  }

  __device__ __forceinline__ void write(const Attention& attention, const RowSet& rows, int head, int first,
                                        const Splits& splits, int split) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const float total = across_row(total_[half], [](float a, float b) { return a + b; });
      const int index = first + lane() / 4 + 8 * half;
      if (index >= rows.count) continue;
      const int row = rows.row(index);
      const int column = head * S::value_channels + lane() % 4 * 2;
      __half* out = attention.out.at<__half>(row, column);
      const __half* residual =
          attention.residual.data != nullptr ? attention.residual.at<__half>(row, column) : nullptr;
      if (splits.count > 1) {
        const int place = (row * attention.heads + head) * splits.count + split;
        if (lane() % 4 == 0) splits.weights[place] = {most_[half] * logit_scale(), total};
        out = splits.means + place * S::value_channels + lane() % 4 * 2;
        residual = nullptr;
      }
      const float scale = 1 / total;
#pragma unroll
      for (int pack = 0; pack < S::value_channels / 8; ++pack) {
        const float2 added = residual != nullptr ? pair_at(residual + 8 * pack) : float2{};
        *reinterpret_cast<std::uint32_t*>(out + 8 * pack) =
            to_halves(sums_[pack][2 * half] * scale + added.x, sums_[pack][2 * half + 1] * scale + added.y);
      }
    }
  }

 private:
  __device__ static int lane() { return threadIdx.x % 32; }
  /// To the base 2.
  __device__ static float logit_scale() { return 1.44269504F * rsqrtf(S::key_channels); }

  /// Four neighbouring threads share a query.
  template <class Fold>
  __device__ __forceinline__ static float across_row(float value, const Fold& fold) {
    value = fold(value, __shfl_xor_sync(0xFFFFFFFF, value, 1));
    return fold(value, __shfl_xor_sync(0xFFFFFFFF, value, 2));
  }

  __device__ __forceinline__ void turn(int half, const __half* turns) {
#pragma unroll
    for (int pack = 0; pack < S::key_channels / 8; ++pack) {
      std::uint32_t& word = queries_[pack / 2][pack % 2 * 2 + half];
      const float2 query = __half22float2(*reinterpret_cast<const __half2*>(&word));
      const float2 by = pair_at(turns + 8 * pack);
      word = to_halves(query.x * by.x - query.y * by.y, query.y * by.x + query.x * by.y);
    }
  }

  /// Turns logits into weights from the greatest so far, and rescales what has been summed to that.
  __device__ __forceinline__ void weigh(float (&logits)[S::keys / 8][4]) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      float most = most_[half];
      unrolled<S::keys / 4>([&](int at) { most = fmaxf(most, logits[at / 2][2 * half + at % 2]); });
      most = across_row(most, [](float a, float b) { return fmaxf(a, b); });
      const float fade = exp2f((most_[half] - most) * logit_scale());
      most_[half] = most;
      total_[half] *= fade;
      unrolled<S::keys / 4>([&](int at) {
        float& logit = logits[at / 2][2 * half + at % 2];
        total_[half] += logit = exp2f(logit * logit_scale() - most * logit_scale());
      });
      unrolled<S::value_channels / 4>([&](int at) { sums_[at / 2][2 * half + at % 2] *= fade; });
    }
  }

  std::uint32_t queries_[S::key_channels / 16][4];
  float sums_[S::value_channels / 8][4] = {};
  float most_[2];
  float total_[2];  ///< This thread's share.
};

/// A block takes some queries of one head of one group, and one split of its keys.
template <class S>
__global__ void __launch_bounds__(S::threads) attend_in_tiles(const Attention attention, const Splits splits) {
  extern __shared__ uint4 shared[];
  auto* tiles = reinterpret_cast<typename S::Tile*>(shared);
  const int group = blockIdx.x / attention.heads;
  const int head = blockIdx.x % attention.heads;
  const int split = blockIdx.z;
  const RowSet queries = attention.queries_of(group);
  const RowSet keys = attention.keys_of(group);
  const int tile_count = blocks_for(keys.count, S::keys);
  const int first_tile = tile_count * split / splits.count;
  const int end_tile = tile_count * (split + 1) / splits.count;
  const int first_query = blockIdx.y * S::queries + threadIdx.x / 32 * 16;
  if (blockIdx.y * S::queries >= queries.count) return;

  fetch_tile<S>(tiles[0], attention, keys, head, first_tile * S::keys);
  WarpQueries<S> warp(attention, queries, head, first_query, attention.zero_keys(keys));
#pragma unroll 1
  for (int tile = first_tile; tile < end_tile; ++tile) {
    const int side = (tile - first_tile) % 2;
    finish_copies();
    if (tile + 1 < end_tile) fetch_tile<S>(tiles[1 - side], attention, keys, head, (tile + 1) * S::keys);
    if (first_query < queries.count) warp.attend(tiles[side], keys.count - tile * S::keys);
  }
  warp.write(attention, queries, head, first_query, splits, split);
}

constexpr int merge_threads = 128;
constexpr int most_splits = 16;

__global__ void __launch_bounds__(merge_threads) merge_splits(const Attention attention, const Splits splits) {
  const int item = blockIdx.x * merge_threads + threadIdx.x;
  const int row = item / attention.out.packs();
  const int pack = item % attention.out.packs();
  const int channels = attention.value_channels();
  const int first = item / (channels / pack_size) * splits.count;
  const Tensor means{splits.means, 0, channels, channels};
  if (row >= attention.out.rows) return;
  float most = -1e30F;
  float total = 0;
  Pack sum{};
#pragma unroll 8
  for (int place = first; place < first + splits.count; ++place) {
    const float2 weights = splits.weights[place];
    const Pack mean = means.load<__half>(place, pack % means.packs());
    const float fade = exp2f(most - fmaxf(most, weights.x));
    most = fmaxf(most, weights.x);
    const float weight = weights.y * exp2f(weights.x - most);
    total = total * fade + weight;
    unrolled<pack_size>([&](int lane) { sum[lane] = sum[lane] * fade + mean[lane] * weight; });
  }
  unrolled<pack_size>([&](int lane) { sum[lane] /= total; });
  if (attention.residual.data != nullptr) sum = sum + attention.residual.load<__half>(row, pack);
  attention.out.store<__half>(row, pack, sum);
}

template <class S>
void queue_shape(const Attention& attention, const Queue& queue) {
  const int tiles = blocks_for(attention.keys_of(0).count, S::keys);
  dim3 blocks(attention.groups() * attention.heads, blocks_for(attention.queries_of(0).count, S::queries));
  const int places = attention.out.rows * attention.heads;
  const auto fitting =
      static_cast<int>(Queue::scratch_bytes / (places * (sizeof(float2) + S::value_channels * sizeof(__half))));
  const int filling = queue.multiprocessors / static_cast<int>(blocks.x * blocks.y);
  const int count = attention.window > 0 ? 1 : std::max(std::min({filling, fitting, tiles, most_splits}), 1);
  auto* means = static_cast<__half*>(queue.scratch);
  const Splits splits{count, reinterpret_cast<float2*>(means + places * count * S::value_channels), means};
  blocks.z = count;
  const int shared_bytes = std::min(tiles, 2) * sizeof(typename S::Tile);
  check(cudaFuncSetAttribute(attend_in_tiles<S>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             2 * sizeof(typename S::Tile)));
  launch(attend_in_tiles<S>, blocks, S::threads, shared_bytes, queue, attention, splits);
  if (count == 1) return;
  launch(merge_splits, blocks_for(attention.out.rows * attention.out.packs(), merge_threads), merge_threads, 0, queue,
         attention, splits);
}

}  // namespace

void queue_attention(const Attention& attention, const Queue& queue) {
  const auto is = [&](int key_channels, int value_channels) {
    return attention.key_channels() == key_channels && attention.value_channels() == value_channels;
  };
  const bool few_queries = attention.queries_of(0).count <= 16;
  const bool few_keys = attention.keys_of(0).count <= 16;
  using Widest = Shape<256, 256, 4, 32>;
  if (is(256, 256) && static_cast<int>(2 * sizeof(Widest::Tile)) <= queue.shared_bytes)
    return queue_shape<Widest>(attention, queue);
  if (is(256, 256)) return queue_shape<Shape<256, 256, 4, 16>>(attention, queue);
  if (is(256, 64)) return queue_shape<Shape<256, 64, 4, 32>>(attention, queue);
  if (is(96, 96) && few_queries) return queue_shape<Shape<96, 96, 1, 16>>(attention, queue);
  if (is(96, 96)) return queue_shape<Shape<96, 96, 4, 64>>(attention, queue);
  if (is(32, 32)) return queue_shape<Shape<32, 32, 1, 16>>(attention, queue);
  if (is(16, 16) && few_keys) return queue_shape<Shape<16, 16, 4, 16>>(attention, queue);
  if (is(16, 16)) return queue_shape<Shape<16, 16, 1, 128>>(attention, queue);
  throw DeviceError("there is no kernel for an attention of these widths");
}

}  // namespace saccade::cuda
