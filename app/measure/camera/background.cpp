#include "measure/camera/background.hpp"

#include "measure/camera/consensus.hpp"
#include "measure/camera/corners.hpp"
#include "measure/homography.hpp"

namespace saccade::measure {
namespace {

constexpr std::size_t max_keys = 200;  ///< Each holds a glimpse, of up to half a megabyte.
constexpr int least_agreed = 6;
constexpr int firmly_agreed = 12;
constexpr double least_share = 0.25;  ///< Of the corners tried. Noise alone agrees with less.
constexpr double firm_share = 0.4;

// Captions, and a field of runners, stand still in a picture that pans after them, and may well have more corners than
// the ground. But a camera has inertia, so the corners that move on as expected are heard first.
constexpr double least_expected_px = 1.5;
constexpr double onward_share = 0.3;    ///< Of the expected way.
constexpr double minority = 0.25;       ///< As a share of those that agree on anything else.
constexpr double unanimous = 0.8;       ///< With this share of all, no minority is left.
constexpr double share_to_halt = 0.65;  ///< Of all, to say that a camera has stopped dead.
constexpr double step_kept = 0.5;       ///< In the expected step, from frame to frame,
constexpr double coasting = 0.9;        ///< and while nothing is seen.

// A key is left when this share of it is in view, or of its corners agree, and taken up again at the larger share.
constexpr double overlap_to_leave = 0.6;
constexpr double overlap_to_return = 0.7;
/// Patches are followed by their shift alone, which holds while turn and zoom stay below this, in radians or as a
/// share.
constexpr double most_deformation = 0.1;
constexpr int frames_between_tries = 8;
constexpr double slack_kept = 0.95;  ///< From frame to frame.

/// With the determinant 1, so that a long chain neither swells nor changes its sign.
cv::Matx33d levelled(const cv::Matx33d& matrix) { return matrix * (1 / std::cbrt(cv::determinant(matrix))); }

cv::Matx33d blend(const cv::Matx33d& kept, const cv::Matx33d& other, double share_kept) {
  return kept * share_kept + other * (1 - share_kept);
}

bool is_sane(const cv::Matx33d& pose) {
  return std::ranges::all_of(pose.val, [](double value) { return std::abs(value) < 1e8; });
}

}  // namespace

Background::Background(Optics optics, int shrink) : flow_(load_flow()), optics_(std::move(optics)), shrink_(shrink) {}

CameraFrame Background::locate(Glimpse glimpse) {
  flow_->build(glimpse.grey, false, pyramid_);
  std::optional<Match> found;
  if (!keys_.empty()) {
    found = match(keys_[current_], pose_ * step_, glimpse);
    if (!(found && found->firm) && keys_[current_].frame != last_.frame) {
      add_key(last_, pose_, keys_[current_].anchor);
      const std::optional<Match> near = match(keys_[current_], pose_ * step_, glimpse);
      if (near && (!found || near->agreed > found->agreed)) found = near;
    }
    go_back(found, glimpse);
  }
  step_ = found ? blend(step_, pose_.inv() * found->pose, step_kept) : blend(step_, cv::Matx33d::eye(), coasting);
  Footing footing = Footing::unknown;
  if (found) {
    pose_ = found->pose;
    footing = found->firm ? Footing::sure : Footing::doubtful;
    Key& key = keys_[current_];
    key.most_agreed = std::max(key.most_agreed, found->agreed);
    if (found->agreed < overlap_to_leave * key.most_agreed || !serves(key, pose_, overlap_to_leave)) {
      add_key(glimpse, pose_, key.anchor);
    }
  } else {
    const bool is_first = keys_.empty();
    if (const cv::Matx33d coasted = levelled(pose_ * step_); is_sane(coasted)) pose_ = coasted;
    add_key(glimpse, pose_, glimpse.frame);
    if (is_first && std::ssize(keys_[0].corners) >= least_agreed) footing = Footing::sure;
  }
  last_ = std::move(glimpse);
  const cv::Matx33d told = levelled(pose_ * slack_);
  slack_ = blend(slack_, cv::Matx33d::eye(), slack_kept);
  return {.footing = footing, .anchor = keys_[current_].anchor, .pose = values_of(is_sane(told) ? told : pose_)};
}

Spot Background::ideal_of(cv::Point2f point) const {
  return optics_.straightened(Spot{point.x + 0.5, point.y + 0.5} * shrink_);
}

std::optional<cv::Point2f> Background::point_of(Spot ideal) const {
  const std::optional<Spot> pixel = optics_.as_filmed(ideal);
  if (!pixel || length(*pixel) > most_pixels) return std::nullopt;
  return cv::Point2f(pixel->x / shrink_ - 0.5, pixel->y / shrink_ - 0.5);
}

bool Background::serves(const Key& key, const cv::Matx33d& pose, double least_overlap) const {
  const Spot size = Spot{1.0 * key.grey.cols, 1.0 * key.grey.rows} * shrink_;
  const Spot centre = optics_.straightened(size * 0.5), across{size.y / 4, 0};
  const cv::Matx33d onto_key = key.pose.inv() * pose;
  const std::optional<Spot> there = mapped(onto_key, centre), beside = mapped(onto_key, centre + across);
  if (!there || !beside || length(*beside - *there - across) > most_deformation * across.x) return false;
  const Spot moved = *there - centre;
  const auto share = [](double shift, double side) { return std::max(1 - std::abs(shift) / side, 0.0); };
  return share(moved.x, 2 * centre.x) * share(moved.y, size.y) >= least_overlap;
}

std::optional<Background::Match> Background::match(Key& key, const cv::Matx33d& guess, const Glimpse& glimpse) const {
  const cv::Matx33d from_key = guess.inv() * key.pose;
  const auto is_background = [&](cv::Point2f point) {
    const auto hides = [&](const cv::Rect& target) { return cv::Rect2f(target).contains(point); };
    return cv::Rect2f(inner_part(glimpse.grey)).contains(point) && std::ranges::none_of(glimpse.targets, hides);
  };
  std::vector<cv::Point2f> from, to;
  std::vector<Spot> in_key;
  for (std::size_t i = 0; i < key.corners.size(); ++i) {
    const std::optional<Spot> ideal = mapped(from_key, key.ideal[i]);
    const std::optional<cv::Point2f> point = ideal ? point_of(*ideal) : std::nullopt;
    if (!point || !is_background(*point)) continue;
    from.push_back(key.corners[i]);
    to.push_back(*point);
    in_key.push_back(key.ideal[i]);
  }
  if (std::ssize(from) < least_agreed) return std::nullopt;
  if (key.pyramid.empty()) flow_->build(key.grey, true, key.pyramid);
  std::vector<std::uint8_t> found;
  const std::vector<cv::Point2f> expected = to;
  flow_->follow(key.pyramid, pyramid_, from, to, found);

  std::vector<Correspondence> pairs, onward;
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (found[i] == 0 || !is_background(to[i]) || !look_alike(key.grey, from[i], glimpse.grey, to[i])) continue;
    pairs.push_back({ideal_of(to[i]), in_key[i]});
    const cv::Point2f way = expected[i] - from[i];
    if (cv::norm(way) >= least_expected_px && way.dot(to[i] - from[i]) > onward_share * way.dot(way)) {
      onward.push_back(pairs.back());
    }
  }
  const cv::Size picture = glimpse.grey.size() * shrink_;
  std::optional<Consensus> consensus = consensus_of(pairs, shrink_, picture);
  auto tried = static_cast<double>(from.size());
  if (consensus && onward.size() < pairs.size() && consensus->agreed < unanimous * tried) {
    const std::optional<Consensus> inert = consensus_of(onward, shrink_, picture);
    if (inert && inert->agreed >= std::max<double>(least_agreed, minority * consensus->agreed)) {
      consensus = inert;
      tried = static_cast<double>(onward.size());
    }
  }
  if (!consensus || consensus->agreed < std::max<double>(least_agreed, least_share * tried)) return std::nullopt;
  const cv::Matx33d pose = levelled(key.pose * consensus->motion);
  const auto way_of = [&](const cv::Matx33d& motion) {
    const Spot centre{picture.width / 2.0, picture.height / 2.0};
    return length(mapped(motion, centre).value_or(centre) - centre) / shrink_;
  };
  const bool halts =
      way_of(from_key) >= least_expected_px && way_of(consensus->motion) < onward_share * way_of(from_key);
  if (!is_sane(pose) || (halts && consensus->agreed < share_to_halt * tried)) return std::nullopt;
  return Match{pose, consensus->agreed,
               consensus->is_spread && consensus->agreed >= std::max<double>(firmly_agreed, firm_share * tried)};
}

void Background::go_back(std::optional<Match>& found, const Glimpse& glimpse) {
  const cv::Matx33d pose = found ? found->pose : pose_;
  for (std::size_t older = 0; older < current_; ++older) {
    Key& key = keys_[older];
    if ((found && glimpse.frame < key.next_try) || !serves(key, pose, overlap_to_return)) continue;
    const std::optional<Match> back = match(key, pose, glimpse);
    if (back && back->firm && back->agreed >= overlap_to_return * key.most_agreed) {
      const bool unbroken = found && key.anchor == keys_[current_].anchor;
      slack_ = unbroken ? levelled(back->pose.inv() * pose * slack_) : cv::Matx33d::eye();
      pose_ = back->pose * pose.inv() * pose_;
      found = back;
      use(older);
    } else {
      key.next_try = glimpse.frame + frames_between_tries;
      key.pyramid.clear();
    }
    return;
  }
}

void Background::add_key(const Glimpse& glimpse, const cv::Matx33d& pose, int anchor) {
  Key key{glimpse.frame, anchor, glimpse.grey, pose, corners_of(glimpse.grey, glimpse.targets)};
  for (const cv::Point2f& corner : key.corners) key.ideal.push_back(ideal_of(corner));

  // One that has never matched is of no use to come back to.
  if (current_ > 0 && current_ + 1 == keys_.size() && keys_.back().most_agreed == 0) keys_.pop_back();
  if (keys_.size() == max_keys) keys_.erase(keys_.begin() + max_keys / 2);
  keys_.push_back(std::move(key));
  use(keys_.size() - 1);
}

void Background::use(std::size_t key) {
  current_ = key;
  for (std::size_t other = 0; other < keys_.size(); ++other) {
    if (other != key) keys_[other].pyramid.clear();
  }
}

}  // namespace saccade::measure
