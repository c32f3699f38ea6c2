#include "engine/jobs/job.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <set>

#include "common/outputs.hpp"
#include "engine/jobs/resume.hpp"
#include "formats/track_formats.hpp"

namespace saccade::jobs {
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

Outputs::Outputs(const Job& job, const Options& options) : tracks(options.tracks), record(options.record) {
  const auto named = [&](bool wanted, const char* within, const std::string& extension) {
    return wanted ? options.folder / within / (job.stem + extension) : "";
  };
  tracks.format = options.tracks.format.value_or(TrackFormat::csv);
  tracks.path = named(true, "", track_formats.at(static_cast<std::size_t>(*tracks.format)).extension);
  tracks.targets.clear();
  for (TargetId id = 0; id < std::ssize(job.targets); ++id) tracks.targets.push_back(id);
  // In a folder of their own, since the tracks may well go beside footage of the same name.
  record.path = named(!options.recording.empty(), "recordings", options.recording);
  record.review = named(options.review, "reviews", ".csv");
  masks = named(options.masks, "masks", "");
  project = named(options.project, "", ".saccade");
  measured = {named(options.measures, "measures", ".csv"), named(options.summary, "summaries", ".csv"),
              named(!options.plot.empty(), "plots", options.plot)};
}

std::vector<std::filesystem::path> Outputs::files() const {
  std::vector<std::filesystem::path> all = track_files(tracks);
  all.insert(all.end(), {record.path, record.review, project, measured.measures, measured.summary, measured.plot});
  std::erase(all, "");
  return all;
}

VideoLook look_of(const Job& job, const Options& options) {
  return options.look ? options.look(job.targets) : VideoLook{};
}

void check_look(std::span<const Job> jobs, const Options& options) {
  for (const Job& job : jobs) {
    try {
      static_cast<void>(look_of(job, options));
      return;
    } catch (const InputError&) {
      if (&job == &jobs.back()) throw;
    }
  }
}

void prepare_outputs(std::span<const Job> jobs, const Options& options, const std::filesystem::path& list) {
  std::map<FileIdentity, std::string> inputs;
  for (const Job& job : jobs) {
    if (const auto source = identity_of(job.source)) inputs[*source] = "it is one of the sources";
  }
  if (const auto file = identity_of(list)) inputs[*file] = "it is the list of jobs; rename that, or write elsewhere";
  std::set<std::filesystem::path> taken, folders{options.folder};
  for (const Job& job : jobs) {
    const Outputs outputs(job, options);
    std::vector<std::filesystem::path> paths = outputs.files();
    paths.push_back(record_file(job, options));
    if (options.masks) paths.push_back(outputs.masks);
    for (const std::filesystem::path& path : paths) {
      if (const auto file = identity_of(path); file && inputs.contains(*file)) refuse_output(path, inputs[*file]);
      if (!taken.insert(path).second) refuse_output(path, "two sources would both write it; rename one");
      folders.insert(path.parent_path());
    }
  }
  for (const std::filesystem::path& folder : folders) make_writable_folder(folder);
}

}  // namespace saccade::jobs
