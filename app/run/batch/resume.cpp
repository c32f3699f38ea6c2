#include "run/batch/resume.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/project/project.hpp"
#include "io/file_names.hpp"
#include "io/file_stamp.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

// A record has a line for the seal, one for the number of frames, and one for each note.
namespace saccade::batch {
namespace {

constexpr int max_record_mebibytes = 16;

std::string text_of(const std::optional<Position>& position) {
  if (!position) return "none";
  return position->is_time ? fmt::format("{}s", position->time_s) : fmt::to_string(position->frame);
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
  return fmt::format("{:016x}", fnv_hash(inputs));
}

}  // namespace

std::filesystem::path record_file(const Job& job, const Options& options) {
  return options.folder / ".finished" / (job.stem + ".job");
}

std::string inputs_of(const Job& job, const Options& options) {
  const RunSpec spec = spec_of(job, options);
  // A project's text names every field of the settings and of the styling.
  const Styling styling = styling_of(spec);
  std::string text = project::to_text({{}, spec.settings, {project::SetStyling{styling}}, {}});
  const auto add = [&text](const auto&... values) { ((text += fmt::format("{}\n", values)), ...); };
  add(job.source, stamp_of(job.source, is_image_name), stamp_of(styling.effect.image));
  for (const TargetRequest& target : job.targets) {
    const Box& box = target.box;
    add(box.x, box.y, box.width, box.height, target.has_start, text_of(target.start), target.name.size(), target.name);
    if (target.prompt) add(target.prompt->clicks.front().x, target.prompt->clicks.front().y);
  }
  add(static_cast<int>(spec.settings.backend), static_cast<int>(spec.fovea.mode),
      spec.fovea.model.is_chosen() ? stamp_of(spec.fovea.model.folder()) : 0, spec.source_options.fps,
      static_cast<int>(spec.source_options.decoder), text_of(spec.start), text_of(spec.end), spec.both_ways);
  add(static_cast<int>(*spec.out.format), spec.out.every, options.masks, options.project, options.recording,
      spec.record.encoder, spec.record.encoder_options, options.review, options.measures, options.summary, options.plot,
      options.measuring_text);
  for (const CsvColumn column : spec.out.columns) add(static_cast<int>(column));
  return text;
}

void mark_done(const Job& job, const Options& options, const std::string& inputs, const Outcome& outcome) {
  replace_file(record_file(job, options), fmt::format("{}\n{}\n{}", seal_of(job, options, inputs), outcome.frames,
                                                      fmt::join(outcome.notes, "\n")));
}

std::optional<Outcome> done_earlier(const Job& job, const Options& options) try {
  const std::string record = read_text_file(record_file(job, options), max_record_mebibytes);
  const std::vector<std::string_view> lines = split(record, "\n");
  if (lines.size() < 3 || lines[0] != seal_of(job, options, inputs_of(job, options))) return std::nullopt;
  Outcome outcome{Outcome::State::done_earlier, number<std::int64_t>(lines[1]).value_or(0),
                  std::vector<std::string>(lines.begin() + 2, lines.end())};
  std::erase(outcome.notes, "");
  return outcome;
} catch (const InputError&) {
  return std::nullopt;  // There is no record, or the job is one that fails.
}

}  // namespace saccade::batch
