#pragma once

#include <span>

#include "bench/benchmark.hpp"

namespace saccade::bench {

/// Every benchmark of this build, in the order in which they run.
[[nodiscard]] Benchmarks all_benchmarks();

/// Those whose names contain a selector as whole words, or all if there is no selector. Throws InputError if a selector
/// matches nothing.
[[nodiscard]] Benchmarks select(Benchmarks benchmarks, std::span<const std::string> selectors);

// The parts of the catalogue, each from a file of its own.
[[nodiscard]] Benchmarks cuda_tracker_benchmarks();
[[nodiscard]] Benchmarks cuda_primitive_benchmarks();
[[nodiscard]] Benchmarks cpu_benchmarks();

}  // namespace saccade::bench
