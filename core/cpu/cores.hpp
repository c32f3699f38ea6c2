#pragma once

namespace saccade::cpu {

/// The cores that this thread may use: `taskset`, a container or a cluster's scheduler may grant only some.
[[nodiscard]] int usable_cores();

/// What a setting of threads comes to, where 0 means one a core.
[[nodiscard]] inline int threads_for(int setting) { return setting > 0 ? setting : usable_cores(); }

}  // namespace saccade::cpu
