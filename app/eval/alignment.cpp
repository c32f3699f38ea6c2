#include "eval/alignment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <saccade/errors.hpp>

#include "eval/layouts.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace saccade::eval {
namespace {

void take_excerpt(AnnotatedClip& clip, std::int64_t first_frame) {
  clip.is_excerpt = true;
  clip.first_frame = first_frame;
  clip.remark = fmt::format("using images {} to {}, the ones that {} annotates", first_frame + 1,
                            first_frame + std::ssize(clip.truth), clip.layout->benchmark);
}

/// The frame, from 0 and at 30 a second, on which a part of one of UAV123's own clips starts.
std::optional<std::int64_t> published_start(std::string_view whole, std::size_t part) {
  // The numbers of the first images of the parts after the first.
  const std::map<std::string_view, std::vector<int>> starts{{"bird1", {775, 1573}},
                                                            {"car1", {751, 1627}},
                                                            {"car6", {487, 1807, 2953, 3925}},
                                                            {"car8", {1357}},
                                                            {"car16", {415}},
                                                            {"group1", {1333, 2515, 3925}},
                                                            {"group2", {907, 1771}},
                                                            {"group3", {1567, 2827, 4369}},
                                                            {"person2", {1189}},
                                                            {"person4", {1501}},
                                                            {"person5", {877}},
                                                            {"person7", {1249}},
                                                            {"person8", {1075}},
                                                            {"person12", {601}},
                                                            {"person14", {847, 1813}},
                                                            {"person17", {1501}},
                                                            {"person19", {1243, 2791}},
                                                            {"truck4", {577}},
                                                            {"uav1", {1555, 2473}}};
  const auto found = starts.find(whole);
  if (found == starts.end() || part == 0 || part > found->second.size() + 1) return std::nullopt;
  return part == 1 ? 0 : found->second[part - 2] - 1;
}

/// If the parts fill the clip: end to end, or each from the last frame of the one before.
std::optional<std::int64_t> start_among_parts(const Annotation& annotation, std::size_t part, std::int64_t frames) {
  std::vector<std::int64_t> lines_before{0};
  for (;;) {
    const std::filesystem::path file = annotation.paths(fmt::format("{{whole}}_{}.txt", lines_before.size())).front();
    if (!std::filesystem::exists(file)) break;
    lines_before.push_back(lines_before.back() + std::ssize(read_truth_lines(annotation, file)));
  }
  if (part == 0 || part >= lines_before.size()) return std::nullopt;
  if (lines_before.back() == frames) return lines_before[part - 1];
  const std::int64_t joins = std::ssize(lines_before) - 2;
  if (lines_before.back() - joins == frames) return lines_before[part - 1] - static_cast<std::int64_t>(part - 1);
  return std::nullopt;
}

}  // namespace

void align_known_excerpt(const Annotation& annotation, AnnotatedClip& clip) {
  struct Excerpt {
    std::string_view name;
    std::size_t lines;
    int first_frame;
  };
  constexpr auto excerpts = std::to_array<Excerpt>({{"David", 471, 299},
                                                    {"Diving", 215, 0},
                                                    {"Football1", 74, 0},
                                                    {"Freeman3", 460, 0},
                                                    {"Freeman4", 283, 0},
                                                    {"monkey-17", 2260, 0}});
  for (const auto& [name, lines, first_frame] : excerpts) {
    if (annotation.variables.at("{name}") != name || clip.truth.size() != lines) continue;
    if (images_in(clip.source).size() > lines) take_excerpt(clip, first_frame);
  }
}

void align_listed_range(const Annotation& annotation, AnnotatedClip& clip) {
  const std::filesystem::path file = annotation.paths("{name}_frames.txt").front();
  const std::vector<std::string> images = images_in(clip.source);
  if (images.size() == clip.truth.size() || !std::filesystem::exists(file)) return;
  const std::string text = read_text_file(file, 1);
  const std::vector<std::string_view> ends = split(trimmed(text), ",; \t");
  const std::optional<int> first = number<int>(ends.front()), last = number<int>(ends.back());
  const auto image = std::ranges::find_if(
      images, [&](const std::string& name) { return number<int>(name.substr(0, name.find('.'))) == first; });
  if (!first || !last || image == images.end() || std::int64_t{*last} - *first + 1 != std::ssize(clip.truth)) {
    throw InputError(fmt::format("{} does not name a first and a last image for {} lines of ground truth",
                                 file.string(), clip.truth.size()));
  }
  take_excerpt(clip, image - images.begin());
}

void align_uav123_part(const Annotation& annotation, AnnotatedClip& clip) {
  const std::string &name = annotation.variables.at("{name}"), &whole = annotation.variables.at("{whole}");
  if (annotation.frames().filename() == name) return;
  const std::size_t part = number<std::size_t>(name.substr(whole.size() + 1)).value_or(0);
  const std::int64_t frames = std::ssize(images_in(clip.source));
  std::optional<std::int64_t> start = start_among_parts(annotation, part, frames);
  if (!start) {
    start = published_start(whole, part);
    const std::filesystem::path set = annotation.truth.parent_path();
    const bool is_slow = std::ranges::any_of(
        std::array{set, set.parent_path()},
        [](const std::filesystem::path& folder) { return folder.filename().string().ends_with("10fps"); });
    if (start && is_slow) *start /= 3;
  }
  if (!start || *start + std::ssize(clip.truth) > frames) {
    throw InputError(
        fmt::format("it is a part of {}, but the parts do not add up to its {} images; put this one's in a "
                    "folder of its own name",
                    whole, frames));
  }
  take_excerpt(clip, *start);
}

void align_nfs(const Annotation& /*annotation*/, AnnotatedClip& clip) {
  constexpr std::int64_t step = 240 / 30;
  const std::int64_t frames = std::ssize(images_in(clip.source));
  const auto is_near = [&](std::int64_t lines) { return frames > 0 && std::abs(lines - frames) <= 1; };
  const std::int64_t sampled = (std::ssize(clip.truth) + step - 1) / step;
  if (!is_near(std::ssize(clip.truth)) && is_near(sampled)) {
    for (std::int64_t line = 0; line < sampled; ++line) clip.truth[line] = clip.truth[line * step];
    clip.truth.resize(sampled);
  }
  if (!is_near(std::ssize(clip.truth))) return;
  clip.is_excerpt = std::ssize(clip.truth) < frames;
  clip.truth.resize(std::min<std::int64_t>(std::ssize(clip.truth), frames));
}

}  // namespace saccade::eval
