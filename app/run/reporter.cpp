#include "run/reporter.hpp"

#include "library/finding/parameters.hpp"

namespace saccade::project {

void Reporter::add(const Detect& command) {
  terms_ = {command.every, command.min_score, {}, command.is_eager};
  for (const auto& [frame, detection] : command.rows) detections_[frame].push_back(detection);
  for (const int frame : command.blank) detections_.try_emplace(frame);
}

void Reporter::start(const Find& command, bool is_eager, int last,
                     std::function<std::unique_ptr<Lookout>()> make_lookout) {
  detections_.clear();
  terms_ = {command.every.value(), command.min_score, {}, is_eager};
  last_ = last;
  make_lookout_ = std::move(make_lookout);
  rest();
}

std::optional<finding::Report> Reporter::report_on(const Frame& frame, bool is_first, FrameStore& frames,
                                                   std::vector<Command>& log) {
  const SourceInfo source = frames.source().info();
  const int index = number_of(frame);
  if (has_detector() && !source.seekable) detections_.erase(detections_.begin(), detections_.lower_bound(index));
  if (has_detector() && source.live) {
    if (auto late = lookout().watch(frame, terms_.every)) detections_[index] = *std::move(late);
  } else if (has_detector()) {
    if (!detections_.contains(index) && (is_first || due_after(index - 1) == index)) {
      detections_[index] = lookout().detect(frame);
      write(index, log);
    }
    if (source.seekable) look_ahead(index, frames);
  }
  const std::vector<Detection>* detections = listed_on(index);
  if (detections == nullptr) return std::nullopt;
  return finding::Report{
      *detections,
      0,
      terms_.min_score,
      terms_.is_eager ? finding::Haste::glimpse : finding::Haste::none,
      {},
      source.seekable && source.count_is_exact && source.frame_count <= finding::parameters::probation_frames};
}

Lookout& Reporter::lookout() {
  if (!lookout_) lookout_ = make_lookout_();
  return *lookout_;
}

/// A file of detections leaves out the frames on which its detector saw nothing, so those go by its usual step.
const std::vector<Detection>* Reporter::listed_on(int frame) const {
  static const std::vector<Detection> nothing;
  const auto later = detections_.upper_bound(frame);
  if (later == detections_.begin()) return nullptr;
  const auto& [listed, detections] = *std::prev(later);
  if (listed == frame) return &detections;
  return !has_detector() && (frame - listed) % terms_.every == 0 ? &nothing : nullptr;
}

int Reporter::due_after(int frame) const {
  const int next = frame + terms_.every - (frame + terms_.every) % terms_.every;
  return frame < last_ ? std::min(next, last_) : next;
}

void Reporter::look_ahead(int frame, FrameStore& frames) {
  const int due = due_after(frame);
  if (!lookout_ || frame == last_ || due - frame > FrameStore::longest_read_ahead) return;
  const std::optional<Frame> picture = frames.at(due);
  if (picture && !detections_.contains(due)) lookout_->look_ahead(*picture);
  // The frames after that are read one a step, so that no step waits for several.
  if (terms_.every <= FrameStore::longest_read_ahead)
    static_cast<void>(frames.at(std::min(frame + terms_.every, last_)));
}

void Reporter::write(int frame, std::vector<Command>& log) const {
  const std::vector<Detection>& detections = detections_.at(frame);
  const auto follow = std::prev(log.end());
  Detect* open = follow == log.begin() ? nullptr : std::get_if<Detect>(&*std::prev(follow));
  if (open == nullptr || open->rows.size() + open->blank.size() + detections.size() >= Detect::max_rows)
    open = &std::get<Detect>(*log.emplace(follow, terms_));
  if (detections.empty()) open->blank.push_back(frame);
  for (const Detection& detection : detections) open->rows.emplace_back(frame, detection);
}

}  // namespace saccade::project
