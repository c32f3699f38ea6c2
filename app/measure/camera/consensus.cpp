#include "measure/camera/consensus.hpp"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "measure/homography.hpp"

namespace saccade::measure {
namespace {

constexpr double agreeing_px = 0.7;
constexpr double flawless_px = 0.12;    ///< No model fits the flow better than this.
constexpr double plainly_better = 0.7;  ///< As a share of the squared error.
constexpr double least_spread = 0.08;   ///< As a share of the picture.
constexpr double spread_for_perspective = 0.2;
constexpr int agreed_for_perspective = 20;
constexpr int most_draws = 100;

struct Candidate {
  cv::Matx33d motion;
  int agreed = 0;
  double spread = 0;
  double error = 0;  ///< The mean square, in which no pair counts for more than one that just agrees.
};

Candidate judged(const cv::Matx33d& motion, std::span<const Correspondence> pairs, double pixel, cv::Size picture) {
  Candidate candidate{motion};
  std::vector<cv::Point2f> agreeing, hull;
  for (const auto& [from, to] : pairs) {
    const std::optional<Spot> landed = mapped(motion, from);
    const double miss = landed ? std::min(length(*landed - to) / pixel, agreeing_px) : agreeing_px;
    candidate.error += miss * miss / static_cast<double>(pairs.size());
    if (miss < agreeing_px) agreeing.emplace_back(from.x, from.y);
  }
  candidate.agreed = static_cast<int>(agreeing.size());
  if (agreeing.empty()) return candidate;
  cv::convexHull(agreeing, hull);
  candidate.spread = cv::contourArea(hull) / picture.area();
  return candidate;
}

}  // namespace

std::optional<Consensus> consensus_of(std::span<const Correspondence> pairs, double pixel, cv::Size picture) {
  if (pairs.size() < 4) return std::nullopt;
  std::vector<cv::Point2f> from, to;
  for (const Correspondence& pair : pairs) {
    from.emplace_back(pair.from.x, pair.from.y);
    to.emplace_back(pair.to.x, pair.to.y);
  }
  const double threshold = agreeing_px * pixel;
  cv::Mat similarity = cv::estimateAffinePartial2D(from, to, cv::noArray(), cv::RANSAC, threshold, most_draws);
  if (similarity.empty()) return std::nullopt;
  similarity.push_back(cv::Mat(cv::Matx13d(0, 0, 1)));
  Candidate best = judged(similarity, pairs, pixel, picture);

  if (best.error > flawless_px * flawless_px && std::ssize(pairs) >= agreed_for_perspective) {
    const cv::Mat homography = cv::findHomography(from, to, cv::RANSAC, threshold, cv::noArray(), most_draws);
    const Candidate other = homography.empty() ? Candidate{} : judged(homography, pairs, pixel, picture);
    if (other.agreed >= agreed_for_perspective && other.spread >= spread_for_perspective &&
        other.error < plainly_better * best.error) {
      best = other;
    }
  }
  return Consensus{best.motion, best.agreed, best.spread >= least_spread};
}

}  // namespace saccade::measure
