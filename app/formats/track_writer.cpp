#include "formats/track_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <saccade/errors.hpp>

#include "core/message.hpp"
#include "formats/track_formats.hpp"
#include "io/file_names.hpp"
#include "io/output_file.hpp"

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

std::filesystem::path plain_file(const TrackFileOptions& options) {
  return is_standard_output(options.path) || format_of(options).layout == TrackLayout::folder ? "" : options.path;
}

std::vector<std::filesystem::path> track_files(const TrackFileOptions& options, std::span<const TargetId> targets) {
  const TrackFormatEntry& format = format_of(options);
  if (format.layout != TrackLayout::file_per_target || !options.several_targets) {
    return plain_file(options).empty() ? std::vector<std::filesystem::path>() : std::vector{options.path};
  }
  if (plain_file(options).empty())
    throw OptionError(format.name, " has a file for each target, so several targets need ", Option{"--out"});
  std::vector<std::filesystem::path> paths;
  for (const TargetId id : targets) paths.push_back(file_of(id, options));
  return paths;
}

std::filesystem::path file_of(TargetId id, const TrackFileOptions& options) {
  std::filesystem::path path = options.path;
  if (format_of(options).layout != TrackLayout::file_per_target || !options.several_targets) return path;
  return path.replace_extension(fmt::format(".{}{}", id, options.path.extension().string()));
}

std::unique_ptr<TrackWriter> open_track_writer(const TrackFileOptions& options) {
  return format_of(options).open(options);
}

}  // namespace saccade
