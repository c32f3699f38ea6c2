#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/scratch_folder.hpp"

namespace saccade::test {

using Words = std::vector<std::string>;

/// The words between the spaces of `text`.
[[nodiscard]] Words words(std::string_view text);
[[nodiscard]] Words operator+(Words left, const Words& right);

struct Outcome {
  int status = 0;  ///< The exit status, or 128 plus the signal that ended it.
  std::string out;
  std::string err;
};

/// A program found on PATH and started with no shell and no input. It is killed when this goes, or the test dies.
class Process {
 public:
  /// `environment` holds "NAME=value" to set and "NAME" to unset. An empty `folder` is the current one.
  explicit Process(const Words& command, const Words& environment = {}, const std::filesystem::path& folder = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  void signal(int number) const;
  [[nodiscard]] bool running();

  /// What it has written so far.
  [[nodiscard]] std::string out() const { return read_bytes(logs_ / "out"); }
  [[nodiscard]] std::string err() const { return read_bytes(logs_ / "err"); }

  /// Throws if it has not ended after two minutes.
  Outcome wait();

 private:
  ScratchFolder logs_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

inline Outcome run(const Words& command, const Words& environment = {}, const std::filesystem::path& folder = {}) {
  return Process(command, environment, folder).wait();
}

/// Whether `condition` comes true within the patience, which only a failing test uses up.
[[nodiscard]] bool eventually(const std::function<bool()>& condition,
                              std::chrono::seconds patience = std::chrono::seconds(60));

}  // namespace saccade::test
