#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "bench/catalogue.hpp"
#include "bench/report.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"

namespace saccade::cli {
namespace {

struct BenchOptions {
  std::vector<std::string> selectors;
  bool list = false;
  bool json = false;
};

int run_bench(const BenchOptions& options) {
  const bench::Benchmarks benchmarks = bench::select(bench::all_benchmarks(), options.selectors);
  if (options.list) {
    for (const auto& benchmark : benchmarks) print_output(fmt::format("{:22}{}\n", benchmark.name, benchmark.summary));
    return 0;
  }
  const bench::Machine machine = bench::this_machine();
  if (!options.json) print_output(bench::table_heading(machine));
  std::vector<bench::Outcome> outcomes;
  for (const auto& benchmark : benchmarks) {
    outcomes.push_back(bench::run_benchmark(benchmark));
    if (!options.json) print_output(bench::table_lines(outcomes.back()));
  }
  if (options.json) print_output(bench::json_report(machine, outcomes));
  const auto failed = std::ranges::find(outcomes, bench::Outcome::Status::failed, &bench::Outcome::status);
  if (failed != outcomes.end()) throw Error(fmt::format("{} failed: {}", failed->name, failed->reason));
  return 0;
}

}  // namespace

void add_bench_command(const Command& program) {
  const auto options = std::make_shared<BenchOptions>();
  const Command command = program.subcommand("bench", "Time the tracker and its parts beside their peers");
  command.repeated(
      "rows", "ROW", [options](const std::string& selector) { options->selectors.push_back(selector); },
      "Run only the rows whose names contain this, such as cpu, ssd or cuda/tracker/one");
  command.flag("--list", options->list, "Show the rows and what each measures, and run nothing");
  command.flag("--json", options->json, "Write JSON instead of a table");
  command.examples(
      "Examples:\n  saccade bench\n  saccade bench tracker stages\n  saccade bench cuda/ssd --json > ssd.json");
  command.on_run([options] { return run_bench(*options); });
}

}  // namespace saccade::cli
