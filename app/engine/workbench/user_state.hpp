#pragma once

#include <future>

#include "common/warn.hpp"
#include "engine/workbench/snapshot.hpp"
#include "formats/project/project.hpp"

// What Saccade keeps between runs, in $XDG_STATE_HOME/saccade.
namespace saccade::workbench {

/// The newest first. Files that have gone are left out.
[[nodiscard]] std::vector<std::filesystem::path> recent_files();

/// A failure is ignored.
void remember_file(const std::filesystem::path& file);

/// The autosaves of programs that have ended without saving or discarding them, the newest first.
[[nodiscard]] std::vector<std::filesystem::path> abandoned_autosaves();

[[nodiscard]] bool is_autosave(const std::filesystem::path& file);

/// The name of the source that an autosave is about.
[[nodiscard]] std::string autosave_subject(const std::filesystem::path& autosave);

void discard_autosave(const std::filesystem::path& autosave);

/// Keeps a copy of unsaved work. While it exists, it holds a lock that tells other programs to leave the copy alone.
class Autosave {
 public:
  /// Takes over `adopted`, an abandoned autosave, unless that is empty.
  Autosave(const std::string& source_name, const std::filesystem::path& adopted, Warn warn);
  ~Autosave();
  Autosave(const Autosave&) = delete;
  Autosave& operator=(const Autosave&) = delete;

  /// Whether `revision` is new, and the last write is some seconds past.
  [[nodiscard]] bool due(std::uint64_t revision);

  void write_later(project::Project project, std::uint64_t revision);
  void write_now(const project::Project& project);

  void discard();

 private:
  void write(const project::Project& project);
  void wait();

  std::filesystem::path file_;
  Warn warn_;
  int lock_ = -1;
  bool failed_ = false;
  std::uint64_t revision_ = 0;
  Clock::time_point next_write_;
  std::future<void> writing_;  ///< While it is valid, the members above belong to its thread.
};

}  // namespace saccade::workbench
