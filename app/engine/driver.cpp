#include "engine/driver.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace saccade {

std::string looks_text(int frames_a_look) {
  return frames_a_look > 1 ? fmt::format("the fovea looks at 1 frame in {}", frames_a_look) : "";
}

Selection Driver::select(const Frame& frame, const Box& box) {
  load(frame);
  return trackers_.select(box);
}

Selection Driver::select(const Frame& frame, const Prompt& prompt) {
  load(frame);
  return trackers_.select(prompt.clicks, prompt.extent);
}

Mask Driver::preview(const Frame& frame, const Prompt& prompt) {
  load(frame);
  return trackers_.meanings(prompt.clicks).at(static_cast<std::size_t>(prompt.extent));
}

std::vector<TargetId> Driver::start(const Frame& frame, std::span<const TargetStart> targets) {
  std::vector<TargetId> flat;
  if (targets.empty()) return flat;
  load(frame);
  trackers_.start(targets);
  for (const TargetStart& target : targets) {
    if (trackers_.outlines(target.id)) continue;
    if (diagnostics().lacks_texture(target.id)) flat.push_back(target.id);
    if (has_fovea() && !std::exchange(warned_of_crowd_, true)) {
      warn_(fmt::format("the fovea outlines up to {} targets; the fast tracker follows the others alone",
                        fovea::max_outlined));
    }
  }
  return flat;
}

std::span<const Track> Driver::step(const Frame& frame, const std::optional<Frame>& upcoming) {
  if (empty()) return {};
  load(frame);
  if (upcoming) {
    const Image copy = trackers_.fast().engine().fetch_ahead(upcoming->image);
    fetched_ = *upcoming;
    fetched_.image = copy;
  }
  return trackers_.update();
}

void Driver::drop_if(const std::function<bool(TargetId)>& leaves) {
  std::vector<TargetId> leaving;
  std::ranges::copy_if(trackers_.fast().ids(), std::back_inserter(leaving), leaves);
  for (const TargetId id : leaving) trackers_.remove(id);
}

void Driver::load(const Frame& frame) {
  const auto is_same = [&](const Frame& other) {
    return frame.pixels && frame.pixels == other.pixels && frame.index == other.index;
  };
  if (is_same(loaded_)) return;
  loaded_ = {};
  trackers_.load(is_same(fetched_) ? fetched_.image : frame.image, trackers_.fast().engine().own_stream());
  loaded_ = frame;
}

}  // namespace saccade
