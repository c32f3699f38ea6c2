#pragma once

#include <algorithm>

#include "cuda/tracking/crew_team.cuh"
#include "cuda/tracking/stage_kernels.hpp"

// How stages become kernels.
namespace saccade::cuda {

template <class... Stages>
constexpr int block_threads = std::max({Stages::threads...});

/// Even a block that returns at once takes its time, so a block of seldom stages serves several targets.
template <class Stage>
concept Seldom = Stage::seldom;
template <class... Stages>
constexpr bool shares_blocks = (Seldom<Stages> && ...);
inline constexpr int most_shared_blocks = 32;

/// A stage that shares work out says for which jobs, and how many blocks gain by it.
template <class Stage>
concept Sharing = Stage::largest_crew > 1;

/// A block does one part of one of the stages, for one target or for every gridDim.x-th.
template <class... Stages>
__global__ void __launch_bounds__(block_threads<Stages...>)
    run_stages(const __grid_constant__ tracking::Workspace workspace, int first_slot, int targets, CrewBoard* boards) {
  using Team = CrewTeam<block_threads<Stages...>>;
  __shared__ typename Team::Exchange exchange;
  alignas(16) __shared__ std::byte scratch[std::max({sizeof(typename Stages::Scratch)...})];
  Team team(exchange, boards);
  int part = blockIdx.y;
  const auto run = [&]<class Stage>(Stage) {
    const auto job_for = [&](int turn) {
      return tracking::job_of<Stage>(workspace, first_slot + blockIdx.x + turn * gridDim.x, part);
    };
    const auto work = [&](const auto& job) {
      if constexpr (Sharing<Stage>) {
        if (!team.joins(Stage::shares_out(job))) return;
      }
      Stage::run(team, job, reinterpret_cast<typename Stage::Scratch&>(scratch));
    };
    if constexpr (shares_blocks<Stages...>) {
      const int turn = threadIdx.x % 32;
      unsigned busy =
          __ballot_sync(0xFFFFFFFF, blockIdx.x + turn * gridDim.x < targets && Stage::has_work(job_for(turn)));
      for (; busy != 0; busy &= busy - 1) work(job_for(__ffs(busy) - 1));
    } else if (tracking::has_work<Stage>(job_for(0))) {
      work(job_for(0));
    }
  };
  const auto run_if_mine = [&]<class Stage>(Stage stage) {
    if (part >= 0 && part < Stage::parts) run(stage);
    part -= Stage::parts;
  };
  (run_if_mine(Stages{}), ...);
}

struct StageRunner {
  static constexpr int band_rows = 2;

  const Launch& launch;

  template <class First, class... Others>
  void operator()(First, Others...) const {
    if (launch.targets == 0) return;
    dim3 blocks(shares_blocks<First, Others...> ? std::min(launch.targets, most_shared_blocks) : launch.targets,
                (First::parts + ... + Others::parts));
    if constexpr (Sharing<First>)
      blocks.z = std::clamp<int>(launch.crews.multiprocessors / (blocks.x * blocks.y), 1, First::largest_crew);
    launch.chain.add(run_stages<First, Others...>, {blocks, blocks.z > 1}, block_threads<First, Others...>,
                     launch.workspace, launch.first_slot, launch.targets, launch.crews.boards);
    if (launch.clock != nullptr) launch.clock->mark(First::name);
  }
};

}  // namespace saccade::cuda
