#include "run/batch/job.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <set>

#include "formats/readers/detections.hpp"
#include "formats/track_formats.hpp"
#include "io/outputs.hpp"
#include "run/batch/resume.hpp"
#include "run/detections.hpp"
#include "run/outputs.hpp"
#include "run/plan.hpp"

namespace saccade::batch {
namespace {

/// Knows a file under any of its names.
using FileIdentity = std::pair<dev_t, ino_t>;

std::optional<FileIdentity> identity_of(const std::filesystem::path& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0) return std::nullopt;
  return FileIdentity{file.st_dev, file.st_ino};
}

void make_writable_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) == 0) return;
  throw InputError(fmt::format("cannot write to the folder '{}': {}", folder.string(),
                               error ? error.message() : std::strerror(errno)));
}

}  // namespace

RunSpec spec_of(const Job& job, const Options& options) {
  const auto named = [&](bool wanted, const char* within, const std::string& extension) {
    return wanted ? options.folder / within / (job.stem + extension) : "";
  };
  RunSpec spec = options.shared;
  spec.source = job.source;
  spec.targets = job.targets;
  if (!spec.detections.empty()) spec.detections /= job.stem + ".txt";
  spec.all_or_nothing = spec.shares_fps = true;
  spec.out.format = spec.out.format.value_or(TrackFormat::csv);
  if (job.classes && is_data_set(*spec.out.format)) spec.out.classes = *job.classes;
  spec.out.path = named(true, "", track_formats.at(static_cast<std::size_t>(*spec.out.format)).extension);
  // In a folder of their own, since the tracks may well go beside footage of the same name.
  spec.record.path = named(!options.recording.empty(), "recordings", options.recording);
  spec.record.review = named(options.review, "reviews", ".csv");
  if (!options.review) {
    spec.record.on_publish = [earlier = named(true, "reviews", ".csv")] { std::filesystem::remove(earlier); };
  }
  spec.masks = named(options.masks, "masks", "");
  spec.save = named(options.project, "", ".saccade");
  spec.measures = {named(options.measures, "measures", ".csv"), named(options.summary, "summaries", ".csv"),
                   named(!options.plot.empty(), "plots", options.plot)};
  return spec;
}

std::vector<std::filesystem::path> files_of(const RunSpec& spec) {
  const std::vector<TargetId> all = ids_of(spec);
  const std::set ids(all.begin(), all.end());
  return output_files(spec, std::vector(ids.begin(), ids.end()));
}

Styling styling_of(const RunSpec& spec) {
  TargetNames names;
  for (std::size_t i = 0; const TargetId id : ids_of(spec)) names[id] = spec.targets[i++].name;
  if (spec.styling && spec.finds()) {
    // No one id means the same in every video, so only classes can be named.
    const auto classes = spec.detect.empty() ? classes_of(load_detections(spec.detections)) : spec.detect;
    for (TargetId id = project::max_target_id; const std::string& name : classes) names[id--] = name;
  }
  return styling_for(spec, {}, names);
}

void check_styling(std::span<const Job> jobs, const Options& options) {
  for (const Job& job : jobs) {
    try {
      static_cast<void>(styling_of(spec_of(job, options)));
      return;
    } catch (const InputError&) {
      if (&job == &jobs.back()) throw;
    }
  }
}

void prepare_outputs(std::span<const Job> jobs, const Options& options, const std::filesystem::path& list) {
  check_finding(options.shared);
  std::map<FileIdentity, std::string> inputs;
  for (const Job& job : jobs) {
    if (const auto source = identity_of(job.source)) inputs[*source] = "it is one of the sources";
  }
  if (const auto file = identity_of(list)) inputs[*file] = "it is the list of jobs; rename that, or write elsewhere";
  std::set<std::filesystem::path> taken, folders{options.folder};
  for (const Job& job : jobs) {
    const RunSpec spec = spec_of(job, options);
    std::vector<std::filesystem::path> paths = files_of(spec);
    paths.push_back(record_file(options.folder, job.stem));
    if (options.masks) paths.push_back(spec.masks);
    for (const std::filesystem::path& path : paths) {
      if (const auto file = identity_of(path); file && inputs.contains(*file)) refuse_output(path, inputs[*file]);
      if (!taken.insert(path).second) refuse_output(path, "two sources would both write it; rename one");
      folders.insert(path.parent_path());
    }
  }
  for (const std::filesystem::path& folder : folders) make_writable_folder(folder);
}

}  // namespace saccade::batch
