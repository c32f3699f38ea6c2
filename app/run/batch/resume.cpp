#include "run/batch/resume.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/project/project.hpp"
#include "formats/track_formats.hpp"
#include "io/file_names.hpp"
#include "io/file_stamp.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"
#include "run/batch/set_draft.hpp"
#include "run/source_link.hpp"

// A record has a line of hashes, one for the number of frames, and one for each note. The hashes are the seal, and then
// those of the inputs, of the source's path, of its content and of the project, which a record may lack.
namespace saccade::batch {
namespace {

constexpr int max_record_mebibytes = 16;

std::string text_of(const std::optional<Position>& position) {
  if (!position) return "none";
  return position->is_time ? fmt::format("{}s", position->time_s) : fmt::to_string(position->frame);
}

std::string hash_of(std::string_view text) { return fmt::format("{:016x}", fnv_hash(text)); }

struct JobRecord {
  std::string seal, inputs, path, content, project;
  Outcome outcome;
};

std::optional<JobRecord> read_record(const std::filesystem::path& file) try {
  const std::string text = read_text_file(file, max_record_mebibytes);
  const std::vector<std::string_view> lines = split(text, "\n");
  if (lines.size() < 3) return std::nullopt;
  std::vector<std::string_view> hashes = split(lines[0], " ");
  hashes.resize(5);
  JobRecord record{
      std::string(hashes[0]),
      std::string(hashes[1]),
      std::string(hashes[2]),
      std::string(hashes[3]),
      std::string(hashes[4]),
      {Outcome::State::done_earlier, number<std::int64_t>(lines[1]).value_or(0), {lines.begin() + 2, lines.end()}}};
  std::erase(record.outcome.notes, "");
  return record;
} catch (const InputError&) {
  return std::nullopt;
}

/// A record of only the source, for a job that has not been finished and may have left short files.
std::filesystem::path start_file(const std::filesystem::path& folder, const std::string& stem) {
  return record_file(folder, stem).replace_extension(".started");
}

/// Whose files those of this stem are, by their record or else by their project.
std::optional<JobRecord> owner_of(const std::filesystem::path& folder, const std::string& stem) try {
  for (const std::filesystem::path& file : {record_file(folder, stem), start_file(folder, stem)}) {
    if (std::optional<JobRecord> record = read_record(file); record && !record->path.empty()) return record;
  }
  const project::SourceLink link = project::load(folder / (stem + ".saccade")).source;
  return JobRecord{{}, {}, hash_of(std::filesystem::path(link.name).lexically_normal().string()), link.fingerprint,
                   {}, {}};
} catch (const InputError&) {
  return std::nullopt;
}

/// No job imports, and the window restarts every project that it opens.
bool has_been_worked_on(const std::filesystem::path& file) try {
  const project::Project project = project::load(file);
  return project::has_command<project::Restart>(project) || project::has_command<project::Import>(project);
} catch (const InputError&) {
  return false;
}

/// The name of the job's project or data set, if that has been corrected since it was written.
std::string corrected_output(const Job& job, const Options& options) {
  const RunSpec spec = spec_of(job, options);
  std::error_code missing;
  const auto finished = std::filesystem::last_write_time(record_file(options.folder, job.stem), missing);
  const std::optional<JobRecord> record = read_record(record_file(options.folder, job.stem));
  if (spec.out.format == TrackFormat::yolo && is_relabelled(spec.out.path, finished)) return spec.out.path.filename();
  if (std::filesystem::file_size(spec.save, missing) == 0 || missing) return "";
  const bool differs =
      record && (record->project.empty() ? std::filesystem::last_write_time(spec.save, missing) > finished
                                         : record->project != project::fingerprint(spec.save));
  return differs || has_been_worked_on(spec.save) ? spec.save.filename() : "";
}

/// Ties the inputs to the outputs as they are now.
std::string seal_of(const Job& job, const Options& options, std::string inputs) {
  const RunSpec spec = spec_of(job, options);
  std::vector<std::filesystem::path> paths = files_of(spec);
  paths.push_back(spec.masks);
  if (plain_file(spec.out).empty()) {
    for (const char* part : {"", "images", "labels"}) paths.push_back(spec.out.path / part);
  }
  for (const std::filesystem::path& path : paths) inputs += fmt::format(" {}", stamp_of(path));
  return hash_of(inputs);
}

}  // namespace

std::filesystem::path record_file(const std::filesystem::path& folder, const std::string& stem) {
  return folder / ".finished" / (stem + ".job");
}

std::string inputs_of(const Job& job, const Options& options) {
  const RunSpec spec = spec_of(job, options);
  // A project's text names every field of the settings and of the styling.
  const Styling styling = styling_of(spec);
  std::string text = project::to_text({{}, spec.settings, {project::SetStyling{styling}}, {}});
  const auto add = [&text](const auto&... values) { ((text += fmt::format("{}\n", values)), ...); };
  add(job.source, stamp_of(job.source, is_image_name), stamp_of(styling.effect.image));
  for (const TargetRequest& target : job.targets) {
    for (const float number : target.geometry.numbers()) add(number);
    add(target.has_start, text_of(target.start), target.name.size(), target.name);
    if (target.prompt) add(target.prompt->clicks.front().x, target.prompt->clicks.front().y);
  }
  add(static_cast<int>(spec.settings.backend), static_cast<int>(spec.fovea.mode),
      spec.fovea.model.is_chosen() ? stamp_of(spec.fovea.model.folder()) : 0, spec.source_options.fps,
      static_cast<int>(spec.source_options.decoder), text_of(spec.start), text_of(spec.end),
      spec.tracks_both_ways(styling));
  add(static_cast<int>(*spec.out.format), spec.out.every, options.masks, options.project, options.recording,
      spec.record.encoder, spec.record.encoder_options, options.review, options.measures, options.summary, options.plot,
      options.measuring_text);
  if (spec.mattes) add("mattes");
  if (spec.finds()) {
    add(stamp_of(spec.detections), fmt::format("{}", fmt::join(spec.detect, ",")), spec.detect_every.value_or(0),
        spec.min_score.has_value(), spec.min_score.value_or(0));
  }
  for (const CsvColumn column : spec.out.columns) add(static_cast<int>(column));

  for (const std::string& name : spec.out.classes) add(name.size(), name);
  return text;
}
void mark_done(const Job& job, const Options& options, const std::string& inputs, const Outcome& outcome) {
  replace_file(
      record_file(options.folder, job.stem),
      fmt::format("{} {} {} {} {}\n{}\n{}", seal_of(job, options, inputs), hash_of(inputs), hash_of(job.source),
                  project::fingerprint(job.source), project::fingerprint(spec_of(job, options).save), outcome.frames,
                  fmt::join(outcome.notes, "\n")));
  std::filesystem::remove(start_file(options.folder, job.stem));
}

std::optional<Outcome> done_earlier(const Job& job, const Options& options) try {
  std::optional<JobRecord> record = read_record(record_file(options.folder, job.stem));
  if (!record) return std::nullopt;
  const std::string inputs = inputs_of(job, options);
  if (record->seal == seal_of(job, options, inputs)) return record->outcome;
  const auto is_there = [](const std::filesystem::path& file) { return stamp_of(file) != 0; };
  if (record->inputs != hash_of(inputs) || !std::ranges::all_of(files_of(spec_of(job, options)), is_there))
    return std::nullopt;
  const std::string corrected = corrected_output(job, options);
  if (corrected.empty()) return std::nullopt;
  record->outcome.notes = {printable(corrected) +
                           " has been corrected since, so this video's files are left as they are"};
  return record->outcome;
} catch (const InputError&) {
  return std::nullopt;  // The job is one that fails.
}

void mark_started(const Job& job, const Options& options) {
  replace_file(start_file(options.folder, job.stem),
               fmt::format("- - {} {}\n0\n", hash_of(job.source), project::fingerprint(job.source)), {.sync = false});
}

void spare_corrections(const Job& job, const Options& options, const Warn& warn) {
  if (const std::string corrected = corrected_output(job, options); !corrected.empty()) {
    throw InputError(corrected + " has been corrected since it was written; move it away to track this video again");
  }
  std::error_code missing;
  const auto finished = std::filesystem::last_write_time(record_file(options.folder, job.stem), missing);
  if (missing) return;
  const RunSpec spec = spec_of(job, options);
  for (const std::filesystem::path& file : files_of(spec)) {
    if (file.extension() != spec.out.path.extension() || file.parent_path() != spec.out.path.parent_path() ||
        std::filesystem::last_write_time(file, missing) <= finished)
      continue;
    const std::filesystem::path copy = options.folder / "edited" /
                                       fmt::format("{}-{}{}", file.stem().string(),
                                                   project::fingerprint(file).substr(0, 6), file.extension().string());
    std::filesystem::create_directories(copy.parent_path());
    std::filesystem::copy_file(file, copy, std::filesystem::copy_options::skip_existing);
    warn(fmt::format("{} had been written since, so it is kept as edited/{}", file.filename().string(),
                     copy.filename().string()));
  }
}

bool holds_other_video(const std::filesystem::path& folder, const std::string& stem, const std::string& source) {
  const std::optional<JobRecord> record = owner_of(folder, stem);
  if (!record || record->path == hash_of(source)) return false;
  return record->content.empty() || record->content != project::fingerprint(source);
}

}  // namespace saccade::batch
