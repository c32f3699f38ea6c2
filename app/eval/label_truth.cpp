#include "eval/label_truth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <saccade/errors.hpp>

#include "eval/annotations.hpp"
#include "formats/mask_files.hpp"

namespace saccade::eval {
namespace {

/// Beside other labels, DAVIS gives this one to pixels that belong to no target for sure.
constexpr std::uint8_t void_label = 255;

std::map<std::uint8_t, Region> boxes_of_labels(const LabelPicture& picture) {
  std::map<std::uint8_t, Region> boxes;
  for (int y = 0; y < picture.height; ++y) {
    const auto row = std::span(picture.labels).subspan(static_cast<std::size_t>(y) * picture.width, picture.width);
    for (int x = 0, end = 0; x < picture.width; x = end) {
      while (end < picture.width && row[end] == row[x]) ++end;
      if (row[x] == 0) continue;
      Region& box = boxes.try_emplace(row[x], Region{1.0 * x, 1.0 * y, 0, 0}).first->second;
      const double left = std::min<double>(box.x, x), right = std::max<double>(box.x + box.width, end);
      box = {left, box.y, right - left, y + 1 - box.y};
    }
  }
  return boxes;
}

}  // namespace

std::vector<AnnotatedClip> clips_of_labels(const std::filesystem::path& masks, const AnnotatedClip& whole) {
  std::vector<std::string> names = images_in(whole.source);
  std::map<std::uint8_t, GroundTruth> truths;
  std::size_t masked = 0, starts = 0;
  for (std::size_t frame = 0; frame < names.size(); ++frame) {
    names[frame] = std::filesystem::path(names[frame]).replace_extension(".png");
    if (!std::filesystem::exists(masks / names[frame])) continue;
    const std::size_t known = truths.size();
    for (const auto& [label, box] : boxes_of_labels(read_label_file(masks / names[frame]))) {
      truths.try_emplace(label, names.size()).first->second[frame] = box;
    }
    ++masked;
    if (truths.size() > known) ++starts;
  }
  const std::size_t files = images_in(masks).size();
  if (masked < files || (masked < names.size() && masked > starts)) {
    throw InputError(fmt::format("{} has {} frames, but {} has {} masks, of which {} are named as a frame is",
                                 whole.source, names.size(), masks.string(), files, masked));
  }
  if (truths.size() > 1) truths.erase(void_label);
  std::vector<AnnotatedClip> clips;
  for (auto& [label, truth] : truths) {
    AnnotatedClip& clip = clips.emplace_back(whole);
    if (truths.size() > 1) clip.name += fmt::format(".{}", label);
    clip.truth = std::move(truth);
    clip.is_scored = masked == names.size();
    clip.masks = masks;
    clip.mask_label = label;
    clip.mask_names = names;
  }
  return clips;
}

}  // namespace saccade::eval
