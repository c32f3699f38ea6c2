#pragma once

#include <algorithm>
#include <chrono>

#include "io/output_file.hpp"

namespace saccade {

/// For a format to which rows cannot be appended. A file is replaced by a whole, valid document several times a second,
/// and a pipe gets one at the end.
class WholeFile {
 public:
  WholeFile(const std::filesystem::path& path, const MayReplace& may_replace, std::function<std::string()> document)
      : file_(path, {may_replace}), document_(std::move(document)) {}

  /// The document has grown. This takes a twentieth of the time at most, however long that becomes.
  void update() {
    const Clock::time_point start = Clock::now();
    if (!file_.is_file() || start < next_save_) return;
    file_.rewrite(document_());
    next_save_ = start + std::max<Clock::duration>(std::chrono::milliseconds(200), 20 * (Clock::now() - start));
  }

  void close() {
    if (file_.is_file()) {
      file_.rewrite(document_());
    } else {
      file_.write(document_());
    }
    file_.close();
  }

 private:
  using Clock = std::chrono::steady_clock;

  OutputFile file_;
  std::function<std::string()> document_;
  Clock::time_point next_save_;
};

}  // namespace saccade
