#include "workbench/search.hpp"

namespace saccade::workbench {

void Search::start(const std::vector<std::string>& classes) {
  footage_.require_pictures();
  project::FrameStore& frames = footage_.frames();
  jobs_.cancel(project::Follow::Mode::find);
  const std::vector<TargetId> earlier = found_as(executor_.document(), classes);
  if (footage_.info().seekable && !earlier.empty()) {
    for (const TargetId id : earlier) executor_.apply(project::Delete{id}, frames);
    executor_.apply(project::Restart{}, frames);  // Undo could bring back only some of them.
  }
  // As for --detect: it would take most of the time, and detections correct the boxes as well as it does.
  const project::Document& document = executor_.document();
  if (fovea_ == FoveaMode::automatic && document.fovea && document.targets.empty() &&
      !document.styling.any_effect(takes_masks))
    executor_.apply(project::UseFovea{false}, frames);
  executor_.apply(project::Find{classes}, frames);
  resume();
}

bool Search::resume() {
  if (!footage_.can_read_again() || jobs_.is_finding() || record(whole_range()).left.empty()) return false;
  const project::Range range{executor_.document().range.first,
                             std::min(executor_.document().range.last, footage_.job_frames().find_last())};
  const Record so_far = record(range);
  if (so_far.left.empty() || !footage_.job_frames().at(so_far.left.front().first)) return false;
  if (so_far.is_forgotten) executor_.apply(project::Find(*so_far.find), footage_.frames());
  for (const auto& [first, last] : so_far.left) {
    // From the frame before, so that a search that has only been stopped goes on with the targets that it had.
    const project::Follow run{std::max(first - 1, range.first), last, {}, project::Follow::Mode::find};
    if (run.from > 0) jobs_.add({0, run.from});
    if (!jobs_.add(run)) executor_.apply(run, footage_.job_frames());
  }
  return true;
}

bool Search::leaves_bare(int frame) const {
  const project::Document& document = executor_.document();
  if (document.lacks_covers()) return true;
  if (!document.styling.hides_new_targets() || !footage_.can_read_again()) return false;
  // A target is tracked back from where it is first detected.
  const int settled = std::min(frame + project::Finder::reach_in(footage_.info()), whole_range().last);
  return !record({frame, std::max(settled, frame)}).left.empty();
}

SearchStatus Search::status() const {
  const Record so_far = record(whole_range());
  if (so_far.find == nullptr) return {};
  return {so_far.find->classes, jobs_.is_finding(), !so_far.left.empty()};
}

Search::Record Search::record(project::Range frames) const {
  Record record;
  std::set<project::Range> searched;
  const std::vector<project::Command>& commands = executor_.project().commands;
  for (auto command = commands.rbegin(); command != commands.rend() && record.find == nullptr; ++command) {
    record.find = std::get_if<project::Find>(&*command);
    record.is_forgotten |= project::is_command<project::Restart>(*command);
    const auto* run = std::get_if<project::Follow>(&*command);
    if (run && run->mode == project::Follow::Mode::find) searched.insert({run->from, run->to});
  }
  if (record.find == nullptr || record.find->classes.empty()) return {};
  if (!footage_.can_read_again()) return record;
  int next = frames.first;
  for (const auto& [first, last] : searched) {
    if (next < first && next <= frames.last) record.left.push_back({next, std::min(first - 1, frames.last)});
    next = std::max(next, last + 1);
  }
  if (next <= frames.last) record.left.push_back({next, frames.last});
  return record;
}

project::Range Search::whole_range() const {
  const project::Range range = executor_.document().range;
  return {range.first, std::min(range.last, static_cast<int>(footage_.frames().source().info().frame_count) - 1)};
}

}  // namespace saccade::workbench
