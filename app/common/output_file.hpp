#pragma once

#include <filesystem>
#include <string_view>

namespace saccade {

/// A file, pipe or standard output that is written without a buffer. A failed write throws Error.
class OutputFile {
 public:
  /// Creates or empties the file; an empty path or "-" is standard output. Throws InputError.
  explicit OutputFile(const std::filesystem::path& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view text);

  /// Some file systems report a failed write only now.
  void close();

 private:
  [[noreturn]] void fail() const;

  std::string name_ = "standard output";
  int descriptor_ = -1;
};

[[nodiscard]] inline bool is_standard_output(const std::filesystem::path& path) { return path.empty() || path == "-"; }

}  // namespace saccade
