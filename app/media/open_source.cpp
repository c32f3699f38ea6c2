#include <fmt/core.h>

#include <saccade/errors.hpp>

#include "common/text.hpp"
#include "media/demo_source.hpp"
#include "media/image_folder.hpp"
#include "media/live/live_source.hpp"
#include "media/read_ahead.hpp"
#include "media/source.hpp"
#include "media/video_file.hpp"

namespace saccade {
namespace {

std::optional<int> camera_number(std::string_view name) {
  for (const std::string_view prefix : {"camera:", "/dev/video"}) {
    if (!name.starts_with(prefix)) continue;
    const std::optional<int> camera = number<int>(name.substr(prefix.size()));
    if (camera >= 0) return camera;
    throw InputError("a camera is camera:N, with a number that 'saccade info' lists");
  }
  return std::nullopt;
}

std::unique_ptr<Source> open_by_kind(const std::string& name, const SourceOptions& options) {
  if (name == demo_source_name) return open_demo(options);
  std::error_code unknown;
  if (std::filesystem::is_directory(name, unknown)) return open_image_folder(name, options);
  if (!std::filesystem::is_regular_file(name, unknown)) {
    if (const std::optional<int> camera = camera_number(name)) return open_camera(*camera, options);
    if (name.find("://") != std::string::npos) return open_stream(name, options);
  }
  std::unique_ptr<Source> video = open_video_file(name, options);
  if (options.fps != 0) options.warn(fmt::format("--fps has no effect on '{}', which has its own timing", name));
  return video;
}

}  // namespace

std::unique_ptr<Source> open_source(const std::string& name, const SourceOptions& options) {
  if (options.fps != 0 && !(options.fps >= 0.001 && options.fps <= 10000)) {
    throw InputError(fmt::format("the frame rate must be from 0.001 to 10000, not {}", options.fps));
  }
  try {
    std::unique_ptr<Source> source = open_by_kind(name, options);
    if (source->info().live || options.threads == 1) return source;
    return read_ahead(std::move(source));
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot open '{}': {}", without_password(name), without_password(error.what())));
  }
}

}  // namespace saccade
