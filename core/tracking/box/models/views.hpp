#pragma once

#include "core/tracking/box/search/alignment.hpp"
#include "core/tracking/job.hpp"

namespace saccade::tracking {

/// Keeps the running thumbnail, and stores a view when the target is surely found but looks like none in the bank.
struct LearnViews {
  static constexpr const char* name = "learn views";
  static constexpr int parts = 1;
  static constexpr int threads = 256;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch&) {
    const TargetState& state = job.target.state;
    ViewBank& bank = job.target.bank;
    if (!job.target.learns() || state.status.state != TrackState::tracking) return;
    const auto thumbnail = Sampler::over(team, job.workspace.pyramid, state.pose, thumbnail_side);
    const float rate = job.target.rate(parameters::thumbnail_rate);
    fill_template(team, bank.recent_thumbnail, [&](int x, int y) {
      float& mean = bank.mean_thumbnail[y * thumbnail_side + x];
      return mean = mix(mean, thumbnail(x, y).grey, rate);
    });
    team.once([&] { bank.views[job.target.found.refinement.view].last_matched = state.age; });

    const bool novel = job.target.found.refinement.match < parameters::novel_view &&
                       state.age >= bank.last_added + parameters::view_interval;
    if (state.age > 0 && !novel) return;
    const int index = free_view(bank);
    View& view = bank.views[index];

    fill_template(team, view.thumbnail, [&](int x, int y) { return thumbnail(x, y).grey; });
    take_view(team, job.workspace.pyramid, state.pose, view);
    team.for_each(view_side * view_side, [&](int at) { bank.pictures[index][at] = view.picture.grey[at]; });

    team.once([&] {
      bank.count = greater(bank.count, index + 1);
      bank.last_added = view.last_matched = state.age;
    });
  }

 private:
  SACCADE_HD static int free_view(const ViewBank& bank) {
    if (bank.count < ViewBank::capacity) return bank.count;
    int stalest = 1;
    for (int view = 2; view < bank.count; ++view) {
      if (bank.views[view].last_matched < bank.views[stalest].last_matched) stalest = view;
    }
    return stalest;
  }
};

}  // namespace saccade::tracking
