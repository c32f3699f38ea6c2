#pragma once

#include <saccade/settings.hpp>

#include "bench/catalogue.hpp"

namespace saccade::bench {

/// The whole job of `--detect` on one backend. `footage` replaces the rows' own clip.
[[nodiscard]] Benchmarks detection_benchmarks(Backend backend, const std::optional<Footage>& footage,
                                              const ModelLocation& model);

}  // namespace saccade::bench
