#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace saccade::test {

/// A new, empty folder that goes with its contents when this does.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

/// Empty if the file is missing.
[[nodiscard]] std::string read_bytes(const std::filesystem::path& path);

/// Creates the folders on the way too.
void write_bytes(const std::filesystem::path& path, std::string_view bytes);

}  // namespace saccade::test
