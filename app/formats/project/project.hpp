#pragma once

#include <filesystem>
#include <string_view>

#include "document/commands.hpp"

namespace saccade::project {

inline constexpr int format_version = 4;
inline constexpr int max_file_mebibytes = 1024;
/// Runs of rows on consecutive frames. Each takes a page of a FrameMap, however short it is.
inline constexpr int max_stretches = 100'000;

enum class SourceKind : std::uint8_t { file, demo, live };

/// Enough about a source to find it again, to know it when it has moved, and to show the results without it.
struct SourceLink {
  SourceKind kind = SourceKind::file;
  std::string name;         ///< Of a file or a folder: its absolute path, which is saved relative to the project.
  std::string fingerprint;  ///< Of a file or a folder.
  int width = 0;
  int height = 0;
  double pixel_aspect = 1;
  double fps = 0;
  int frames = 0;
  double capture_fps = 0;  ///< As SourceInfo's.
};

struct Project {
  SourceLink source;
  Settings settings;  ///< Before the first command. The thread count is not saved.
  std::vector<Command> commands;
  Document document;
};

template <class Kind>
[[nodiscard]] bool is_command(const Command& command) {
  return std::holds_alternative<Kind>(command);
}

/// Of any of these kinds.
template <class... Kinds>
[[nodiscard]] bool has_command(const Project& project) {
  return (std::ranges::any_of(project.commands, is_command<Kinds>) || ...);
}

/// An id that no target has had.
[[nodiscard]] TargetId unused_id(const Project& project);

/// By the extension .saccade, in any case.
[[nodiscard]] bool is_project(const std::filesystem::path& path);

/// The JSON of docs/projects.md, with the source's path as it stands in `project`.
[[nodiscard]] std::string to_text(const Project& project);

/// Throws InputError, saying what is wrong and where, if the text is damaged or of a newer version.
[[nodiscard]] Project parse(std::string_view text);

/// Throws InputError, naming the file.
[[nodiscard]] Project load(const std::filesystem::path& path);

/// Replaces the file in one step. Throws Error, with an earlier file intact, if that fails.
void save(Project project, const std::filesystem::path& path);

}  // namespace saccade::project
