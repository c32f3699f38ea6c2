#include <fmt/format.h>

#include "bench/catalogue.hpp"
#include "bench/files.hpp"
#include "bench/timing.hpp"
#include "io/scratch_folder.hpp"
#include "library/fast_tracker.hpp"

// The benchmarks of whole processes of `saccade track`, by the clock on the wall.
namespace saccade::bench {
namespace {

using CommandLine = std::vector<std::string>;

/// In its command lines, an @ at the start of a word stands for a scratch folder.
struct WholeJob {
  const char* name;
  const char* summary;
  CommandLine options;
  const char* peer_name;
  CommandLine peer;  ///< Other options, or a command of ffmpeg.
  bool needs_model = true;
};

std::vector<BenchRow> time_whole_job(const WholeJob& job, const std::optional<Footage>& given,
                                     const ModelLocation& model) {
  if (job.needs_model && !model.has_file()) throw Unavailable(model.how_to_fetch().text());
  const ScratchFolder folder;
  Footage footage = given.value_or(Footage{folder / "clip.mp4", {}});
  if (!given) {
    const Scene scene({});
    write_clip(scene, resolve_backend(Backend::automatic) == Backend::cuda ? 5 : 1, footage.path);
    footage.box = scene.box(0, 0);
  }
  const auto wall_ms = [&](CommandLine command) {
    for (std::string& word : command) {
      if (word.starts_with('@')) word = folder / word.substr(1);
    }
    if (command.front() == "ffmpeg") return run_program(command).wall_ms;
    const auto [x, y, width, height] = footage.box;
    command.insert(command.begin(), {std::filesystem::read_symlink("/proc/self/exe"), "track",
                                     fmt::format("--box={},{},{},{}", x, y, width, height)});
    if (model.is_chosen()) command.insert(command.end(), {"--model", model.folder()});
    command.insert(command.end(), {"--out", folder / "tracks.csv", "--", footage.path});
    return run_program(command).wall_ms;
  };
  // The two take turns, so that a change in the machine's load affects both alike.
  constexpr std::size_t rounds = 3;
  std::vector<double> ours;
  BenchRow row{};
  add_peer(row, job.peer_name, [&] {
    std::vector<double> theirs(rounds);
    for (double& time : theirs) {
      ours.push_back(wall_ms(job.options));
      time = wall_ms(job.peer);
    }
    return summarise(theirs);
  });
  while (ours.size() < rounds) ours.push_back(wall_ms(job.options));  // Without ffmpeg there were no turns.
  row.figure = summarise(ours);
  return {row};
}

}  // namespace

Benchmarks job_benchmarks(const std::optional<Footage>& footage, const ModelLocation& model) {
  const std::vector<WholeJob> jobs{
      {"start", "of two frames, with the fovea", {"--end=1"}, "without the fovea", {"--end=1", "--fovea=off"}},
      {"clip", "of a 1080p clip, with the fovea", {"--fovea=auto"}, "without the fovea", {"--fovea=off"}},
      {"masks", "with --masks", {"--masks", "@masks"}, "--fovea on, with no masks", {"--fovea=on"}},
      {"hide",
       "that blurs a target, tracked both ways",
       {"--style=blur", "--record", "@hidden.mp4"},
       "the same with --one-way",
       {"--style=blur", "--one-way", "--record", "@hidden.mp4"},
       false},
      {"cutout",
       "that records a cutout in ProRes",
       {"--style=cutout", "--record", "@cutout.mov"},
       "ffmpeg, coding that file again",
       {"ffmpeg", "-y", "-i", "@cutout.mov", "-c:v", "prores_aw", "-profile:v", "4", "@again.mov"}}};
  Benchmarks all;
  for (const WholeJob& job : jobs) {
    all.push_back({fmt::format("job/{}", job.name), fmt::format("A whole 'saccade track' process {}", job.summary),
                   [=] { return time_whole_job(job, footage, model); }});
  }
  return all;
}

}  // namespace saccade::bench
