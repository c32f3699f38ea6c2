#pragma once

#include <cstddef>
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

  /// Whether replace_tail() works: it does on a regular file that this object created.
  [[nodiscard]] bool can_rewrite() const { return can_rewrite_; }

  /// Writes over the last `bytes` bytes, with a text that is at least as long.
  void replace_tail(std::size_t bytes, std::string_view text);

  /// Some file systems report a failed write only now.
  void close();

 private:
  [[noreturn]] void fail() const;

  std::string name_ = "standard output";
  int descriptor_ = -1;
  bool can_rewrite_ = false;
};

[[nodiscard]] inline bool is_standard_output(const std::filesystem::path& path) { return path.empty() || path == "-"; }

}  // namespace saccade
