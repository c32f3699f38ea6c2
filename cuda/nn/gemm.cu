#include <type_traits>

#include "cuda/nn/gemm_tile.cuh"

// A GEMM for any card, by CUTLASS's products of single warps. A block does one tile.
namespace saccade::cuda {
namespace {

using namespace nn;

#if __CUDA_ARCH__ >= 800
using WarpProduct = cute::SM80_16x8x16_F32F16F16F32_TN;
#else
using WarpProduct = cute::SM75_16x8x8_F32F16F16F32_TN;
#endif

/// A thread's share of the copying of one factor's tile: the same pack of several rows.
template <class Tile>
struct LoaderShare {
  static constexpr int packs = Tile::depth / pack_size;
  static constexpr int rows_a_turn = 32 * Tile::warps / packs;

  __device__ __forceinline__ static unsigned pack() { return threadIdx.x % packs; }
  __device__ __forceinline__ static unsigned row_at(int turn) {
    return turn * rows_a_turn + threadIdx.x / packs % rows_a_turn;
  }
};

/// Copies from a tensor. What lies beyond it is 0, and is not read.
template <class Tile, int count, bool is_woven>
class FactorLoader {
 public:
  __device__ __forceinline__ FactorLoader(const Tensor& factor, int first_row)
      : first_(factor.at<__half>(first_row + Share::row_at(0), Share::pack() * pack_size)),
        turns_apart_(Share::rows_a_turn * factor.stride),
        rows_left_(factor.rows - first_row - Share::row_at(0)),
        terms_left_(factor.columns - Share::pack() * pack_size) {}

  __device__ __forceinline__ void send_for(int step, __half (*to)[Tile::depth]) const {
    const int rows_left = step * Tile::depth < terms_left_ ? rows_left_ : 0;
    const __half* from = first_ + step * Tile::depth;
    unrolled<count / Share::rows_a_turn>([&](int turn) {
      const unsigned row = Share::row_at(turn);
      const unsigned place = is_woven ? row / 32 * 32 + row % 8 / 2 * 8 + row % 32 / 8 * 2 + row % 2 : row;
      copy_ahead(Tile::pack_of(to, place, Share::pack()), from, turn * Share::rows_a_turn < rows_left);
      from += turns_apart_;
    });
  }

 private:
  using Share = LoaderShare<Tile>;

  const __half* first_;
  int turns_apart_;
  int rows_left_;
  int terms_left_;
};

/// Copies what an Im2col would make, straight from its pictures.
template <class Tile>
class PatchLoader {
 public:
  __device__ __forceinline__ PatchLoader(const Im2col& patches, int first_row) : patches_(patches) {
    unrolled<turns>([&](int turn) {
      places_[turn] = Place::of(min(first_row + static_cast<int>(Share::row_at(turn)), patches.out.rows - 1),
                                patches.sides.over(patches.step));
    });
  }

  __device__ __forceinline__ void send_for(int step, __half (*to)[Tile::depth]) const {
    const int pack = step * Share::packs + Share::pack();
    const int tap = pack / patches_.in.packs();
    unrolled<turns>([&](int turn) {
      const Place from = patches_.source(places_[turn], tap % patches_.kernel, tap / patches_.kernel);
      copy_ahead(Tile::pack_of(to, Share::row_at(turn), Share::pack()),
                 patches_.in.at<__half>(from.row(patches_.sides), pack % patches_.in.packs() * pack_size),
                 pack < patches_.out.packs() && from.inside(patches_.sides));
    });
  }

 private:
  using Share = LoaderShare<Tile>;
  static constexpr int turns = Tile::rows / Share::rows_a_turn;

  const Im2col& patches_;
  Place places_[turns];
};

/// The input is a Tensor or an Im2col.
template <class Tile, class Input>
__global__ void __launch_bounds__(32 * Tile::warps, Tile::resident)
    multiply_in_warps(const __grid_constant__ Input input, const __grid_constant__ FusedGemm gemm) {
  extern __shared__ __align__(1024) std::byte gemm_memory[];
  auto& factors = *reinterpret_cast<typename Tile::Factors*>(gemm_memory);
  const Tile tile(gemm, blockIdx.x);
  const int steps = Tile::steps(gemm);
  constexpr int ahead = Tile::stages - 1;
  const FactorLoader<Tile, Tile::columns, true> weights(gemm.weight, tile.first_column);
  const std::conditional_t<std::is_same_v<Input, Im2col>, PatchLoader<Tile>, FactorLoader<Tile, Tile::rows, false>>
      inputs(input, tile.first_row);
  const auto send_for_weight = [&](int step) {
    if (step < steps) weights.send_for(step, factors.weight[step % Tile::stages]);
  };
  const auto send_for_input = [&](int step) {
    if (step < steps) inputs.send_for(step, factors.in[step % Tile::stages]);
    cute::cp_async_fence();
  };
  for (int step = 0; step < ahead; ++step) send_for_weight(step);
  prefetch(gemm.upcoming);
  follow_last_kernel();
  for (int step = 0; step < ahead; ++step) send_for_input(step);

  using cute::_;
  auto mma =
      cute::make_tiled_mma(WarpProduct{}, cute::Layout<cute::Shape<cute::Int<Tile::warps>, cute::_1, cute::_1>>{},
                           cute::Tile<cute::Int<16 * Tile::warps>, cute::_16, cute::_16>{});
  LaneResults<Tile, decltype(mma)> results(gemm, tile);
  const auto in = cute::as_position_independent_swizzle_tensor(Tile::as_tensor(factors.in));
  const auto weight = cute::as_position_independent_swizzle_tensor(Tile::as_tensor(factors.weight));
  auto left = mma.get_slice(threadIdx.x).partition_fragment_A(in(_, _, 0));
  auto right = mma.get_slice(threadIdx.x).partition_fragment_B(weight(_, _, 0));
  constexpr cute::Copy_Atom<cute::SM75_U32x4_LDSM_N, cute::half_t> load_matrices;
  constexpr int parts = Tile::depth / 16;
  constexpr int products_a_part = cute::size<2>(decltype(left.layout()){}) / parts;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    cute::cp_async_wait<ahead - 1>();
    __syncthreads();
    send_for_weight(step + ahead);
    send_for_input(step + ahead);
    const int stage = step % Tile::stages;
    unrolled<parts>([&](int part) {
      const auto load = [&](const auto& loader, const auto& from, auto& to) {
        const auto own = loader.get_slice(threadIdx.x);
        cute::copy(loader, own.partition_S(from)(_, _, part, stage), own.retile_D(to)(_, _, part));
      };
      load(cute::make_tiled_copy_A(load_matrices, mma), in, left);
      load(cute::make_tiled_copy_B(load_matrices, mma), weight, right);
      for (int at = part * products_a_part; at < (part + 1) * products_a_part; ++at)
        cute::gemm(mma, left(_, _, at), right(_, _, at), results.sums);
    });
    results.measure(factors.in[stage]);
  }
  results.write();
}

template <class Tile, class Input>
void queue_tiles(const Input& input, const FusedGemm& gemm, const Queue& queue) {
  constexpr int needed = sizeof(typename Tile::Factors);
  static_assert(needed <= 64 << 10, "sm_75 has no more");
  // Blocks that start early would crowd into the first multiprocessors to fall idle, so few blocks ask for more room.
  const int shared_bytes =
      std::max(needed, Tile::count(gemm) <= queue.multiprocessors ? queue.shared_bytes * 2 / 5 : 0);
  const auto kernel = multiply_in_warps<Tile, Input>;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, queue.shared_bytes));
  launch(kernel, Tile::count(gemm), 32 * Tile::warps, shared_bytes, queue.chain, input, gemm);
}

template <class Input>
void queue_in_warps(const Input& input, const FusedGemm& gemm, const Queue& queue) {
  using Narrow = GemmTile<64, 32, 4, 5, 3>;
  using Square = GemmTile<64, 64, 4, 3, 4>;
  using Wide = GemmTile<128, 128, 4, 2>;
  if (gemm.out.columns <= Narrow::columns || 4 * Square::count(gemm) <= 3 * queue.multiprocessors)
    return queue_tiles<Narrow>(input, gemm, queue);
  if (gemm.out.columns <= Square::columns || Wide::count(gemm) < queue.multiprocessors)
    return queue_tiles<Square>(input, gemm, queue);
  if (gemm.out.columns % Wide::columns == 0) return queue_tiles<Wide>(input, gemm, queue);
  queue_tiles<GemmTile<128, 96, 4, 2>>(input, gemm, queue);
}

}  // namespace

void queue_gemm(const FusedGemm& gemm, const Queue& queue) {
  if (!queue.is_hopper || !queue_hopper_gemm(gemm, queue)) queue_in_warps(gemm.in, gemm, queue);
}

void queue_convolution(const Im2col& patches, const FusedGemm& gemm, const Queue& queue) {
  // With many outputs, Hopper's own products gain more than writing the patches costs.
  if (!queue.is_hopper || gemm.out.columns <= 128) return queue_in_warps(patches, gemm, queue);
  queue_elementwise(patches, queue.chain);
  queue_gemm(gemm, queue);
}

}  // namespace saccade::cuda
