#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/output_names.hpp"
#include "cli/projects.hpp"
#include "cli/report.hpp"
#include "common/text.hpp"
#include "core/checks.hpp"
#include "engine/jobs/job_list.hpp"
#include "engine/jobs/schedule.hpp"

namespace saccade::cli {
namespace {

using JobState = jobs::Outcome::State;

struct BatchOptions {
  std::filesystem::path list;
  jobs::Options own;
  JobOptions track;  ///< Those that it shares with `track`.
  int at_once = 0;
};

jobs::Options options_for_jobs(const BatchOptions& batch) {
  jobs::Options options = batch.own;
  JobOptions track = batch.track;
  if (batch.list.empty() || options.folder.empty()) {
    throw InputError("batch needs a JOBS.csv and --out FOLDER (see 'saccade batch --help')");
  }
  check_range("--jobs", batch.at_once, 0, 1024);
  check_output_names(track);
  const bool encodes = track.record.encoder != RecordOptions{}.encoder || !track.record.encoder_options.empty();
  if (options.recording.empty() && (options.review || encodes || (!track.look.empty() && !options.project))) {
    throw InputError("--style, --review, --encoder and their options need --record mp4, mov or mkv");
  }
  options.settings = track.settings;
  options.fovea = track.fovea;
  options.source = track.source_options;
  options.start = track.start;
  options.end = track.end;
  options.tracks = track.out;
  options.record = track.record;
  // chosen_look asks only whether there are such files.
  track.record.path = options.recording;
  track.record.review = options.review ? ".csv" : "";
  options.look = [track](std::span<const TargetRequest> targets) { return chosen_look(track, targets); };
  return options;
}

/// A look that suits no job is bad usage, and gets one line instead of one a job.
void check_look(std::span<const jobs::Job> list, const jobs::Options& options) {
  for (const jobs::Job& job : list) {
    try {
      static_cast<void>(jobs::look_of(job, options));
      return;
    } catch (const InputError&) {
      if (&job == &list.back()) throw;
    }
  }
}

/// What needs checking, and then what failed, since the end stays on the screen.
std::string table_of(std::span<const jobs::Job> list, std::span<const jobs::Outcome> outcomes) {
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

int close_batch(std::span<const jobs::Job> list, std::span<const jobs::Outcome> outcomes) {
  const auto count = [&](JobState state) { return std::ranges::count(outcomes, state, &jobs::Outcome::state); };
  const auto failed = count(JobState::failed), earlier = count(JobState::done_earlier);
  const auto noted = std::ranges::count_if(outcomes, [](const jobs::Outcome& one) { return !one.notes.empty(); });
  print_output(table_of(list, outcomes));
  print_message(fmt::format("{} of {} done{}, {} to check, {} failed", count(JobState::done) + earlier, list.size(),
                            earlier > 0 ? fmt::format(" ({} by an earlier run)", earlier) : "", noted - failed,
                            failed));
  if (count(JobState::stopped) > 0) throw Error("stopped before the end; the same command goes on from here");
  return failed > 0 ? bad_input : 0;
}

int run_batch(const BatchOptions& batch) {
  const jobs::Options options = options_for_jobs(batch);
  const std::vector<jobs::Job> list = jobs::read_jobs(batch.list, print_warning);
  check_look(list, options);
  const jobs::Runner runner(options, print_message, batch.track.fovea_needed_by());
  jobs::prepare_outputs(list, options, batch.list);
  announce_fallback(options.settings.backend, runner.backend());

  const StopSignals stop;
  std::optional<ProgressBar> bar(std::in_place, "frames");
  const std::vector<jobs::Outcome> outcomes = jobs::run_all(list, runner, batch.at_once, [&](const jobs::Tally& tally) {
    if (bar->due()) {
      const std::string failures = tally.failed > 0 ? fmt::format(", {} failed", tally.failed) : "";
      bar->update(tally.frames, tally.expected_frames,
                  fmt::format("{}/{} videos{}", tally.ended, list.size(), failures));
    }
    return !stop.requested();
  });
  bar.reset();
  return close_batch(list, outcomes);
}

}  // namespace

void add_batch_command(const Command& program) {
  const auto options = std::make_shared<BatchOptions>();
  jobs::Options& own = options->own;
  const Command command = program.subcommand("batch", "Track many videos, from a table of their boxes");
  command.option("JOBS", "", options->list, "A CSV file of source,x,y,w,h, and optionally frame and name");
  command.option("-o,--out", "FOLDER", own.folder, "Write STEM.csv here for each source; resume from there");
  command.option("-j,--jobs", "N", options->at_once, "Videos at once (0: one a core); they share the cores");
  command.flag("--both-ways", own.both_ways, "Track backwards too: before each box, and as a check of the rest");
  command.choice("--record", own.recording, {{"mp4", ".mp4"}, {"mov", ".mov"}, {"mkv", ".mkv"}},
                 "Also write a video, as recordings/STEM.mp4 or the like");
  command.flag("--review", own.review, "Also write the spans in which a hidden target may show, as reviews/STEM.csv");
  command.flag("--masks", own.masks, "Also write the outlines, into masks/STEM/; it needs the fovea");
  command.flag("--save", own.project, "Also write a project, as STEM.saccade");
  add_job_options(command.leaving_out({"SOURCE", "-b,--box", "-p,--point", "--import", "--camera-size", "-o,--out",
                                       "--record", "--review", "--masks", "--save"}),
                  options->track);
  command.examples(
      "  saccade batch jobs.csv --out results\n"
      "  saccade batch faces.csv --out hidden --both-ways --record mp4 --style blur --review");
  command.on_run([options] { return run_batch(*options); });
}

}  // namespace saccade::cli
