#include "eval/clips.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <saccade/errors.hpp>
#include <set>

#include "eval/annotations.hpp"
#include "eval/layouts.hpp"
#include "eval/scores.hpp"
#include "media/demo_scene.hpp"

namespace saccade::eval {
namespace {

namespace fs = std::filesystem;

/// `visited` stops loops of links, counts once a folder that was named twice, and spares a walk through known frames.
void search(const fs::path& folder, std::set<fs::path>& visited, std::vector<Annotation>& found) {
  if (!visited.insert(fs::canonical(folder)).second) return;
  bool is_clip = false;
  const auto consider = [&](const fs::path& path) {
    std::optional<Annotation> annotation = recognise(path);
    if (!annotation) return;
    const fs::path frames = annotation->frames();
    // Frames that are named after their ground truth may lie beside other clips, and beside folders of more.
    is_clip = is_clip || frames == folder || (frames.parent_path() == folder && annotation->layout->heading.empty());
    if (fs::is_directory(frames) && !images_in(frames, 1).empty()) visited.insert(fs::canonical(frames));
    found.push_back(std::move(*annotation));
  };
  consider(folder);
  std::vector<fs::path> inner;
  for (const fs::directory_entry& entry : entries_of(folder)) {
    if (std::error_code unknown; entry.is_directory(unknown)) {
      inner.push_back(entry);
    } else if (entry.path().extension() == ".txt") {
      consider(entry);
    }
  }
  if (is_clip) return;
  for (const fs::path& entry : inner) search(entry, visited, found);
}

/// Puts the names of parent folders before names that several clips share, until they differ.
void make_names_unique(std::vector<Annotation>& annotations) {
  constexpr int max_levels = 4;
  for (int level = 1; level <= max_levels; ++level) {
    std::map<std::string, int> uses;
    for (const Annotation& annotation : annotations) ++uses[annotation.clip_name];
    for (Annotation& annotation : annotations) {
      if (uses[annotation.clip_name] == 1) continue;
      fs::path parent = annotation.named_after;
      for (int up = 0; up < level; ++up) parent = parent.parent_path();
      annotation.clip_name = fmt::format("{}-{}", parent.filename().string(), annotation.clip_name);
    }
  }
}

void add_demo_clips(std::vector<AnnotatedClip>& clips) {
  constexpr float least_visible_share = 0.25F;
  const DemoScene scene(DemoScene::default_height / 4);
  for (int target = 0; target < DemoScene::target_count; ++target) {
    AnnotatedClip& clip = clips.emplace_back();
    clip.name = DemoScene::target_names.at(target);
    clip.truth_file = clip.source = "demo";
    clip.truth.resize(DemoScene::frame_count);
    for (int frame = 0; frame < DemoScene::frame_count; ++frame) {
      if (scene.visible_share(target, frame) < least_visible_share) continue;
      const Box box = DemoScene::true_box(target, frame);
      clip.truth[frame] = {box.x, box.y, box.width, box.height};
    }
  }
}

}  // namespace

std::size_t AnnotatedClip::first_line() const {
  return std::ranges::find_if(truth, &std::optional<Region>::has_value) - truth.begin();
}

std::optional<Geometry> AnnotatedClip::geometry_on(std::size_t line) const {
  if (!truth.at(line)) return std::nullopt;
  return corners.empty() ? Geometry(box_of(*truth[line])) : Geometry(corners[line]->quad);
}

Geometry AnnotatedClip::first_geometry() const {
  if (!corners.empty()) return corners.at(first_line()).value().quad;
  return box_of(variation.first_box.value_or(truth.at(first_line()).value()));
}

std::vector<Annotation> find_annotations(std::span<const fs::path> folders) {
  std::vector<Annotation> annotations;
  std::set<fs::path> visited;
  for (const fs::path& folder : folders) {
    if (folder == "demo") continue;
    if (!fs::is_directory(folder)) throw InputError(fmt::format("{} is not a folder", folder.string()));
    const std::size_t known = annotations.size();
    const bool seen = visited.contains(fs::canonical(folder));
    search((fs::absolute(folder) / "").lexically_normal().parent_path(), visited, annotations);
    if (annotations.size() > known || seen) continue;
    throw InputError(
        fmt::format("{} has no ground truth in any of these layouts: {}", folder.string(), layout_names()));
  }
  make_names_unique(annotations);
  return annotations;
}

std::vector<AnnotatedClip> find_clips(std::span<const fs::path> folders) {
  std::vector<AnnotatedClip> clips;
  for (const Annotation& annotation : find_annotations(folders))
    std::ranges::move(load_clips(annotation), std::back_inserter(clips));
  if (std::ranges::find(folders, "demo") != folders.end()) add_demo_clips(clips);
  std::ranges::sort(clips, {}, &AnnotatedClip::name);
  const auto twin = std::ranges::adjacent_find(clips, {}, &AnnotatedClip::name);
  if (twin != clips.end()) throw InputError(fmt::format("two clips are named {}", twin->name));
  return clips;
}

}  // namespace saccade::eval
