#include "workbench/user_state.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>
#include <saccade/errors.hpp>

#include "core/user_folder.hpp"
#include "io/output_file.hpp"

namespace saccade::workbench {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::size_t most_recent_files = 8;

fs::path state_folder() { return user_folder("XDG_STATE_HOME", ".local/state"); }

/// Each autosave has a folder of its own in this one, and is named after its source.
fs::path autosave_folder() { return state_folder() / "autosave"; }

/// A symbolic link to the autosave's project.
fs::path project_link(const fs::path& autosave) { return autosave.parent_path() / "project"; }

/// A descriptor that holds the lock, or -1.
int lock_folder(const fs::path& folder) {
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0 || ::flock(descriptor, LOCK_EX | LOCK_NB) == 0) return descriptor;
  ::close(descriptor);
  return -1;
}

fs::path new_autosave(const std::string& source_name) {
  constexpr std::size_t longest_subject = 200;
  std::string subject = fs::path(source_name).filename().string();
  if (subject.empty() || subject.size() > longest_subject) subject = "untitled";
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return autosave_folder() / fmt::format("{}-{}", now, ::getpid()) / (subject + ".saccade");
}

}  // namespace

std::vector<fs::path> recent_files() {
  std::vector<fs::path> files;
  std::ifstream list(state_folder() / "recent");
  for (std::string line; files.size() < most_recent_files && std::getline(list, line);) {
    if (std::error_code unreachable; fs::exists(line, unreachable)) files.emplace_back(line);
  }
  return files;
}

void remember_file(const fs::path& file) {
  std::error_code ignored;
  const fs::path path = fs::canonical(file, ignored);
  if (path.empty()) return;
  std::vector<fs::path> files = recent_files();
  std::erase(files, path);
  files.insert(files.begin(), path);
  fs::create_directories(state_folder(), ignored);
  std::string list;
  for (const fs::path& entry : files) list += entry.string() + '\n';
  try {
    replace_file(state_folder() / "recent", list, {.sync = false});
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the list is only a convenience.
  }
}

std::optional<bool> remembered_switch(const std::string& name) {
  bool on = false;
  return std::ifstream(state_folder() / "switches" / name) >> on ? std::optional(on) : std::nullopt;
}

void remember_switch(const std::string& name, bool on) try {
  std::error_code ignored;
  fs::create_directories(state_folder() / "switches", ignored);
  replace_file(state_folder() / "switches" / name, on ? "1\n" : "0\n", {.sync = false});
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is only a convenience.
}

std::vector<fs::path> abandoned_autosaves() {
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const auto& folder : fs::directory_iterator(autosave_folder(), ignored)) {
    const int lock = lock_folder(folder);
    if (lock < 0) continue;
    for (const auto& file : fs::directory_iterator(folder, ignored)) {
      if (project::is_project(file)) files.push_back(file);
    }
    ::close(lock);
  }
  std::ranges::sort(files, std::greater());
  return files;
}

bool is_autosave(const fs::path& file) { return file.parent_path().parent_path() == autosave_folder(); }

fs::path autosave_project(const fs::path& autosave) {
  std::error_code missing;
  const fs::path project = fs::read_symlink(project_link(autosave), missing);
  return fs::last_write_time(project, missing) > fs::last_write_time(autosave, missing) ? fs::path() : project;
}

std::string autosave_subject(const fs::path& autosave) {
  const fs::path project = autosave_project(autosave);
  return (project.empty() ? autosave.stem() : project.filename()).string();
}

void discard_autosave(const fs::path& autosave) {
  std::error_code ignored;
  if (is_autosave(autosave)) fs::remove_all(autosave.parent_path(), ignored);
}

Autosave::Autosave(const std::string& source_name, const fs::path& adopted, Warn warn)
    : file_(adopted.empty() ? new_autosave(source_name) : adopted), warn_(std::move(warn)) {
  if (!adopted.empty()) lock_ = lock_folder(file_.parent_path());
}

Autosave::~Autosave() {
  wait();
  if (lock_ >= 0) ::close(lock_);
}

void Autosave::belong_to(const fs::path& project_file) {
  wait();
  project_file_ = project_file.empty() ? fs::path() : fs::absolute(project_file);
}

bool Autosave::due(std::uint64_t revision) {
  if (writing_.valid() && writing_.wait_for(0s) != std::future_status::ready) return false;
  wait();
  return revision != revision_ && Clock::now() >= next_write_;
}

void Autosave::write_later(project::Project project, std::uint64_t revision) {
  wait();
  revision_ = revision;
  writing_ = std::async(std::launch::async, &Autosave::write, this, std::move(project));
}

void Autosave::write_now(project::Project project) {
  wait();
  write(std::move(project));
}

void Autosave::discard() {
  wait();
  discard_autosave(file_);
  if (lock_ >= 0) ::close(std::exchange(lock_, -1));
}

void Autosave::write(project::Project project) {
  const Clock::time_point start = Clock::now();
  try {
    fs::create_directories(file_.parent_path());
    if (lock_ < 0) lock_ = lock_folder(file_.parent_path());
    if (std::error_code ignored; fs::read_symlink(project_link(file_), ignored) != project_file_) {
      fs::remove(project_link(file_), ignored);
      if (!project_file_.empty()) fs::create_symlink(project_file_, project_link(file_), ignored);
    }
    project::save(std::move(project), file_);
    failed_ = false;
  } catch (const std::exception& error) {
    if (!std::exchange(failed_, true)) warn_(fmt::format("cannot autosave: {}", error.what()));
  }
  // A long project is written less often, so that this never takes more than a twentieth of a core.
  next_write_ = start + std::max<Clock::duration>(2s, 20 * (Clock::now() - start));
}

void Autosave::wait() {
  if (writing_.valid()) writing_.get();
}

}  // namespace saccade::workbench
