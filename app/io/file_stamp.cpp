#include "io/file_stamp.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include "io/text.hpp"

namespace saccade {
namespace {

std::uint64_t plain_file_stamp(const std::filesystem::path& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return 0;
  return fnv_hash(
      fmt::format("{}/{}/{}.{}", path.filename().string(), file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec));
}

}  // namespace

std::uint64_t stamp_of(const std::filesystem::path& path, const std::function<bool(const std::string&)>& counts) {
  std::uint64_t stamp = plain_file_stamp(path);
  std::error_code no_folder;
  for (const std::filesystem::path& entry : std::filesystem::directory_iterator(path, no_folder)) {
    if (!counts || counts(entry.filename())) stamp += plain_file_stamp(entry);
  }
  return stamp;
}

}  // namespace saccade
