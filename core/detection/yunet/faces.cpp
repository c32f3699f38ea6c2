#include "core/detection/yunet/faces.hpp"

#include <algorithm>
#include <cmath>

#include "core/detection/yunet/yunet.hpp"
#include "core/regions.hpp"

namespace saccade::yunet {
namespace {

/// The network finds faces from about 12 pixels high to this. A larger one gets boxes that are too small.
constexpr int tallest_face = 400;
/// A frame up to this size is also looked at enlarged, which finds more of its small and blurred faces.
constexpr int most_enlarged_pixels = 960 * 540;
/// A larger frame is halved, as 4K is to 1080p.
constexpr int most_pixels = 2704 * 1536;
constexpr float least_face_score = 0.3F;
constexpr float same_face_overlap = 0.3F;

void add_faces(const Grid& grid, bool is_coarsest, std::vector<Detection>& faces) {
  // A score is the geometric mean of two shares, so neither can be below its square.
  const float least_logit = -std::log(1 / nn::square(least_face_score) - 1);
  const float step = std::ldexp(static_cast<float>(grid.cell_side), grid.level);
  for (int index = 0; index < grid.cells.rows; ++index) {
    const float* cell = grid.cells.at<float>(index);
    if (std::min(cell[face_logit], cell[object_logit]) < least_logit) continue;
    const float score = std::sqrt(detection::sigmoid(cell[face_logit]) * detection::sigmoid(cell[object_logit]));
    const float width = std::exp(cell[log_width]) * step;
    const float height = std::exp(cell[log_height]) * step;
    if (score < least_face_score || (!is_coarsest && height > std::ldexp(tallest_face, grid.level))) continue;
    const int row = index / grid.width;
    const float x = (static_cast<float>(index % grid.width) + cell[right]) * step;
    const float y = (static_cast<float>(row) + cell[down]) * step;
    faces.push_back({{x - width / 2, y - height / 2, width, height}, score, std::string(face)});
  }
}

}  // namespace

std::vector<int> levels_for(const tracking::Pyramid& frame) {
  std::vector<int> levels;
  if (frame.width * frame.height <= most_enlarged_pixels) levels.push_back(-1);
  int level = 0;
  while ((frame.width >> level) * (frame.height >> level) > most_pixels) ++level;
  levels.push_back(level);
  // A face in a close-up may be taller than the frame by a quarter.
  while (5 * (std::min(frame.width, frame.height) >> level) > 4 * tallest_face) levels.push_back(level += 2);
  return levels;
}

std::vector<Detection> faces_in(const std::vector<Grid>& grids) {
  std::vector<Detection> candidates;
  for (const Grid& grid : grids) add_faces(grid, grid.level == grids.back().level, candidates);
  std::ranges::stable_sort(candidates, std::greater(), &Detection::score);
  std::vector<Detection> faces;
  for (const Detection& candidate : candidates) {
    const auto is_same = [&](const Detection& kept) { return overlap_of(kept.box, candidate.box) > same_face_overlap; };
    if (std::ssize(faces) < max_detections && std::ranges::none_of(faces, is_same)) faces.push_back(candidate);
  }
  return faces;
}

}  // namespace saccade::yunet
