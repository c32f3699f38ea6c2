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

/// A thread's share of the copying of one factor's tile. What lies beyond the factor is 0, and is not read.
template <class Tile, int count, bool is_woven>
class FactorLoader {
 public:
  __device__ __forceinline__ FactorLoader(const Tensor& factor, int first_row)
      : first_(factor.at<__half>(first_row + row_at(0), pack() * pack_size)),
        turns_apart_(rows_a_turn * factor.stride),
        rows_left_(factor.rows - first_row - row_at(0)),
        terms_left_(factor.columns - pack() * pack_size) {}

  __device__ __forceinline__ void send_for(int step, __half (*to)[Tile::depth]) const {
    const int rows_left = step * Tile::depth < terms_left_ ? rows_left_ : 0;
    const __half* from = first_ + step * Tile::depth;
    unrolled<count / rows_a_turn>([&](int turn) {
      const unsigned row = row_at(turn);
      const unsigned place = is_woven ? row / 32 * 32 + row % 8 / 2 * 8 + row % 32 / 8 * 2 + row % 2 : row;
      copy_ahead(Tile::pack_of(to, place, pack()), from, turn * rows_a_turn < rows_left);
      from += turns_apart_;
    });
  }

 private:
  static constexpr int packs = Tile::depth / pack_size;
  static constexpr int rows_a_turn = 32 * Tile::warps / packs;

  __device__ __forceinline__ static unsigned pack() { return threadIdx.x % packs; }
  __device__ __forceinline__ static unsigned row_at(int turn) {
    return turn * rows_a_turn + threadIdx.x / packs % rows_a_turn;
  }

  const __half* first_;
  int turns_apart_;
  int rows_left_;
  int terms_left_;
};

template <class Tile>
__global__ void __launch_bounds__(32 * Tile::warps, Tile::resident)
    multiply_in_warps(const __grid_constant__ Gemm gemm, const Upcoming upcoming) {
  extern __shared__ __align__(1024) std::byte gemm_memory[];
  auto& factors = *reinterpret_cast<typename Tile::Factors*>(gemm_memory);
  const Tile tile(gemm, blockIdx.x);
  const int steps = Tile::steps(gemm);
  constexpr int ahead = Tile::stages - 1;
  const FactorLoader<Tile, Tile::columns, true> weights(gemm.weight, tile.first_column);
  const FactorLoader<Tile, Tile::rows, false> inputs(gemm.in, tile.first_row);
  const auto send_for_weight = [&](int step) {
    if (step < steps) weights.send_for(step, factors.weight[step % Tile::stages]);
  };
  const auto send_for_input = [&](int step) {
    if (step < steps) inputs.send_for(step, factors.in[step % Tile::stages]);
    cute::cp_async_fence();
  };
  for (int step = 0; step < ahead; ++step) send_for_weight(step);
  prefetch(upcoming);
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

template <class Tile>
void queue_in_warps(const Gemm& gemm, const Upcoming& upcoming, const Queue& queue) {
  constexpr int shared_bytes = sizeof(typename Tile::Factors);
  static_assert(shared_bytes <= 64 << 10, "sm_75 has no more");
  check(cudaFuncSetAttribute(multiply_in_warps<Tile>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  launch(multiply_in_warps<Tile>, Tile::count(gemm), 32 * Tile::warps, shared_bytes, queue.chain, gemm, upcoming);
}

}  // namespace

void queue_gemm(const Gemm& gemm, const Upcoming& upcoming, const Queue& queue) {
  if (queue.is_hopper && queue_hopper_gemm(gemm, upcoming, queue)) return;
  using Wide = GemmTile<128, 128, 4, 2>;
  if (gemm.out.columns <= 64 || Wide::count(gemm) < queue.multiprocessors)
    return queue_in_warps<GemmTile<64, 64, 4, 3, 4>>(gemm, upcoming, queue);
  if (gemm.out.columns % 128 == 0) return queue_in_warps<Wide>(gemm, upcoming, queue);
  queue_in_warps<GemmTile<128, 96, 4, 2>>(gemm, upcoming, queue);
}

}  // namespace saccade::cuda
