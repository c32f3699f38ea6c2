#include "document/gaps.hpp"

#include <fmt/format.h>

#include "document/row_sweep.hpp"

namespace saccade::project {
namespace {

/// The first and last frame of each run.
std::vector<Range> gaps_of(const Target& target, Range range) {
  std::vector<Range> gaps;
  int next = range.first;
  while (next <= range.last) {
    const int row = std::min(target.rows.first_from(next).value_or(last_frame), range.last + 1);
    if (next < row && !target.absent_at(next)) gaps.push_back({next, std::min(row - 1, target.stretch_end(next))});
    next = (target.rows.find(row) ? target.rows.run_end(row, 1) : row) + 1;
  }
  return gaps;
}

std::string first_few(std::vector<std::string> items, std::string_view separator) {
  constexpr std::size_t most = 3;
  if (items.size() > most) {
    const std::size_t others = items.size() - most;
    items.resize(most);
    items.push_back(fmt::format("and {} more", others));
  }
  return fmt::to_string(fmt::join(items, separator));
}

}  // namespace

std::string untracked_text(const Document& document, int source_last, Gaps gaps) {
  std::vector<std::string> targets;
  for (const auto& [id, target] : document.targets) {
    if (target.is_found) continue;
    Range range{document.range.first, std::min(document.range.last, source_last)};
    if (gaps == Gaps::before_start) range.last = std::min(range.last, target.rows.first_from(0).value_or(0) - 1);
    std::vector<std::string> runs;
    for (const auto& [first, last] : gaps_of(target, range)) {
      runs.push_back(first == last ? fmt::to_string(first) : fmt::format("{}-{}", first, last));
    }
    if (runs.empty()) continue;
    const bool single = runs.size() == 1 && runs[0].find('-') == std::string::npos;
    targets.push_back(fmt::format("{} on frame{} {}", label_of(id, target), single ? "" : "s", first_few(runs, ", ")));
  }
  return first_few(targets, "; ");
}

void for_each_tracked_frame(const Document& document,
                            const std::function<void(int, std::span<const Observation>)>& visit) {
  RowSweep rows(document);
  for (auto frame = rows.first_from(0); frame; frame = rows.first_from(*frame + 1)) visit(*frame, rows.at(*frame));
}

std::vector<ReviewSpan> review_of(const Document& document, int source_last, const Box& picture) {
  const std::vector<TargetId> ids = document.ids();
  const Styling& styling = document.styling;
  ReviewLog log(styling, picture, std::ranges::none_of(ids, [&](TargetId id) { return styling.is_at_stake(id); }));
  RowSweep rows(document);
  for (int frame = document.range.first; frame <= std::min(document.range.last, source_last); ++frame)
    log.add(frame, rows.at(frame), document.detections_at(frame));
  std::vector<ReviewSpan> spans = log.spans(ids, document);
  for (ReviewSpan& span : spans) {
    span.first += document.range.first;
    span.last += document.range.first;
  }
  return spans;
}

const Effect* cover_without_place(const Document& document, int frame) {
  for (const auto& [id, target] : document.targets) {
    if (!target.is_found && document.styling.hides(id) && !target.rows.find(frame) && !target.absent_at(frame))
      return &document.styling.effect_of(id);
  }
  return nullptr;
}

std::string unoutlined_text(const Document& document) {
  std::vector<std::string> targets;
  for (const auto& [id, target] : document.targets) {
    if (target.is_surface() || (target.is_found && document.fovea)) continue;
    int bare = 0;
    target.rows.for_each(document.range.first, document.range.last, [&](int, const Observation& row) {
      bare += row.state == TrackState::tracking && row.mask.empty() ? 1 : 0;
    });
    if (bare > 0) targets.push_back(fmt::format("{} on {} of its frames", label_of(id, target), bare));
  }
  if (targets.empty()) return "";
  return fmt::format(
      "the masks lack what was tracked without the fovea: {}. In the window, turn outlines on with M, and press K on "
      "each keyframe",
      first_few(targets, "; "));
}

}  // namespace saccade::project
