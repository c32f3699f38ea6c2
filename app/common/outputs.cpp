#include "common/outputs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <saccade/errors.hpp>
#include <vector>

#include "common/file_names.hpp"

namespace saccade {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& output, std::string_view cause) {
  throw InputError(fmt::format("cannot write '{}': {}", output.string(), cause));
}

/// Where a file would be created, through links that lead to nothing yet too.
fs::path destination(fs::path path) {
  constexpr int max_links = 40;
  std::error_code fault;
  for (int links = 0; links < max_links && fs::is_symlink(path, fault) && !fs::exists(path, fault); ++links) {
    path = path.parent_path() / fs::read_symlink(path, fault);
  }
  const fs::path plain = fs::weakly_canonical(fs::absolute(path), fault);
  return fault ? fs::absolute(path) : plain;
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code unknown;
  return fs::equivalent(a, b, unknown);
}

bool is_frame_of(const fs::path& output, const fs::path& folder) {
  std::error_code unknown;
  if (!fs::exists(output, unknown)) return false;
  return std::ranges::any_of(fs::directory_iterator(folder, unknown), [&](const fs::directory_entry& entry) {
    return is_image_name(entry.path().filename()) && same_file(entry.path(), output);
  });
}

void check_writable(const fs::path& output) {
  std::error_code fault;
  const fs::file_status status = fs::status(output, fault);
  if (fs::is_directory(status) || !output.has_filename()) refuse(output, "it is a folder");
  if (fault && fault != std::errc::no_such_file_or_directory) refuse(output, fault.message());
  const fs::path needed = fs::exists(status) ? output : destination(output).parent_path();
  if (access(needed.c_str(), W_OK) == 0) return;
  refuse(output, errno == ENOENT ? "its folder does not exist" : std::strerror(errno));
}

}  // namespace

void check_outputs(std::span<const fs::path> outputs, const fs::path& source) {
  std::vector<fs::path> earlier;
  for (const fs::path& output : outputs) {
    if (output.empty()) continue;
    if (same_file(output, source)) refuse(output, "it is the source");
    if (is_frame_of(output, source)) refuse(output, "it is one of the source's images");
    check_writable(output);
    const fs::path place = destination(output);
    if (std::ranges::any_of(earlier,
                            [&](const fs::path& other) { return other == place || same_file(other, place); })) {
      refuse(output, "another output is the same file");
    }
    earlier.push_back(place);
  }
}

void check_standard_output(std::span<const fs::path> outputs, const fs::path& source) {
  if (same_file("/dev/stdout", source)) throw InputError("cannot write to standard output: it is the source");
  for (const fs::path& output : outputs) {
    if (same_file("/dev/stdout", output)) refuse(output, "standard output, where the tracks go, is the same file");
  }
}

}  // namespace saccade
