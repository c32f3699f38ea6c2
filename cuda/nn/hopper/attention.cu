#include <algorithm>

#include "cuda/nn/attention.cuh"
#include "cuda/nn/hopper/warpgroup.cuh"

// Attention with Hopper's matrix instructions. A block's two warpgroups share its tiles half a turn apart, so that one
// uses the tensor cores while the other takes its softmax (Shah et al., 2024).
namespace saccade::cuda {
namespace {

template <int key_width, int value_width, int tile, int tiles_ahead>
struct HopperShape {
  static constexpr int key_channels = key_width;
  static constexpr int value_channels = value_width;
  static constexpr int threads = 2 * warpgroup_threads;
  static constexpr int queries = threads / 2;
  static constexpr int keys = tile;
  static constexpr int ahead = tiles_ahead;
  static constexpr int places = ahead + 2;  ///< For tiles: those on their way, and one for each warpgroup.

  struct Tile {
    Panels<tile, key_width> keys;
    Panels<tile, value_width> values;
  };

  /// The queries stay out of registers: CUDA 13.0 may take those of a product's left side for dead once it is done, and
  /// so overwrite them before the loop's next turn.
  struct Shared {
    Panels<queries, key_width> own_queries;
    Tile tiles[places];
  };
};

template <int threads, int rows, int columns>
__device__ __forceinline__ void fetch_rows(Panels<rows, columns>& to, const nn::Tensor& from, const RowSet& taken,
                                           int head, int first) {
  using To = Panels<rows, columns>;
  const int pack = threadIdx.x % To::packs;
#pragma unroll
  for (int start = 0; start < rows; start += threads / To::packs) {
    const int index = start + threadIdx.x / To::packs;
    const bool real = first + index < taken.count;
    const __half* row = from.at<__half>(taken.row(real ? first + index : 0), head * columns + 8 * pack);
#pragma unroll
    for (int panel = 0; panel < columns / To::width; ++panel)
      copy_ahead(to.pack(panel, index, pack), row + panel * To::width, real);
  }
}

template <class S>
__global__ void __launch_bounds__(S::threads, 1) attend_in_warpgroups(const Attention attention, const Splits splits) {
  extern __shared__ __align__(1024) uint4 aligned_shared[];
  auto& queries = reinterpret_cast<typename S::Shared*>(aligned_shared)->own_queries;
  auto& tiles = reinterpret_cast<typename S::Shared*>(aligned_shared)->tiles;
  const BlockShare<S> share(attention, splits);
  follow_last_kernel();
  if (share.empty()) return;

  int fetched = share.first_tile;
  const auto fetch = [&] {
    if (fetched < share.end_tile) {
      typename S::Tile& tile = tiles[fetched % S::places];
      fetch_rows<S::threads>(tile.keys, attention.keys, share.keys, share.head, fetched * S::keys);
      fetch_rows<S::threads>(tile.values, attention.values, share.keys, share.head, fetched * S::keys);
    }
    ++fetched;
    end_copies();
  };
  const auto turn = [&] {
    finish_copies_for_products<S::ahead - 1>();
    fetch();
  };
  fetch_rows<S::threads>(queries, attention.queries, share.queries, share.head, blockIdx.y * S::queries);
  for (int tile = 0; tile < S::ahead; ++tile) fetch();
  RunningSums<S> warp(attention.zero_keys(share.keys));
  const int warpgroup = __shfl_sync(0xFFFFFFFF, threadIdx.x / warpgroup_threads, 0);
  const bool leads = warpgroup == 0;
  if (!leads) turn();
#pragma unroll 1
  for (int index = share.first_tile; index < share.end_tile; ++index) {
    const typename S::Tile& tile = tiles[index % S::places];
    if (leads) turn();
    typename RunningSums<S>::Logits logits;
    run_products(logits, [&] {
      constexpr int width = std::min(S::keys, 64);
      unrolled<S::key_channels / 16>([&](auto step) {
        unrolled<S::keys / width>([&](int part) {
          start_product<width, (step > 0)>(logits + 8 * part, queries.from(64 * warpgroup, 16 * step),
                                           tile.keys.from(64 * part, 16 * step));
        });
      });
    });
    if (!leads) turn();
    typename RunningSums<S>::Weights weights;
    warp.weigh(logits, share.keys.count - index * S::keys, weights);
    run_products(warp.sums, [&] {
      constexpr int width = S::value_channels % 64 == 0 ? 64 : S::value_channels;
      unrolled<S::keys / 16>([&](int step) {
        unrolled<S::value_channels / width>([&](int part) {
          start_adding<width>(warp.sums + 8 * part, weights[step], tile.values.from(16 * step, 64 * part));
        });
      });
    });
  }
  if (leads) turn();
  warp.write(attention, share.queries, share.head, share.first_query, splits, blockIdx.z);
}

template <class S>
bool queue_if_shaped(const Attention& attention, const Queue& queue) {
  if (attention.key_channels() != S::key_channels || attention.value_channels() != S::value_channels) return false;
  constexpr int shared_bytes = sizeof(typename S::Shared);
  check(cudaFuncSetAttribute(attend_in_warpgroups<S>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  const Splits splits = plan_splits(attention, S::queries, S::keys, 1, queue);
  launch(attend_in_warpgroups<S>, attention_blocks(attention, S::queries, splits.count), S::threads, shared_bytes,
         queue.chain, attention, splits);
  queue_merge(attention, splits, queue);
  return true;
}

}  // namespace

bool queue_hopper_attention(const Attention& attention, const Queue& queue) {
  // Fewer would leave a warpgroup idle.
  if (attention.queries_of(0).count <= 64) return false;
  // A window has too few keys to pay for a block that fills a multiprocessor, if others wait for it.
  if (attention.window > 0 && attention.groups() * attention.heads > queue.multiprocessors) return false;
  return queue_if_shaped<HopperShape<256, 256, 32, 2>>(attention, queue) ||
         queue_if_shaped<HopperShape<256, 64, 64, 2>>(attention, queue) ||
         queue_if_shaped<HopperShape<96, 96, 128, 2>>(attention, queue);
}

}  // namespace saccade::cuda
