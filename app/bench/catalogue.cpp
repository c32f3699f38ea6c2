#include "bench/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <saccade/cuda_status.hpp>

namespace saccade::bench {
namespace {

void require_cuda() {
  const CudaStatus status = cuda_status();
  if (!status.available) throw Unavailable(status.detail);
}

Benchmarks joined(std::initializer_list<Benchmarks> parts) {
  Benchmarks all;
  for (const Benchmarks& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Benchmarks cuda_benchmarks([[maybe_unused]] const std::optional<Footage>& footage,
                           [[maybe_unused]] const ModelLocation& model, [[maybe_unused]] int live_seconds) {
#if SACCADE_HAS_CUDA
  return joined({cuda_tracker_benchmarks(), cuda_surface_benchmarks(), cuda_fovea_benchmarks(model),
                 cuda_primitive_benchmarks(), cuda_file_benchmarks(),
                 detection_benchmarks(Backend::cuda, footage, model), cuda_window_benchmarks(),
                 live_benchmarks(Backend::cuda, live_seconds)});
#else
  return {{"cuda", "The tracker and the primitives on the GPU", {}}};
#endif
}

bool matches(const Benchmark& benchmark, const std::string& selector) {
  return fmt::format("/{}/", benchmark.name).find(fmt::format("/{}/", selector)) != std::string::npos;
}

}  // namespace

Benchmarks all_benchmarks(const std::optional<Footage>& footage, const ModelLocation& model, int live_seconds) {
  Benchmarks on_gpu = cuda_benchmarks(footage, model, live_seconds);
  for (Benchmark& benchmark : on_gpu) {
    benchmark.run = [run = benchmark.run] {
      require_cuda();
      return run();
    };
  }
  return joined({on_gpu, cpu_benchmarks(), cpu_surface_benchmarks(), cpu_fovea_benchmarks(model),
                 detection_benchmarks(Backend::cpu, footage, model), measure_benchmarks(), project_benchmarks(),
                 live_benchmarks(Backend::cpu, live_seconds), cpu_file_benchmarks(footage),
                 job_benchmarks(footage, model)});
}

Benchmarks select(Benchmarks benchmarks, std::span<const std::string> selectors) {
  if (selectors.empty()) return benchmarks;
  for (const std::string& selector : selectors) {
    if (std::ranges::none_of(benchmarks, [&](const Benchmark& benchmark) { return matches(benchmark, selector); })) {
      throw InputError(fmt::format("no row is named '{}'; 'saccade bench --list' shows the names", selector));
    }
  }
  std::erase_if(benchmarks, [&](const Benchmark& benchmark) {
    return std::ranges::none_of(selectors, [&](const std::string& selector) { return matches(benchmark, selector); });
  });
  return benchmarks;
}

}  // namespace saccade::bench
