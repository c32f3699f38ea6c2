#pragma once

#include <span>

#include "bench/benchmark.hpp"

namespace saccade::bench {

/// What became of one benchmark.
struct Outcome {
  enum class Status : std::uint8_t { measured, skipped, failed };

  std::string name;
  Status status = Status::measured;
  std::vector<BenchRow> rows{};
  std::string reason{};  ///< Why it was skipped or failed.
};

/// Runs a benchmark. What it throws becomes the outcome, so that the others still run.
[[nodiscard]] Outcome run_benchmark(const Benchmark& benchmark);

struct Machine {
  std::string cpu;
  int threads = 0;
  std::string gpu;  ///< Empty if there is none to use.
};

[[nodiscard]] Machine this_machine();

/// The table comes in pieces, so that it can be printed while it grows.
[[nodiscard]] std::string table_heading(const Machine& machine);
[[nodiscard]] std::string table_lines(const Outcome& outcome);

[[nodiscard]] std::string json_report(const Machine& machine, std::span<const Outcome> outcomes);

}  // namespace saccade::bench
