#include <algorithm>
#include <numeric>
#include <saccade/errors.hpp>

#include "cuda/nn/attention.cuh"

// Attention with the matrix instructions of a single warp, which every card has.
namespace saccade::cuda {
namespace {

using namespace nn;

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

/// A warp's queries, as the left side of a product.
template <class S>
struct WarpQueries {
  std::uint32_t words[S::key_channels / 16][4];

  __device__ __forceinline__ WarpQueries(const Attention& attention, const BlockShare<S>& share) {
    constexpr int packs = S::key_channels / pack_size;
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int index = min(share.first_query + lane() / 4 + 8 * half, share.queries.count - 1);
      const __half* query = attention.queries.at<__half>(share.queries.row(index), share.head * S::key_channels);
#pragma unroll
      for (int first = 0; first < packs; first += 4) {
        PackWords own = PackWords::at(query + pack_size * (first + lane() % 4 % packs));
        trade_words(own.word);
        unrolled<std::min(packs, 4)>([&](int at) { words[(first + at) / 2][at % 2 * 2 + half] = own.word[at]; });
      }
    }
  }
};

template <class S>
__device__ __forceinline__ void attend(const WarpQueries<S>& queries, RunningSums<S>& warp,
                                       const typename S::Tile& tile, int real_keys) {
  typename RunningSums<S>::Logits logits = {};
#pragma unroll
  for (int step = 0; step < S::key_channels / 16; ++step) {
#pragma unroll
    for (int pair = 0; pair < S::keys / 16; ++pair) {
      std::uint32_t words[4];
      load_matrices<false>(words, &tile.keys[16 * pair + lane() / 16 * 8 + lane() % 8][16 * step + lane() / 8 % 2 * 8]);
      multiply_add(logits[2 * pair], queries.words[step], words[0], words[1]);
      multiply_add(logits[2 * pair + 1], queries.words[step], words[2], words[3]);
    }
  }
  typename RunningSums<S>::Weights weights;
  warp.weigh(logits, real_keys, weights);
#pragma unroll
  for (int step = 0; step < S::keys / 16; ++step) {
#pragma unroll
    for (int pair = 0; pair < S::value_channels / 16; ++pair) {
      std::uint32_t words[4];
      load_matrices<true>(words, &tile.values[16 * step + lane() % 16][16 * pair + lane() / 16 * 8]);
      multiply_add(warp.sums[2 * pair], weights[step], words[0], words[1]);
      multiply_add(warp.sums[2 * pair + 1], weights[step], words[2], words[3]);
    }
  }
}

template <class S>
__global__ void __launch_bounds__(S::threads) attend_in_tiles(const Attention attention, const Splits splits) {
  extern __shared__ uint4 shared[];
  auto* tiles = reinterpret_cast<typename S::Tile*>(shared);
  const BlockShare<S> share(attention, splits);
  follow_last_kernel();
  if (share.empty()) return;

  fetch_tile<S>(tiles[0], attention, share.keys, share.head, share.first_tile * S::keys);
  const WarpQueries<S> queries(attention, share);
  RunningSums<S> warp(attention.zero_keys(share.keys));
#pragma unroll 1
  for (int tile = share.first_tile; tile < share.end_tile; ++tile) {
    const int side = (tile - share.first_tile) % 2;
    finish_copies();
    if (tile + 1 < share.end_tile)
      fetch_tile<S>(tiles[1 - side], attention, share.keys, share.head, (tile + 1) * S::keys);
    if (share.first_query < share.queries.count) attend(queries, warp, tiles[side], share.keys.count - tile * S::keys);
  }
  warp.write(attention, share.queries, share.head, share.first_query, splits, blockIdx.z);
}

constexpr int merge_threads = 128;
constexpr int most_splits = 16;

/// For at most `count` splits.
template <int count>
__global__ void __launch_bounds__(merge_threads) merge_splits(const Attention attention, const Splits splits) {
  const int item = blockIdx.x * merge_threads + threadIdx.x;
  const int row = item / attention.out.packs();
  const int pack = item % attention.out.packs();
  const int channels = attention.value_channels();
  const int first = item / (channels / pack_size) * splits.count;
  const Tensor means{splits.means, 0, channels, channels};
  follow_last_kernel();
  if (row >= attention.out.rows) return;
  // All is sent for before any is used, since the waits are what takes the time.
  float2 weights[count];
  PackWords parts[count];
  unrolled<count>([&](int split) {
    const int place = first + min(split, splits.count - 1);
    weights[split] = splits.weights[place];
    parts[split] = PackWords::at(means.at<__half>(place, pack % means.packs() * pack_size));
  });
  const Pack residual = attention.residual.data != nullptr ? attention.residual.load<__half>(row, pack) : Pack{};
  float most = weights[0].x;
  unrolled<count>([&](int split) { most = fmaxf(most, weights[split].x); });
  float total = 0;
  Pack sum{};
  unrolled<count>([&](int split) {
    const float weight = split < splits.count ? weights[split].y * quick_exp2(weights[split].x - most) : 0;
    const Pack mean = parts[split].numbers();
    total += weight;
    unrolled<pack_size>([&](int lane) { sum[lane] += mean[lane] * weight; });
  });
  unrolled<pack_size>([&, scale = 1 / total](int lane) { sum[lane] = sum[lane] * scale + residual[lane]; });
  attention.out.store<__half>(row, pack, sum);
}

template <class S>
void queue_shape(const Attention& attention, const Queue& queue) {
  const Splits splits = plan_splits(attention, S::queries, S::keys, 2, queue);
  const int shared_bytes = std::min(blocks_for(attention.keys_of(0).count, S::keys), 2) * sizeof(typename S::Tile);
  check(cudaFuncSetAttribute(attend_in_tiles<S>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             2 * sizeof(typename S::Tile)));
  launch(attend_in_tiles<S>, attention_blocks(attention, S::queries, splits.count), S::threads, shared_bytes,
         queue.chain, attention, splits);
  queue_merge(attention, splits, queue);
}

}  // namespace

Splits plan_splits(const Attention& attention, int queries, int keys, int resident, const Queue& queue) {
  const int tiles = blocks_for(attention.keys_of(0).count, keys);
  const dim3 blocks = attention_blocks(attention, queries, 1);
  const int places = attention.out.rows * attention.heads;
  const int channels = attention.value_channels();
  const auto fitting = static_cast<int>(Queue::scratch_bytes / (places * (sizeof(float2) + channels * sizeof(__half))));
  const int filling = resident * queue.multiprocessors / static_cast<int>(blocks.x * blocks.y);
  // With fewer keys than this, a split takes longer to write and merge its wide sums than to compute them.
  const int paying = attention.keys_of(0).count / (channels / 2);
  const int count = attention.window > 0 ? 1 : std::max(std::min({filling, fitting, paying, tiles, most_splits}), 1);
  auto* means = static_cast<__half*>(queue.scratch);
  return {count, reinterpret_cast<float2*>(means + places * count * channels), means};
}

void queue_merge(const Attention& attention, const Splits& splits, const Queue& queue) {
  if (splits.count == 1) return;
  const auto merge = splits.count <= 4   ? merge_splits<4>
                     : splits.count <= 8 ? merge_splits<8>
                                         : merge_splits<most_splits>;
  launch(merge, blocks_for(attention.out.rows * attention.out.packs(), merge_threads), merge_threads, 0, queue.chain,
         attention, splits);
}

void queue_attention(const Attention& attention, const Queue& queue) {
  if (queue.is_hopper && queue_hopper_attention(attention, queue)) return;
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
  if (is(32, 32) && few_queries) return queue_shape<Shape<32, 32, 1, 16>>(attention, queue);
  if (is(32, 32)) return queue_shape<Shape<32, 32, 4, 64>>(attention, queue);
  if (is(16, 16) && few_keys) return queue_shape<Shape<16, 16, 4, 16>>(attention, queue);
  if (is(16, 16)) return queue_shape<Shape<16, 16, 1, 128>>(attention, queue);
  throw DeviceError("there is no kernel for an attention of these widths");
}

}  // namespace saccade::cuda
