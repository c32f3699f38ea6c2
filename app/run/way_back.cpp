#include "run/way_back.hpp"

#include <algorithm>

namespace saccade::project {

void announce_way_back(const Follow& run, std::span<const Command> later, const Document& document,
                       FrameStore& frames) {
  const auto end_of = [&](const Follow& back) {
    int first_keyframe = back.from;
    for (const auto& [id, target] : document.targets) {
      if (!target.keyframes.empty()) first_keyframe = std::min(first_keyframe, target.keyframes.begin()->first);
    }
    return back.mode == Follow::Mode::check ? std::max(back.to, first_keyframe) : back.to;
  };
  if (run.direction() < 0) return frames.expect_none_before(end_of(run));
  for (const Command& command : later) {
    const auto* back = std::get_if<Follow>(&command);
    if (back == nullptr || back->mode != Follow::Mode::check || back->from != run.to) continue;
    frames.expect_none_before(end_of(*back));
    return frames.expect_turn_at(run.to);
  }
}

}  // namespace saccade::project
