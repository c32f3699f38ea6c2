#pragma once

#include <saccade/settings.hpp>
#include <saccade/track.hpp>
#include <span>

#include "bench/benchmark.hpp"
#include "fovea/model_choice.hpp"

namespace saccade::bench {

/// A video of the user's own, and a target in its first frame.
struct Footage {
  std::string path;
  Box box;
};

inline constexpr int usual_live_seconds = 20;

/// Every benchmark of this build, in the order in which they run. `footage` replaces the clips of cpu/process and of
/// the `detect` and `job` rows.
[[nodiscard]] Benchmarks all_benchmarks(const std::optional<Footage>& footage, const ModelLocation& model = {},
                                        int live_seconds = usual_live_seconds);

/// Those whose names contain a selector as whole words, or all if there is no selector. Throws InputError if a selector
/// matches nothing.
[[nodiscard]] Benchmarks select(Benchmarks benchmarks, std::span<const std::string> selectors);

// The parts of the catalogue, each from a file of its own.
[[nodiscard]] Benchmarks cuda_tracker_benchmarks();
[[nodiscard]] Benchmarks cuda_primitive_benchmarks();
[[nodiscard]] Benchmarks cpu_benchmarks();
[[nodiscard]] Benchmarks cuda_surface_benchmarks();
[[nodiscard]] Benchmarks cpu_surface_benchmarks();
[[nodiscard]] Benchmarks live_benchmarks(Backend backend, int seconds);
[[nodiscard]] Benchmarks detection_benchmarks(Backend backend, const std::optional<Footage>& footage,
                                              const ModelLocation& model);
[[nodiscard]] Benchmarks measure_benchmarks();
[[nodiscard]] Benchmarks project_benchmarks();
[[nodiscard]] Benchmarks cuda_fovea_benchmarks(const ModelLocation& model);
[[nodiscard]] Benchmarks cpu_fovea_benchmarks(const ModelLocation& model);
[[nodiscard]] Benchmarks cuda_file_benchmarks();
[[nodiscard]] Benchmarks cuda_window_benchmarks();
[[nodiscard]] Benchmarks cpu_file_benchmarks(const std::optional<Footage>& footage);
[[nodiscard]] Benchmarks job_benchmarks(const std::optional<Footage>& footage, const ModelLocation& model);

}  // namespace saccade::bench
