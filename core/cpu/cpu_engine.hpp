#pragma once

#include <memory>

#include "core/tracking/engine.hpp"

namespace saccade::cpu {

/// The CPU backend, which gives each thread whole targets. 0 threads means one a core.
[[nodiscard]] std::unique_ptr<tracking::Engine> make_engine(int threads);

}  // namespace saccade::cpu
