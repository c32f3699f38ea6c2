#include <cutlass/pipeline/sm90_pipeline.hpp>
#include <saccade/errors.hpp>

#include "cuda/context.hpp"
#include "cuda/nn/gemm_tile.cuh"

// A GEMM by CUTLASS's products of Hopper's warpgroups. A block does several tiles in turn. Its last warp keeps the copy
// engine ahead of the others, also from one tile to the next.
namespace saccade::cuda {
namespace {

using namespace nn;

/// How the copy engine reads the factors. What lies beyond one is 0.
struct FactorMaps {
  CUtensorMap in;
  CUtensorMap weight;
};

template <class Tile>
struct Ring {
  typename Tile::Factors factors;
  cutlass::arch::ClusterTransactionBarrier filled[Tile::stages];
  cutlass::arch::ClusterBarrier emptied[Tile::stages];
};

/// For one thread. The first weights are sent for while the last kernel still runs.
template <class Tile>
__device__ __forceinline__ void feed(const Gemm& gemm, const FactorMaps& maps, Ring<Tile>& ring) {
  constexpr auto cached = static_cast<std::uint64_t>(cute::TMA::CacheHintSm90::EVICT_NORMAL);
  const auto filled = [&](int stage) { return reinterpret_cast<std::uint64_t*>(&ring.filled[stage]); };
  const auto send_for_weight = [&](const Tile& tile, int step, int stage) {
    ring.filled[stage].arrive_and_expect_tx(sizeof(ring.factors) / Tile::stages);
    cute::SM90_TMA_LOAD_5D::copy(&maps.weight, filled(stage), cached, ring.factors.weight[stage], step * Tile::depth, 0,
                                 0, 0, tile.first_column / Tile::woven_rows);
  };
  const int steps = Tile::steps(gemm);
  const int early = min(steps, Tile::stages);
  cute::prefetch_tma_descriptor(reinterpret_cast<const cute::TmaDescriptor*>(&maps.in));
  for (int step = 0; step < early; ++step) send_for_weight(Tile(gemm, blockIdx.x), step, step);
  follow_last_kernel();
  cutlass::PipelineState<Tile::stages> place;
  for (int number = blockIdx.x; number < Tile::count(gemm); number += gridDim.x) {
    const Tile tile(gemm, number);
    for (int step = 0; step < steps; ++step, ++place) {
      if (static_cast<int>(place.count()) >= early) {
        ring.emptied[place.index()].wait(place.phase() ^ 1);
        send_for_weight(tile, step, place.index());
      }
      cute::SM90_TMA_LOAD_2D::copy(&maps.in, filled(place.index()), cached, ring.factors.in[place.index()],
                                   step * Tile::depth, tile.first_row);
    }
  }
}

template <class Tile>
__device__ __forceinline__ void multiply(const FusedGemm& gemm, Ring<Tile>& ring) {
  using cute::_;
  using cute::half_t;
  auto mma = cute::make_tiled_mma(
      cute::GMMA::ss_op_selector<half_t, half_t, float, cute::Shape<cute::_64, cute::Int<Tile::columns>, cute::_64>>(),
      cute::Layout<cute::Shape<cute::Int<Tile::warps / 4>, cute::_1, cute::_1>>{});
  const auto own = mma.get_slice(128 * cutlass::canonical_warp_group_idx());
  const auto left = own.make_fragment_A(own.partition_A(Tile::as_tensor(ring.factors.in)));
  const auto right = own.make_fragment_B(own.partition_B(Tile::as_tensor(ring.factors.weight)));
  const auto release = [&](int stage) {
    __syncwarp();
    if (lane() == 0) ring.emptied[stage].arrive();
  };
  const int steps = Tile::steps(gemm);
  follow_last_kernel();
  cutlass::PipelineState<Tile::stages> place;
  for (int number = blockIdx.x; number < Tile::count(gemm); number += gridDim.x) {
    LaneResults<Tile, decltype(mma)> results(gemm, Tile(gemm, number));
    const auto start_step = [&] {
      const int stage = place.index();
      ring.filled[stage].wait(place.phase());
      ++place;
      cute::warpgroup_arrive();
      cute::gemm(mma, left(_, _, _, stage), right(_, _, _, stage), results.sums);
      cute::warpgroup_commit_batch();
      results.measure(ring.factors.in[stage]);
      return stage;
    };
    cute::warpgroup_fence_operand(results.sums);
    int last = start_step();
#pragma unroll 1
    for (int step = 1; step < steps; ++step) {
      const int stage = start_step();
      cute::warpgroup_wait<1>();
      release(last);
      last = stage;
    }
    cute::warpgroup_wait<0>();
    cute::warpgroup_fence_operand(results.sums);
    release(last);
    results.write();
  }
}

template <class Tile>
__global__ void __launch_bounds__(32 * Tile::warps + 32, Tile::resident)
    multiply_in_warpgroups(const __grid_constant__ FusedGemm gemm, const __grid_constant__ FactorMaps maps) {
  extern __shared__ __align__(1024) std::byte gemm_memory[];
  auto& ring = *reinterpret_cast<Ring<Tile>*>(gemm_memory);
  if (threadIdx.x < Tile::stages) {
    ring.filled[threadIdx.x].init(1);
    ring.emptied[threadIdx.x].init(Tile::warps);
    cutlass::arch::fence_barrier_init();
  }
  __syncthreads();
  prefetch(gemm.upcoming);
  if (cutlass::canonical_warp_idx_sync() < Tile::warps) {
    multiply(gemm, ring);
  } else if (cute::elect_one_sync()) {
    feed(gemm, maps, ring);
  }
}

/// One way to go through a factor.
struct Axis {
  int count;
  int rows_apart;  ///< From one place to the next.
  int taken;       ///< By one copy.
};

/// The first axis goes along a row, and these follow it.
CUtensorMap map_of(const Tensor& factor, int depth, std::initializer_list<Axis> axes) {
  constexpr int most = 5;
  cuuint64_t counts[most]{static_cast<cuuint64_t>(factor.columns)};
  cuuint64_t bytes_apart[most]{};
  cuuint32_t taken[most]{static_cast<cuuint32_t>(depth)};
  constexpr cuuint32_t every[most]{1, 1, 1, 1, 1};
  cuuint32_t rank = 1;
  for (const Axis& axis : axes) {
    bytes_apart[rank - 1] = sizeof(__half) * axis.rows_apart * factor.stride;
    counts[rank] = axis.count;
    taken[rank++] = axis.taken;
  }
  static auto* const encode = driver_function<decltype(cuTensorMapEncodeTiled)>("cuTensorMapEncodeTiled");
  CUtensorMap map{};
  if (encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, rank, factor.data, counts, bytes_apart, taken, every,
             CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
             CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS) {
    throw DeviceError("the GPU's copy engine cannot read a tensor of this shape");
  }
  return map;
}

template <class Tile>
void queue_in_warpgroups(const FusedGemm& gemm, const Queue& queue) {
  constexpr int woven = Tile::woven_rows;
  const FactorMaps maps{
      map_of(gemm.in, Tile::depth, {{gemm.in.rows, 1, Tile::rows}}),
      map_of(gemm.weight, Tile::depth,
             {{2, 1, 2}, {4, 8, 4}, {4, 2, 4}, {gemm.weight.rows / woven, woven, Tile::columns / woven}})};
  constexpr int shared_bytes = sizeof(Ring<Tile>);
  check(cudaFuncSetAttribute(multiply_in_warpgroups<Tile>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  launch(multiply_in_warpgroups<Tile>, std::min(Tile::count(gemm), Tile::resident * queue.multiprocessors),
         32 * Tile::warps + 32, shared_bytes, queue.chain, gemm, maps);
}

}  // namespace

// By a rule that fits the times of the networks' shapes within a pass on an H100. Every tile sums its terms in the same
// order.
bool queue_hopper_gemm(const FusedGemm& gemm, const Queue& queue) {
  using Narrow = GemmTile<64, 32, 4, 8>;
  using Square = GemmTile<64, 64, 4, 6>;
  using Wider = GemmTile<64, 96, 4, 5>;
  using Widest = GemmTile<64, 128, 4, 4>;
  using Tall = GemmTile<128, 96, 8, 4>;
  using Large = GemmTile<128, 192, 8, 5, 1>;
  const int columns = gemm.out.columns;
  const int blocks = queue.multiprocessors;
  if (columns % Square::woven_rows != 0) return false;
  const bool is_heavy = columns % Large::columns == 0 && gemm.in.columns >= 384 && columns * gemm.in.columns > 400'000;
  const auto queue_best = 4 * Square::count(gemm) <= 3 * blocks                    ? queue_in_warpgroups<Narrow>
                          : columns <= 64 || 2 * Square::count(gemm) <= 3 * blocks ? queue_in_warpgroups<Square>
                          : columns % Wider::columns != 0                          ? queue_in_warpgroups<Widest>
                          : Wider::count(gemm) <= 2 * blocks                       ? queue_in_warpgroups<Wider>
                          : is_heavy && 10 * Large::count(gemm) >= 9 * blocks      ? queue_in_warpgroups<Large>
                                                                                   : queue_in_warpgroups<Tall>;
  queue_best(gemm, queue);
  return true;
}

}  // namespace saccade::cuda
