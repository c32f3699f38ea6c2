#pragma once

#include "core/tracking/box/decide/choice.hpp"
#include "core/tracking/box/decide/conclusion.hpp"
#include "core/tracking/box/features/cuts.hpp"
#include "core/tracking/box/features/window_features.hpp"
#include "core/tracking/box/models/colours.hpp"
#include "core/tracking/box/models/correlation_filter.hpp"
#include "core/tracking/box/models/distractors.hpp"
#include "core/tracking/box/models/turn_views.hpp"
#include "core/tracking/box/models/views.hpp"
#include "core/tracking/box/search/distractor_scan.hpp"
#include "core/tracking/box/search/particle_motion.hpp"
#include "core/tracking/box/search/prediction.hpp"
#include "core/tracking/box/search/refinement.hpp"
#include "core/tracking/box/search/resampling.hpp"
#include "core/tracking/box/search/surroundings.hpp"

// The order of the stages: the whole algorithm.
//
// A stage is a struct with a `name`, a number of `parts`, a `Scratch` type and run(team, job, scratch). A team of
// `threads` GPU threads, or one CPU thread, does each part; core/cpu/serial_team.hpp states what a team can do.
// A backend's `run(stages...)` does all the parts of its stages, in any order or at once. A part that has nothing to
// do returns at once, or says so in has_work(job), so the order is the same on every frame and can be one CUDA graph.
// A stage is `seldom` if most targets have no work for it. One that calls share_out() says in shares_out(job) for
// which jobs, and in `largest_crew` how many teams may do one part together.
namespace saccade::tracking {

template <Round round, class Runner>
void map_windows(Runner& run) {
  run(TransformWindow<round>{}, MapBoxMeans<round>{});
  run(MapLikelihood<round>{});
}

/// Must end for every target before any goes on, since they read each other's claims.
template <class Runner>
void open_frame(Runner& run) {
  run(Predict{});
}

/// Ends with the target's track in the workspace.
template <class Runner>
void find_target(Runner& run) {
  run(FollowBackground{}, DescribeWindow<Round::first, Runner::band_rows>{}, FollowDistractors{});
  run(CompareBackground{}, MoveParticles{});
  map_windows<Round::first>(run);
  run(WeighParticles{});

  run(SearchTile{});  // These five work only on a doubtful target, or on one far from its prediction.
  run(PickCandidates{});
  run(DescribeWindow<Round::second, Runner::band_rows>{});
  map_windows<Round::second>(run);

  run(ChooseCandidate{});
  run(Refine{}, FitTurn{}, FindRunnerUp{}, MeasureBlob{}, CompareFrames{}, DescribeShape{});
  run(WeighShape{});
  run(Conclude{});
}

template <bool first = false, class Runner>
void learn_target(Runner& run) {
  run(DescribeWindow<Round::learning, Runner::band_rows>{});  // These two only if the predicted window will not do.
  run(TransformWindow<Round::learning>{});
  if constexpr (first) {
    run(LearnBackground{}, LearnViews{}, LearnPalette{});
  } else {
    run(LearnBackground{}, LearnColours{}, LearnViews{}, ResampleParticles{}, LearnPalette{});
  }
  run(FitFilter{}, LearnShape{}, LearnTurnView{});
  run(ScanForDistractors<first ? SearchTile::parts : 1>{}, ConfineFilter{});
  run(NoteDistractors{});
}

/// A whole frame.
template <class Runner>
void track_target(Runner& run) {
  open_frame(run);
  find_target(run);
  learn_target(run);
}

/// Learns a target whose memory is zero, from its entry in the workspace's `starts`.
template <class Runner>
void start_target(Runner& run) {
  run(Begin{});
  run(LearnColours{});  // Their posterior is one of the channels.
  run(DescribeWindow<Round::first, Runner::band_rows>{});
  run(DescribeShape{}, CompareFrames{});
  run(WeighShape{});
  learn_target<true>(run);
  for (int iteration = 1; iteration < parameters::first_filter_steps; ++iteration) {
    run(FitFilter{});
    run(ConfineFilter{});
  }
}

}  // namespace saccade::tracking
