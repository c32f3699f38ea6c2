#include <fmt/format.h>

#include <saccade/errors.hpp>

#include "formats/project/project.hpp"
#include "io/file_names.hpp"
#include "io/output_file.hpp"
#include "io/outputs.hpp"
#include "io/text_file.hpp"

namespace saccade::project {
namespace {

namespace fs = std::filesystem;

/// With links resolved, since ".." leads out of the folder that a link points to.
fs::path folder_of(const fs::path& file) { return destination(file).parent_path(); }

void change_image_paths(Project& project, const std::function<fs::path(const fs::path&)>& changed) {
  const auto change_styling = [&](Styling& styling) {
    const auto change = [&](Effect& effect) {
      if (!effect.image.empty()) effect.image = changed(effect.image).string();
    };
    change(styling.effect);
    for (auto& [id, effect] : styling.own) change(effect);
  };
  change_styling(project.document.styling);
  for (Command& command : project.commands) {
    if (auto* styling = std::get_if<SetStyling>(&command)) change_styling(styling->styling);
  }
}

}  // namespace

TargetId unused_id(const Project& project) {
  TargetId id = project.document.targets.empty() ? 0 : project.document.targets.rbegin()->first + 1;
  for (const Command& command : project.commands) {
    if (const auto* place = std::get_if<Place>(&command)) id = std::max(id, place->target + 1);
    if (const auto* select = std::get_if<Select>(&command)) id = std::max(id, select->target + 1);
    if (const auto* rows = std::get_if<Import>(&command)) id = std::max(id, rows->target + 1);
    if (const auto* split = std::get_if<Split>(&command)) id = std::max(id, split->other + 1);
    // No command makes a found target, so only the one that took it away names it.
    if (const auto* merge = std::get_if<Merge>(&command)) id = std::max(id, merge->other + 1);
    if (const auto* deletion = std::get_if<Delete>(&command)) id = std::max(id, deletion->target + 1);
  }
  return id;
}

bool is_project(const fs::path& path) { return extension_of(path) == ".saccade"; }

Project load(const fs::path& path) try {
  const std::string text = read_text_file(path, max_file_mebibytes);
  try {
    Project project = parse(text);
    SourceLink& source = project.source;
    if (source.kind == SourceKind::file) source.name = (folder_of(path) / source.name).lexically_normal().string();
    change_image_paths(project, [&](const fs::path& image) { return (folder_of(path) / image).lexically_normal(); });
    return project;
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot open {}: {}", path.string(), error.what()));
  }
} catch (const std::bad_alloc&) {
  throw Error(fmt::format("cannot open {}: there is too little memory for it", path.string()));
}

void save(Project project, const fs::path& path) {
  SourceLink& source = project.source;
  if (source.kind == SourceKind::file) source.name = fs::proximate(source.name, folder_of(path)).string();
  change_image_paths(project, [&](const fs::path& image) { return fs::proximate(image, folder_of(path)); });
  const std::string text = to_text(project);
  if (text.size() >> 20 >= max_file_mebibytes) {
    throw Error(fmt::format("cannot write {}: a project may have up to {} MiB", path.string(), max_file_mebibytes));
  }
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    throw Error(fmt::format("cannot write {}: a project must be a plain file", path.string()));
  }
  replace_file(path, text);
}

}  // namespace saccade::project
