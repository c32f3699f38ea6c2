#include "core/cpu/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <thread>

namespace saccade::cpu {

int usable_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  // The machine has more cores than the set holds.
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

}  // namespace saccade::cpu
