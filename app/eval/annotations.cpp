#include "eval/annotations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <saccade/errors.hpp>

#include "eval/label_truth.hpp"
#include "eval/layouts.hpp"
#include "io/file_names.hpp"
#include "io/table.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace saccade::eval {
namespace {

namespace fs = std::filesystem;

bool is_present(const fs::path& path) {
  std::error_code unknown;
  return fs::exists(path, unknown);
}

/// Matches one part of a path with a pattern that has one variable at most.
bool match_part(std::string_view pattern, const fs::path& path, Annotation& annotation) {
  const std::string part = path.filename();
  const std::size_t open = pattern.find('{'), close = pattern.find('}');
  if (open == std::string_view::npos) return part == pattern;
  const std::string_view before = pattern.substr(0, open), after = pattern.substr(close + 1);
  if (part.size() <= before.size() + after.size() || !part.starts_with(before) || !part.ends_with(after)) return false;
  const std::string variable(pattern.substr(open, close + 1 - open));
  annotation.variables[variable] = part.substr(before.size(), part.size() - before.size() - after.size());
  if (variable == "{name}") annotation.named_after = path;
  return true;
}

bool has_heading(const fs::path& file, std::string_view word) try {
  constexpr int max_mebibytes = 32;
  constexpr std::size_t max_heading_bytes = 1000;
  return in_lower_case(read_text_file(file, max_mebibytes).substr(0, max_heading_bytes)).find(word) !=
         std::string::npos;
} catch (const InputError&) {
  return false;
}

std::optional<Annotation> match_layout(const Layout& layout, const fs::path& truth) {
  Annotation annotation{&layout, truth, {{"{name}", truth.parent_path().filename()}}, {}, truth.parent_path()};
  const std::vector<std::string_view> parts = split(layout.truth, "/");
  fs::path path = truth;
  for (auto part = parts.rbegin(); part != parts.rend(); ++part, path = path.parent_path()) {
    if (!match_part(*part, path, annotation)) return std::nullopt;
  }
  const std::string name = annotation.clip_name = annotation.variables["{name}"];
  const std::size_t cut = name.rfind('_');
  const bool is_part = cut != std::string::npos && cut > 0 && number<unsigned>(name.substr(cut + 1));
  annotation.variables["{whole}"] = is_part ? name.substr(0, cut) : name;
  if (!layout.sign.empty() && std::ranges::none_of(annotation.paths(layout.sign), is_present)) return std::nullopt;
  if (!layout.heading.empty() && !has_heading(truth, layout.heading)) return std::nullopt;
  if (layout.kind == TruthKind::pictures && images_in(truth, 1).empty()) return std::nullopt;
  return annotation;
}

fs::path source_in(const fs::path& home) {
  if (!fs::is_directory(home) && is_video_name(home)) {
    if (is_present(home)) return home;
    throw InputError(fmt::format("its video, {}, is missing", home.string()));
  }
  if (!fs::is_directory(home)) throw InputError(fmt::format("the folder of its frames, {}, is missing", home.string()));
  std::vector<fs::directory_entry> videos = entries_of(home);
  std::erase_if(videos, [](const fs::path& file) { return !is_video_name(file); });
  // A video in a folder that is meant for images is most likely a preview of them.
  constexpr std::array image_folders{"img", "color"};
  if (videos.empty() || std::ranges::count(image_folders, home.filename()) > 0) return home;
  if (videos.size() > 1) throw InputError(fmt::format("{} holds {} videos, not one", home.string(), videos.size()));
  return videos.front();
}

/// An InputError of `parse` gains the file's name.
auto parse_file(const fs::path& file, const Layout& layout, const auto& parse) {
  constexpr int max_mebibytes = 32, max_mebibytes_of_masks_or_crowds = 256;
  const bool is_large = layout.convention == TruthConvention::vot || layout.kind == TruthKind::mot;
  const std::string text = read_text_file(file, is_large ? max_mebibytes_of_masks_or_crowds : max_mebibytes);
  try {
    return parse(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

std::vector<AnnotatedClip> clips_of_lines(const Annotation& annotation, AnnotatedClip clip) {
  const Layout& layout = *annotation.layout;
  clip.truth = read_truth_lines(annotation, annotation.truth);
  const std::size_t frames = layout.has_test_split && clip.truth.size() == 1 ? images_in(clip.source).size() : 0;
  clip.is_scored = frames <= 1;
  if (!clip.is_scored) clip.truth.resize(frames);
  for (const auto& flags : {std::pair(layout.absence, FlagKind::absence), {layout.cover, FlagKind::cover}}) {
    for (const fs::path& file : annotation.paths(flags.first)) {
      if (!clip.is_scored || !is_present(file)) continue;
      parse_file(file, layout, [&](const std::string& text) { apply_absence_flags(text, clip.truth, flags.second); });
    }
  }
  if (layout.align != nullptr && !clip.truth.empty()) layout.align(annotation, clip);
  if (std::ranges::none_of(clip.truth, &std::optional<Region>::has_value)) return {};
  if (const fs::path masks = annotation.truth.parent_path() / "masks"; fs::is_directory(masks)) clip.masks = masks;
  return {std::move(clip)};
}

std::vector<AnnotatedClip> clips_of_corners(const Annotation& annotation, AnnotatedClip clip) {
  const Layout& layout = *annotation.layout;
  clip.corners = parse_file(annotation.truth, layout, parse_corner_truth);
  GroundTruth usable(clip.corners.size(), Region{});
  for (const fs::path& file : annotation.paths(layout.absence)) {
    if (is_present(file))
      parse_file(file, layout, [&](const std::string& text) { apply_absence_flags(text, usable, FlagKind::fault); });
  }
  for (std::size_t line = 0; line < usable.size(); ++line) {
    if (!usable[line]) clip.corners[line].reset();
  }
  clip.truth = boxes_of(clip.corners);
  if (clip.first_line() == clip.truth.size()) return {};
  return {std::move(clip)};
}

std::vector<AnnotatedClip> clips_of_mot(const Annotation& annotation, const AnnotatedClip& whole) {
  std::vector<AnnotatedClip> clips;
  for (auto& [id, span] : parse_file(annotation.truth, *annotation.layout, parse_mot_truth)) {
    if (span.truth.size() == 1) continue;  // There is nothing to track.
    AnnotatedClip& clip = clips.emplace_back(whole);
    clip.name += fmt::format(".{}", id);
    clip.first_frame = span.first_frame;
    clip.truth = std::move(span.truth);
    clip.is_excerpt = true;
  }
  return clips;
}

}  // namespace

std::vector<fs::path> Annotation::paths(std::string_view patterns) const {
  std::vector<fs::path> found;
  for (std::string_view pattern : split(patterns, "|")) {
    if (pattern.empty()) continue;
    std::string text;
    for (std::size_t open = 0; (open = pattern.find('{')) != std::string_view::npos;) {
      const std::size_t end = pattern.find('}') + 1;
      text.append(pattern.substr(0, open)).append(variables.at(std::string(pattern.substr(open, end - open))));
      pattern.remove_prefix(end);
    }
    found.push_back((truth.parent_path() / text.append(pattern) / "").lexically_normal().parent_path());
  }
  return found;
}

fs::path Annotation::frames() const {
  const std::vector<fs::path> places = paths(layout->frames);
  const auto found = std::ranges::find_if(places, [](const fs::path& place) {
    std::error_code unknown;
    return fs::is_directory(place, unknown) || (is_video_name(place) && is_present(place));
  });
  return found != places.end() ? *found : places.front();
}

fs::path Annotation::source() const { return source_in(frames()); }

std::optional<Annotation> recognise(const fs::path& path) {
  std::error_code unknown;
  const bool is_folder = fs::is_directory(path, unknown);
  for (const Layout& layout : layouts()) {
    if (is_folder != (layout.kind == TruthKind::pictures)) continue;
    std::optional<Annotation> annotation = match_layout(layout, path);
    if (!annotation) continue;
    if (const auto id = annotation->variables.find("{id}"); id != annotation->variables.end()) {
      // OTB ships an empty file for Human4, and VOT keeps what to ignore as a target called "_ignore".
      if (fs::is_empty(path, unknown) || id->second.starts_with('_')) return std::nullopt;
      annotation->clip_name += "." + id->second;
    }
    return annotation;
  }
  return std::nullopt;
}

GroundTruth read_truth_lines(const Annotation& annotation, const fs::path& file) {
  const Layout& layout = *annotation.layout;
  return parse_file(file, layout, [&](const std::string& text) { return parse_ground_truth(text, layout.convention); });
}

std::vector<MotRow> read_mot_rows(const fs::path& file, MotFile kind) {
  const Layout& layout = *std::ranges::find(layouts(), TruthKind::mot, &Layout::kind);
  return parse_file(file, layout, [&](const std::string& text) { return parse_mot_rows(text, kind); });
}

std::vector<AnnotatedClip> load_clips(const Annotation& annotation, const std::string& source) {
  AnnotatedClip clip;
  clip.name = annotation.clip_name;
  clip.layout = annotation.layout;
  clip.truth_file = annotation.truth;
  try {
    clip.source = source.empty() ? annotation.source().string() : source;
    const TruthKind kind = annotation.layout->kind;
    std::vector<AnnotatedClip> clips = kind == TruthKind::lines     ? clips_of_lines(annotation, clip)
                                       : kind == TruthKind::corners ? clips_of_corners(annotation, clip)
                                       : kind == TruthKind::mot     ? clips_of_mot(annotation, clip)
                                                                    : clips_of_labels(annotation.truth, clip);
    if (!clips.empty()) return clips;
    clip.problem = fmt::format("{} has no {}", annotation.truth.string(), kind == TruthKind::corners ? "quad" : "box");
  } catch (const std::runtime_error& error) {
    clip.problem = error.what();
  }
  return {clip};
}

std::vector<fs::directory_entry> entries_of(const fs::path& folder) {
  std::vector<fs::directory_entry> entries;
  for (const auto& entry : fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    if (!entry.path().filename().string().starts_with('.')) entries.push_back(entry);
  }
  std::ranges::sort(entries);
  return entries;
}

std::vector<std::string> images_in(const fs::path& folder, std::size_t most) {
  std::vector<std::string> names;
  std::error_code unknown;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unknown)) {
    if (names.size() == most) break;
    if (is_image_name(entry.path().filename()) && entry.is_regular_file(unknown))
      names.push_back(entry.path().filename());
  }
  std::ranges::sort(names, natural_less);
  return names;
}

}  // namespace saccade::eval
