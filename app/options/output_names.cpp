#include "options/output_names.hpp"

#include <algorithm>
#include <saccade/errors.hpp>

#include "formats/project/project.hpp"
#include "formats/track_formats.hpp"
#include "io/file_names.hpp"
#include "io/outputs.hpp"

namespace saccade::cli {
namespace {

struct OutputKind {
  const char* option;
  const char* content;
};

constexpr OutputKind tracks_output{"--out", "the tracks"};
constexpr OutputKind video_output{"--record", "a video"};
constexpr OutputKind project_output{"--save", "a project"};
constexpr OutputKind masks_output{"--masks", "a folder of images"};

const OutputKind* kind_by_name(const std::filesystem::path& path) {
  if (project::is_project(path)) return &project_output;
  if (is_video_name(path)) return &video_output;
  return format_named_by(path) ? &tracks_output : nullptr;
}

}  // namespace

void check_output_names(const RunSpec& options) {
  const auto refuse = [&](const std::filesystem::path& path, const Message& message) {
    // No other option would take the source either.
    if (!project::is_project(options.source)) check_outputs({&path, 1}, options.source);
    throw OptionError(message);
  };
  const auto check = [&](const OutputKind& kind, const std::filesystem::path& path) {
    const OutputKind* named = kind_by_name(path);
    if (named == nullptr || named == &kind) return;
    refuse(path, {Option{kind.option}, " writes ", kind.content, "; for ", named->content, ", give ",
                  Option{named->option}, " '", path.string(), "'"});
  };
  const std::filesystem::path& out = options.out.path;
  check(tracks_output, out);
  check(video_output, options.record.path);
  check(project_output, options.save);
  check(masks_output, options.masks);
  if (!options.out.format && out.has_extension() && !format_named_by(out)) {
    refuse(out, {Option{"--out"}, " '", out.string(), "': no track format ends in ", extension_of(out),
                 "; use one such as .csv, give ", Option{"--format"}, ", or write a project with ", Option{"--save"}});
  }
  if (const std::filesystem::path& review = options.record.review; !review.empty()) {
    if (options.record.path.empty()) throw OptionError(Option{"--review"}, " needs ", Option{"--record"}, " FILE");
    if (extension_of(review) != ".csv")
      refuse(review, {Option{"--review"}, " writes CSV, so its name must end in .csv"});
    for (const std::filesystem::path& input : {options.import, std::filesystem::path(options.source)}) {
      check_outputs({&review, 1}, input);
    }
  }
  if (const measure::MeasureFiles& files = options.measures; !files.empty()) {
    files.check_names();
    const std::array outputs{plain_file(options.out), options.record.review, files.measures, files.summary, files.plot};
    for (const std::filesystem::path& input : {options.import, std::filesystem::path(options.source)}) {
      check_outputs(outputs, input, options.masks);
    }
    if (out == "-") check_standard_output(outputs, options.source);
  }
  const TrackFormat format = chosen_format(options.out);
  if (!options.out.columns.empty() && format != TrackFormat::csv) throw OptionError(Option{"--columns"}, " is for csv");
  if (options.out.every < 1) throw OptionError(Option{"--every"}, " must be 1 or more");
  if (options.out.every > 1 && !is_data_set(format)) throw OptionError(Option{"--every"}, " is for yolo and coco");
  if (!options.import.empty()) check_outputs(std::array{plain_file(options.out), options.save}, options.import);
  if (!options.save.empty() && !project::is_project(options.save)) {
    refuse(options.save, {"a project opens only if its name ends in .saccade; give ", Option{"--save"}, " '",
                          options.save.string(), ".saccade'"});
  }
}

}  // namespace saccade::cli
