#include <algorithm>

#include "core/tracking/stages.hpp"
#include "cuda/tracking/block_team.cuh"
#include "cuda/tracking/stage_kernels.hpp"

namespace saccade::cuda {
namespace {

using namespace tracking;

template <class... Stages>
constexpr int block_threads = std::max({Stages::threads...});

/// A block does one part of one of the stages for one target.
template <class... Stages>
__global__ void __launch_bounds__(block_threads<Stages...>)
    run_stages(const __grid_constant__ Workspace workspace, int first_slot) {
  using Team = BlockTeam<block_threads<Stages...>>;
  __shared__ typename Team::Exchange exchange;
  alignas(16) __shared__ std::byte scratch[std::max({sizeof(typename Stages::Scratch)...})];
  Team team(exchange);
  const int slot = first_slot + blockIdx.x;
  int part = blockIdx.y;
  const auto run_if_mine = [&]<class Stage>(Stage) {
    if (part >= 0 && part < Stage::parts) {
      Stage::run(team, Job{workspace, workspace.targets[slot], slot, part},
                 reinterpret_cast<typename Stage::Scratch&>(scratch));
    }
    part -= Stage::parts;
  };
  (run_if_mine(Stages{}), ...);
}

struct Runner {
  static constexpr int band_rows = 2;

  const Launch& launch;

  template <class First, class... Others>
  void operator()(First, Others...) const {
    const dim3 blocks(launch.targets, (First::parts + ... + Others::parts));
    run_stages<First, Others...>
        <<<blocks, block_threads<First, Others...>, 0, launch.stream>>>(launch.workspace, launch.first_slot);
    check(cudaGetLastError());
    if (launch.clock != nullptr) launch.clock->mark(First::name, launch.stream);
  }
};

}  // namespace

void queue_start(const Launch& launch) {
  Runner run{launch};
  start_target(run);
}

void queue_finding(const Launch& launch) {
  Runner run{launch};
  open_frame(run);
  find_target(run);
}

void queue_learning(const Launch& launch) {
  Runner run{launch};
  learn_target(run);
}

std::string_view queue_step(const Launch& launch, int step) {
  SingleStep<Runner> run{{launch}, step};
  track_target(run);
  return run.name;
}

}  // namespace saccade::cuda
