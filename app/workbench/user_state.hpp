#pragma once

#include <future>

#include "core/warn.hpp"
#include "formats/project/project.hpp"
#include "workbench/snapshot.hpp"

// What Saccade keeps between runs, in $XDG_STATE_HOME/saccade.
namespace saccade::workbench {

/// The newest first. Files that have gone are left out.
[[nodiscard]] std::vector<std::filesystem::path> recent_files();

/// A failure is ignored.
void remember_file(const std::filesystem::path& file);

/// A switch of the window as the person last left it. Empty if they have never touched it.
[[nodiscard]] std::optional<bool> remembered_switch(const std::string& name);

/// A failure is ignored.
void remember_switch(const std::string& name, bool on);

/// The autosaves of programs that have ended without saving or discarding them, the newest first.
[[nodiscard]] std::vector<std::filesystem::path> abandoned_autosaves();

[[nodiscard]] bool is_autosave(const std::filesystem::path& file);

/// The project whose edits an autosave holds. Empty if it has none, or if that has been saved again since.
[[nodiscard]] std::filesystem::path autosave_project(const std::filesystem::path& autosave);

/// The name of the project, or else the source, that an autosave is about.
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

  /// Names the project in which the work belongs, if any, for the writes that follow.
  void belong_to(const std::filesystem::path& project_file);

  /// Whether `revision` is new, and the last write is some seconds past.
  [[nodiscard]] bool due(std::uint64_t revision);

  void write_later(project::Project project, std::uint64_t revision);
  void write_now(project::Project project);

  void discard();

 private:
  void write(project::Project project);
  void wait();

  std::filesystem::path file_;
  std::filesystem::path project_file_;
  Warn warn_;
  int lock_ = -1;
  bool failed_ = false;
  std::uint64_t revision_ = 0;
  Clock::time_point next_write_;
  std::future<void> writing_;  ///< While it is valid, the members above belong to its thread.
};

}  // namespace saccade::workbench
