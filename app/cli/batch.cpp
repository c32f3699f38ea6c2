#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "core/checks.hpp"
#include "io/text.hpp"
#include "options/batch_options.hpp"
#include "run/batch/job_list.hpp"
#include "run/batch/schedule.hpp"
#include "run/detections.hpp"

namespace saccade::cli {
namespace {

using JobState = batch::Outcome::State;

struct BatchCommand {
  std::filesystem::path list;
  BatchOptions options;
  int at_once = 0;
};

/// What needs checking, and then what failed, since the end stays on the screen.
std::string table_of(std::span<const batch::Job> list, std::span<const batch::Outcome> outcomes) {
  constexpr std::size_t widest = 40;
  std::size_t width = 4;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (!outcomes[i].notes.empty()) width = std::clamp(list[i].stem.size(), width, widest);
  }
  std::string checks, failures;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const bool failed = outcomes[i].state == JobState::failed;
    std::string stem = printable(list[i].stem);
    std::ranges::replace_if(stem, [](unsigned char letter) { return letter < ' '; }, ' ');
    for (const std::string& note : outcomes[i].notes) {
      (failed ? failures : checks) +=
          fmt::format("{:<{}}  {:<6}  {}\n", stem, width, failed ? "failed" : "check", note);
    }
  }
  if (checks.empty() && failures.empty()) return "";
  return fmt::format("{:<{}}  result  why\n{}{}", "stem", width, checks, failures);
}

int close_batch(std::span<const batch::Job> list, std::span<const batch::Outcome> outcomes, const batch::Runner& runner,
                const batch::Options& options) {
  const auto count = [&](JobState state) { return std::ranges::count(outcomes, state, &batch::Outcome::state); };
  const auto failed = count(JobState::failed), earlier = count(JobState::done_earlier);
  const auto noted = std::ranges::count_if(outcomes, [](const batch::Outcome& one) { return !one.notes.empty(); });
  print_output(table_of(list, outcomes));
  const auto is_sparse = [&](const batch::Job& job) {
    return job.has_boxes() && runner.is_sparse(static_cast<int>(job.targets.size()));
  };
  const auto is_spared = [&](const batch::Job& job) { return spares_fovea(batch::spec_of(job, options)); };
  if (count(JobState::done) > 0) {
    print_message(
        "tracked " +
        fovea_text(runner.has_fovea() && !std::ranges::all_of(list, is_spared), std::ranges::any_of(list, is_sparse)) +
        (std::ranges::any_of(list, &batch::Job::has_boxes) ? "" : no_need_of_fovea));
  }
  print_message(fmt::format("{} of {} done{}, {} to check, {} failed", count(JobState::done) + earlier, list.size(),
                            earlier > 0 ? fmt::format(" ({} by an earlier run)", earlier) : "", noted - failed,
                            failed));
  if (count(JobState::stopped) > 0) throw Error("stopped before the end; the same command goes on from here");
  return failed > 0 ? bad_input : 0;
}

int run_batch(const BatchCommand& given) {
  const batch::Options options = given.options.for_jobs();
  if (given.list.empty() || options.folder.empty()) {
    throw InputError("batch needs a JOBS.csv and --out FOLDER (see 'saccade batch --help')");
  }
  check_range("--jobs", given.at_once, 0, 1024);
  const std::vector<batch::Job> list =
      batch::read_jobs(given.list, options.folder, print_warning, options.shared.finds());
  batch::check_styling(list, options);
  const batch::Runner runner(options, print_message, std::ranges::any_of(list, &batch::Job::has_boxes));
  batch::prepare_outputs(list, options, given.list);
  announce_fallback(options.shared.settings.backend, runner.backend());

  const StopSignals stop;
  std::optional<ProgressBar> bar(std::in_place, "frames");
  const std::vector<batch::Outcome> outcomes =
      batch::run_all(list, runner, given.at_once, [&](const batch::Tally& tally) {
        if (bar->due()) {
          const std::string failures = tally.failed > 0 ? fmt::format(", {} failed", tally.failed) : "";
          bar->update(tally.frames, tally.expected_frames,
                      fmt::format("{}/{} videos{}", tally.ended, list.size(), failures));
        }
        return !stop.requested();
      });
  bar.reset();
  return close_batch(list, outcomes, runner, options);
}

}  // namespace

void add_batch_command(const Command& program) {
  const auto given = std::make_shared<BatchCommand>();
  const Command command = program.subcommand("batch", "Track many videos, from a table of their targets");
  command.option("JOBS", "", given->list,
                 "A CSV file of source,x,y,w,h, and optionally frame and name; quads have x1,y1 to x4,y4, and markers "
                 "marker_x,marker_y");
  command.option("-j,--jobs", "N", given->at_once, "Videos at once (0: one a core); they share the cores");
  given->options.add_to(command);
  command.examples(
      "  saccade batch jobs.csv --out results\n"
      "  saccade batch faces.csv --out hidden --record mp4 --style blur --review");
  command.on_run([given] { return run_batch(*given); });
}

}  // namespace saccade::cli
