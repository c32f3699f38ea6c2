#include "formats/track_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <saccade/errors.hpp>

#include "common/file_names.hpp"
#include "common/output_file.hpp"
#include "formats/track_formats.hpp"

namespace saccade {
namespace {

const TrackFormatEntry& format_of(const TrackFileOptions& options) {
  return track_formats.at(static_cast<std::size_t>(chosen_format(options)));
}

}  // namespace

std::optional<TrackFormat> format_named_by(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  const auto* found = std::ranges::find_if(track_formats, [&](const TrackFormatEntry& format) {
    return extension == format.extension || extension == format.other_extension;
  });
  if (extension.empty() || found == track_formats.end()) return std::nullopt;
  return static_cast<TrackFormat>(found - track_formats.begin());
}

bool needs_angles(const TrackFileOptions& options) {
  return format_of(options).has_angles || std::ranges::count(options.columns, CsvColumn::angle) > 0;
}

std::filesystem::path plain_file(const TrackFileOptions& options) {
  return is_standard_output(options.path) || format_of(options).layout == TrackLayout::folder ? "" : options.path;
}

std::vector<std::filesystem::path> track_files(const TrackFileOptions& options) {
  const TrackFormatEntry& format = format_of(options);
  const bool several = format.layout == TrackLayout::file_per_target && options.targets.size() > 1;
  if (plain_file(options).empty()) {
    if (several)
      throw InputError(fmt::format("{} has a file for each target, so several targets need --out", format.name));
    return {};
  }
  if (!several) return {options.path};
  std::vector<std::filesystem::path> paths(options.targets.size(), options.path);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    paths[i].replace_extension(fmt::format(".{}{}", options.targets[i], options.path.extension().string()));
  }
  return paths;
}

std::unique_ptr<TrackWriter> open_track_writer(const TrackFileOptions& options) {
  return format_of(options).open(options);
}

}  // namespace saccade
