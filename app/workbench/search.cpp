#include "workbench/search.hpp"

#include <algorithm>

namespace saccade::workbench {

void Search::start(const std::vector<std::string>& classes) {
  footage_.require_pictures();
  project::FrameStore& frames = footage_.frames();
  // Only the last search is remembered, and its unsearched frames must not pass for covered.
  if (const SearchStatus last = status(); last.is_unfinished && executor_.document().styling.hides_new_targets()) {
    for (const std::string& name : last.classes) {
      if (std::ranges::count(classes, name) == 0)
        throw InputError("finding '" + name + "' is not finished; finish it with Track, or choose that class too");
    }
  }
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
  if (jobs_.is_finding() || !status().is_unfinished) return false;
  const project::Range range{executor_.document().range.first,
                             std::min(executor_.document().range.last, footage_.job_frames().find_last())};
  const project::Searched& so_far = executor_.searched();
  const std::vector<project::Range> left = so_far.left_of(range);
  if (left.empty() || !footage_.job_frames().at(left.front().first)) return false;
  if (so_far.is_forgotten()) {
    project::Find again = so_far.find();
    again.resumes = true;
    executor_.apply(again, footage_.frames());
  }
  for (const auto& [first, last] : left) {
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
  return !executor_.searched().left_of({frame, std::max(settled, frame)}).empty();
}

SearchStatus Search::status() const {
  const project::Searched& so_far = executor_.searched();
  return {so_far.find().classes, jobs_.is_finding(),
          footage_.can_read_again() && !so_far.left_of(whole_range()).empty()};
}

project::Range Search::whole_range() const {
  const project::Range range = executor_.document().range;
  return {range.first, std::min(range.last, static_cast<int>(footage_.frames().source().info().frame_count) - 1)};
}

}  // namespace saccade::workbench
