#include "media/recording/review_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/regions.hpp"

namespace saccade {
namespace {

/// The cells of the least box of whole pixels round all that the span leaves uncovered.
std::string place_cells(const std::multimap<std::int64_t, Box>& uncovered) {
  if (uncovered.empty()) return ",,,";
  float left = FLT_MAX, top = FLT_MAX, right = -FLT_MAX, bottom = -FLT_MAX;
  for (const auto& [frame, box] : uncovered) {
    left = std::min(left, std::floor(box.x));
    top = std::min(top, std::floor(box.y));
    right = std::max(right, std::ceil(box.x + box.width));
    bottom = std::max(bottom, std::ceil(box.y + box.height));
  }
  return fmt::format("{},{},{},{}", left, top, right - left, bottom - top);
}

}  // namespace

ReviewFile::ReviewFile(const RecordOptions& options, const SourceInfo& source, double fps)
    : hides_(options.styling.any_effect(is_cover)), interval_s_(1 / fps), log_(options.styling, picture_of(source)) {
  if (!options.review.empty()) file_.emplace(options.review);
}

void ReviewFile::add(const Frame& frame, std::span<const Observation> tracks, std::span<const Detection> detections) {
  if (!hides_) return;
  log_.add(static_cast<int>(frame.index), tracks, detections);
  stamps_.push_back({frame.index, frame.time_s});
}

void ReviewFile::withdraw_earlier() {
  if (file_) file_->withdraw_earlier();
}

void ReviewFile::finish(std::span<const TargetId> targets, const project::Document& document, RecordSummary& summary) {
  std::string text = "id,first_frame,last_frame,start_s,end_s,reason,x,y,w,h\n";
  const auto start_s = [&](std::int64_t frame) {
    return (frame < std::ssize(stamps_) ? stamps_[frame].time_s : stamps_.back().time_s + interval_s_) -
           stamps_[0].time_s;
  };
  std::vector<ReviewSpan> spans = log_.spans(targets, document);
  for (const auto& [id, first, last, reason, boxes] : spans) {
    text += fmt::format("{},{},{},{:.3f},{:.3f},{},{}\n", id == project::no_target ? "" : fmt::to_string(id),
                        stamps_[first].index, stamps_[last].index, start_s(first), start_s(last + 1),
                        doubt_names.at(static_cast<std::size_t>(reason)), place_cells(boxes));
  }
  std::ranges::sort(spans, {}, &ReviewSpan::first);
  std::int64_t next = 0;
  for (const ReviewSpan& span : spans) {
    for (next = std::max(next, span.first); next <= span.last; ++next) {
      summary.to_check.add(next);
      summary.to_check_in_source.add(stamps_[next].index);
    }
  }
  for (const auto& [first, last] : summary.to_check.runs()) {
    summary.times_to_check +=
        fmt::format("{}{:.1f}-{:.1f}", summary.times_to_check.empty() ? "" : ", ", start_s(first), start_s(last + 1));
  }
  if (!file_ || !summary.is_published) return;
  file_->write(text);
  file_->close();
}

}  // namespace saccade
