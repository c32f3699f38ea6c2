#include "eval/clips.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <saccade/errors.hpp>
#include <set>

#include "common/file_names.hpp"
#include "common/text_file.hpp"
#include "media/demo_scene.hpp"

namespace saccade::eval {
namespace {

namespace fs = std::filesystem;

constexpr int max_truth_mebibytes = 32;
constexpr std::array lasot_flag_files{"full_occlusion.txt", "out_of_view.txt"};

/// A ground truth file that was found, before it is read.
struct Annotation {
  fs::path file;
  fs::path home;  ///< The folder that holds the clip's frames, or its video.
  std::string name;
  TruthConvention convention;
};

/// Entries in order of name, without hidden ones.
std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  for (const auto& entry : fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    if (!entry.path().filename().string().starts_with('.')) entries.push_back(entry.path());
  }
  std::ranges::sort(entries);
  return entries;
}

bool is_lasot(const fs::path& folder) {
  return std::ranges::any_of(lasot_flag_files, [&](const char* file) { return fs::exists(folder / file); });
}

std::optional<Annotation> recognise(const fs::path& file) {
  using enum TruthConvention;
  const fs::path home = file.parent_path();
  const std::string name = home.filename(), stem = file.stem();
  if (file.extension() != ".txt") return std::nullopt;
  if (stem == "groundtruth") return Annotation{file, home, name, is_lasot(home) ? one_based : zero_based};
  if (stem == "gt") return Annotation{file, home, name, inclusive_corners};
  if (stem == "groundtruth_rect") return Annotation{file, home, name, one_based};
  // OTB numbers the files of a clip with several targets, and ships an empty one for Human4.
  if (stem.starts_with("groundtruth_rect.") && fs::is_regular_file(file) && !fs::is_empty(file)) {
    return Annotation{file, home, name + file.stem().extension().string(), one_based};
  }
  return std::nullopt;
}

/// UAV123 keeps ground truth and frames in two trees of the same shape.
void search_twin_trees(const fs::path& truth_tree, const fs::path& frame_tree, std::vector<Annotation>& found) {
  for (const fs::path& entry : entries_of(truth_tree)) {
    if (entry.extension() == ".txt") {
      found.push_back({entry, frame_tree / entry.stem(), entry.stem(), TruthConvention::one_based});
    } else if (fs::is_directory(entry) && fs::is_directory(frame_tree / entry.filename())) {
      search_twin_trees(entry, frame_tree / entry.filename(), found);
    }
  }
}

/// `visited` stops loops of links, and counts once a folder that was named twice.
void search(const fs::path& folder, std::set<fs::path>& visited, std::vector<Annotation>& found) {
  if (!visited.insert(fs::canonical(folder)).second) return;
  if (fs::is_directory(folder / "anno") && fs::is_directory(folder / "data_seq")) {
    return search_twin_trees(folder / "anno", folder / "data_seq", found);
  }
  const std::vector<fs::path> entries = entries_of(folder);
  const std::size_t known = found.size();
  for (const fs::path& entry : entries) {
    if (auto annotation = recognise(entry)) found.push_back(std::move(*annotation));
  }
  if (found.size() > known) return;
  for (const fs::path& entry : entries) {
    if (std::error_code error; fs::is_directory(entry, error)) search(entry, visited, found);
  }
}

/// Puts the names of parent folders before names that several clips share, until they differ.
void make_names_unique(std::vector<Annotation>& annotations) {
  constexpr int max_levels = 4;
  for (int level = 1; level <= max_levels; ++level) {
    std::map<std::string, int> uses;
    for (const Annotation& annotation : annotations) ++uses[annotation.name];
    for (Annotation& annotation : annotations) {
      if (uses[annotation.name] == 1) continue;
      fs::path parent = annotation.home;
      for (int up = 0; up < level; ++up) parent = parent.parent_path();
      annotation.name = fmt::format("{}-{}", parent.filename().string(), annotation.name);
    }
  }
}

bool is_video(const fs::path& file) {
  constexpr std::array extensions{".mp4", ".mkv", ".mov", ".avi", ".mpg", ".mpeg", ".webm", ".m4v", ".ts"};
  return std::ranges::find(extensions, extension_of(file)) != extensions.end();
}

fs::path source_in(const fs::path& home) {
  if (!fs::is_directory(home)) throw InputError(fmt::format("the folder of its frames, {}, is missing", home.string()));
  for (const char* frames : {"img", "color"}) {
    if (fs::is_directory(home / frames)) return home / frames;
  }
  std::vector<fs::path> videos = entries_of(home);
  std::erase_if(videos, std::not_fn(is_video));
  if (videos.size() > 1) throw InputError(fmt::format("{} holds {} videos, not one", home.string(), videos.size()));
  return videos.empty() ? home : videos.front();
}

GroundTruth read_truth(const Annotation& annotation) {
  const auto parse = [](const fs::path& file, const auto& parser) {
    const std::string text = read_text_file(file, max_truth_mebibytes);
    try {
      parser(text);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", file.string(), error.what()));
    }
  };
  GroundTruth truth;
  parse(annotation.file, [&](const std::string& text) { truth = parse_ground_truth(text, annotation.convention); });
  for (const char* name : lasot_flag_files) {
    const fs::path file = annotation.home / name;
    if (fs::exists(file)) parse(file, [&](const std::string& text) { apply_absence_flags(text, truth); });
  }
  if (std::ranges::none_of(truth, &std::optional<Region>::has_value)) {
    throw InputError(fmt::format("{} has no box", annotation.file.string()));
  }
  return truth;
}

/// Five of OTB's clips have more frames than lines. Each is known by its name and its number of lines.
void mark_excerpt(const Annotation& annotation, AnnotatedClip& clip) {
  struct Excerpt {
    std::string_view name;
    std::size_t lines;
    int first_frame;
  };
  constexpr std::array<Excerpt, 5> excerpts{
      {{"David", 471, 299}, {"Diving", 215, 0}, {"Football1", 74, 0}, {"Freeman3", 460, 0}, {"Freeman4", 283, 0}}};
  if (annotation.file.stem() != "groundtruth_rect") return;
  for (const Excerpt& excerpt : excerpts) {
    if (annotation.home.filename() != excerpt.name || clip.truth.size() != excerpt.lines) continue;
    const auto frames = std::ranges::count_if(entries_of(annotation.home / "img"),
                                              [](const fs::path& file) { return is_image_name(file.filename()); });
    clip.is_excerpt = frames > std::ssize(clip.truth);
    clip.first_frame = clip.is_excerpt ? excerpt.first_frame : 0;
  }
}

AnnotatedClip load(const Annotation& annotation) {
  AnnotatedClip clip;
  clip.name = annotation.name;
  try {
    clip.source = source_in(annotation.home);
    clip.truth = read_truth(annotation);
    if (fs::is_directory(annotation.home / "masks")) clip.masks = annotation.home / "masks";
    mark_excerpt(annotation, clip);
  } catch (const std::runtime_error& error) {
    clip.problem = error.what();
  }
  return clip;
}

void add_demo_clips(std::vector<AnnotatedClip>& clips) {
  constexpr float least_visible_share = 0.25F;
  const DemoScene scene(DemoScene::default_height / 4);
  for (int target = 0; target < DemoScene::target_count; ++target) {
    AnnotatedClip& clip = clips.emplace_back();
    clip.name = DemoScene::target_names.at(target);
    clip.source = "demo";
    clip.truth.resize(DemoScene::frame_count);
    for (int frame = 0; frame < DemoScene::frame_count; ++frame) {
      if (scene.visible_share(target, frame) < least_visible_share) continue;
      const Box box = DemoScene::true_box(target, frame);
      clip.truth[frame] = {box.x, box.y, box.width, box.height};
    }
  }
}

}  // namespace

std::vector<AnnotatedClip> find_clips(std::span<const fs::path> folders) {
  std::vector<Annotation> annotations;
  std::set<fs::path> visited;
  for (const fs::path& folder : folders) {
    if (folder == "demo") continue;
    if (!fs::is_directory(folder)) throw InputError(fmt::format("{} is not a folder", folder.string()));
    const std::size_t known = annotations.size();
    const bool seen = visited.contains(fs::canonical(folder));
    search((fs::absolute(folder) / "").lexically_normal().parent_path(), visited, annotations);
    if (annotations.size() > known || seen) continue;
    throw InputError(fmt::format("{} has no ground truth: no groundtruth.txt, groundtruth_rect.txt, gt.txt or anno/",
                                 folder.string()));
  }
  make_names_unique(annotations);
  std::vector<AnnotatedClip> clips;
  std::ranges::transform(annotations, std::back_inserter(clips), load);
  if (std::ranges::find(folders, "demo") != folders.end()) add_demo_clips(clips);
  std::ranges::sort(clips, {}, &AnnotatedClip::name);
  const auto twin = std::ranges::adjacent_find(clips, {}, &AnnotatedClip::name);
  if (twin != clips.end()) throw InputError(fmt::format("two clips are named {}", twin->name));
  return clips;
}

}  // namespace saccade::eval
