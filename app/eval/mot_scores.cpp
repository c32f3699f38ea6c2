#include "eval/mot_scores.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "eval/scores.hpp"
#include "library/finding/assignment.hpp"

namespace saccade::eval {
namespace {

// MOT16's classes.
constexpr int pedestrian = 1, other_vehicle = 6;
constexpr std::array distractors{2, 7, 8, 12};  // On a vehicle, not moving, a likeness, and a reflection.

constexpr double rounding = std::numeric_limits<double>::epsilon();
constexpr double enough_overlap = 0.5 - rounding;

struct MotFrame {
  std::vector<const MotRow*> truth, found;
};

/// Two things that might be paired, by their places or their ids.
struct Link {
  int truth, found;
  double gain;
};

using IdPair = std::pair<int, int>;

/// The places in `links` of those that pair each thing once at most, with the greatest gain in all.
std::vector<std::size_t> best_links(std::span<const Link> links) {
  std::map<int, std::size_t> rows, columns;
  for (const Link& link : links) {
    rows.try_emplace(link.truth, rows.size());
    columns.try_emplace(link.found, columns.size());
  }
  std::vector<float> gains(rows.size() * columns.size());
  for (const auto& [truth, found, gain] : links)
    gains[rows[truth] * columns.size() + columns[found]] = static_cast<float>(gain);
  const std::vector<int> pairs =
      finding::best_pairs(gains, static_cast<int>(rows.size()), static_cast<int>(columns.size()));
  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < links.size(); ++i) {
    if (std::cmp_equal(pairs[rows[links[i].truth]], columns[links[i].found])) chosen.push_back(i);
  }
  return chosen;
}

/// By their ids, with their overlaps, the boxes that touch.
std::vector<Link> touching(const MotFrame& frame) {
  std::vector<Link> links;
  for (const MotRow* truth : frame.truth) {
    for (const MotRow* found : frame.found) {
      if (const double shared = overlap(truth->box, found->box); shared > 0)
        links.push_back({truth->id, found->id, shared});
    }
  }
  return links;
}

/// A box is matched with all of the truth first, so one that suits a pedestrian better than a distractor stays.
void drop_what_does_not_count(MotFrame& frame, bool is_mot20) {
  std::set<int> distracting, excused;
  for (const MotRow* row : frame.truth) {
    if (std::ranges::count(distractors, row->category) > 0 || (is_mot20 && row->category == other_vehicle))
      distracting.insert(row->id);
  }
  std::vector<Link> links = distracting.empty() ? std::vector<Link>() : touching(frame);
  std::erase_if(links, [](const Link& link) { return link.gain < enough_overlap; });
  for (const std::size_t i : best_links(links)) {
    if (distracting.contains(links[i].truth)) excused.insert(links[i].found);
  }
  std::erase_if(frame.found, [&](const MotRow* row) { return excused.contains(row->id); });
  std::erase_if(frame.truth, [](const MotRow* row) { return row->is_ignored || row->category > pedestrian; });
}

/// How many boxes each track has.
struct TrackLengths {
  std::map<int, int> truth, found;

  /// The share of the boxes of either track that both have.
  [[nodiscard]] double agreement(const IdPair& ids, double shared) const {
    return shared / (truth.at(ids.first) + found.at(ids.second) - shared);
  }
};

/// How many boxes two tracks share before any is matched: each overlap counts by its share of those of its two boxes.
std::map<IdPair, double> likely_matches(std::span<const std::vector<Link>> frames) {
  std::map<IdPair, double> likely;
  for (const std::vector<Link>& links : frames) {
    std::map<int, double> of_truth, of_found;
    for (const auto& [truth, found, shared] : links) {
      of_truth[truth] += shared;
      of_found[found] += shared;
    }
    for (const auto& [truth, found, shared] : links)
      likely[{truth, found}] += shared / (of_truth[truth] + of_found[found] - shared);
  }
  return likely;
}

void count_matches(std::span<const std::vector<Link>> frames, const TrackLengths& lengths, MotScores& scores) {
  const std::map<IdPair, double> likely = likely_matches(frames);
  std::map<IdPair, std::array<int, MotScores::levels>> matched;
  for (const std::vector<Link>& links : frames) {
    std::vector<Link> weighted = links;
    for (auto& [truth, found, gain] : weighted) gain *= lengths.agreement({truth, found}, likely.at({truth, found}));
    for (const std::size_t i : best_links(weighted)) {
      auto& counts = matched[{links[i].truth, links[i].found}];
      for (int level = 0; level < MotScores::levels && links[i].gain >= 0.05 + 0.05 * level - rounding; ++level)
        ++counts[level];
    }
  }
  for (const auto& [ids, counts] : matched) {
    for (int level = 0; level < MotScores::levels; ++level) {
      scores.matches[level] += counts[level];
      scores.associated[level] += counts[level] * lengths.agreement(ids, counts[level]);
    }
  }
}

std::int64_t count_identified(std::span<const std::vector<Link>> frames) {
  std::map<IdPair, int> together;
  for (const std::vector<Link>& links : frames) {
    for (const auto& [truth, found, shared] : links) {
      if (shared >= 0.5) ++together[{truth, found}];
    }
  }
  std::vector<Link> tracks;
  tracks.reserve(together.size());
  for (const auto& [ids, count] : together) tracks.push_back({ids.first, ids.second, static_cast<double>(count)});
  std::int64_t identified = 0;
  for (const std::size_t i : best_links(tracks)) identified += std::lround(tracks[i].gain);
  return identified;
}

double share_of(double part, std::int64_t whole) {
  return part / static_cast<double>(std::max<std::int64_t>(whole, 1));
}

/// The mean over the levels of what `combine` makes of the detection and the association at each.
double over_levels(const MotScores& scores, double (*combine)(double, double)) {
  double sum = 0;
  for (int level = 0; level < MotScores::levels; ++level) {
    const std::int64_t matches = scores.matches[level];
    sum += combine(share_of(static_cast<double>(matches), scores.true_boxes + scores.boxes - matches),
                   share_of(scores.associated[level], matches));
  }
  return sum / MotScores::levels;
}

}  // namespace

double MotScores::hota() const {
  return over_levels(*this, [](double detected, double kept) { return std::sqrt(detected * kept); });
}

double MotScores::detection() const {
  return over_levels(*this, [](double detected, double /*kept*/) { return detected; });
}

double MotScores::association() const {
  return over_levels(*this, [](double /*detected*/, double kept) { return kept; });
}

double MotScores::idf1() const { return share_of(2.0 * static_cast<double>(identified), true_boxes + boxes); }

MotScores& MotScores::operator+=(const MotScores& other) {
  true_boxes += other.true_boxes;
  boxes += other.boxes;
  true_tracks += other.true_tracks;
  tracks += other.tracks;
  identified += other.identified;
  std::ranges::transform(matches, other.matches, matches.begin(), std::plus());
  std::ranges::transform(associated, other.associated, associated.begin(), std::plus());
  return *this;
}

MotScores score_mot(std::span<const MotRow> truth, std::span<const MotRow> found, bool is_mot20) {
  std::map<int, MotFrame> frames;
  for (const MotRow& row : truth) frames[row.frame].truth.push_back(&row);
  for (const MotRow& row : found) frames[row.frame].found.push_back(&row);
  MotScores scores;
  TrackLengths lengths;
  std::vector<std::vector<Link>> links;
  for (auto& [number, frame] : frames) {
    drop_what_does_not_count(frame, is_mot20);
    for (const MotRow* row : frame.truth) ++lengths.truth[row->id];
    for (const MotRow* row : frame.found) ++lengths.found[row->id];
    scores.true_boxes += std::ssize(frame.truth);
    scores.boxes += std::ssize(frame.found);
    links.push_back(touching(frame));
  }
  scores.true_tracks = std::ssize(lengths.truth);
  scores.tracks = std::ssize(lengths.found);
  count_matches(links, lengths, scores);
  scores.identified = count_identified(links);
  return scores;
}

}  // namespace saccade::eval
