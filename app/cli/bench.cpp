#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "bench/catalogue.hpp"
#include "bench/report.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "core/checks.hpp"
#include "formats/arguments.hpp"
#include "media/source.hpp"
#include "options/run_options.hpp"

namespace saccade::cli {
namespace {

constexpr const char* bench_examples = R"(  saccade bench
  saccade bench tracker stages
  saccade bench cuda/ssd --json > ssd.json
  saccade bench cpu/live --seconds 600
  saccade bench cpu/process --clip clip.mp4 --box 20,96,48,48)";

struct BenchOptions {
  std::vector<std::string> selectors;
  std::string clip;
  std::optional<Box> box;
  ModelLocation model;
  int seconds = bench::usual_live_seconds;
  bool list = false;
  bool json = false;
};

std::optional<bench::Footage> footage_of(const BenchOptions& options) {
  if (options.clip.empty() && !options.box) return std::nullopt;
  if (options.clip.empty() || !options.box) throw InputError("--clip and --box go together");
  const SourceInfo info = open_source(options.clip)->info();
  if (info.live) throw InputError("--clip must be a file, not a live source");
  check_box(*options.box, info.width, info.height);
  return bench::Footage{options.clip, *options.box};
}

Box parse_first_box(const std::string& text) {
  const TargetRequest target = parse_target(text);
  if (target.has_start) throw InputError("the box must be that of the first frame, with no '@'");
  return target.geometry.box();
}

int run_bench(const BenchOptions& options) {
  if (options.seconds < 2 || options.seconds > 86'400) throw InputError("--seconds must be from 2 to 86400");
  const bench::Benchmarks benchmarks =
      bench::select(bench::all_benchmarks(footage_of(options), options.model, options.seconds), options.selectors);
  if (options.list) {
    for (const auto& benchmark : benchmarks) print_output(fmt::format("{:22}{}\n", benchmark.name, benchmark.summary));
    return 0;
  }
  const bench::Machine machine = bench::this_machine();
  if (!options.json) print_output(bench::table_heading(machine));
  std::vector<bench::Outcome> outcomes;
  const StopSignals stop;  // Lets a row remove its temporary files.
  for (const auto& benchmark : benchmarks) {
    if (stop.requested()) break;
    bench::Outcome outcome = bench::run_benchmark(benchmark);
    // Ctrl-C also ends the programs that a row runs, which is no fault of the row.
    if (stop.requested() && outcome.status == bench::Outcome::Status::failed) break;
    outcomes.push_back(std::move(outcome));
    if (!options.json && !print_output(bench::table_lines(outcomes.back()))) break;
  }
  if (options.json) print_output(bench::json_report(machine, outcomes));
  if (stop.requested()) throw Error("stopped before the end");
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
  command.option("--clip", "FILE", options->clip,
                 "A video for cpu/process and the detect and job rows, instead of their own");
  command.parsed(
      "--box", "X,Y,W,H", [options](const std::string& text) { options->box = parse_first_box(text); },
      "The target in that video's first frame");
  command.option("--seconds", "N", options->seconds, "How long the live rows run");
  add_model_option(command, options->model);
  command.examples(bench_examples);
  command.on_run([options] { return run_bench(*options); });
}

}  // namespace saccade::cli
