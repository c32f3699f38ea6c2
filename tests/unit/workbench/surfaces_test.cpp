#include <fmt/format.h>
#include <gmock/gmock.h>

#include "replayed.hpp"
#include "run/run.hpp"
#include "support/clips.hpp"
#include "support/workbench_driver.hpp"

// Quads and markers in the executor and the workbench, on the SlidingClip's square.
namespace saccade::workbench {
namespace {

using namespace project;
using testing::HasSubstr;
using Rows = std::map<int, Observation>;

constexpr int clip_end = 40;

Rows rows_in(const Document& document) {
  Rows rows;
  document.targets.at(0).rows.for_each(0, last_frame, [&](int frame, const Observation& row) { rows[frame] = row; });
  return rows;
}

class SurfaceTest : public testing::TestWithParam<TargetKind> {
 protected:
  /// `down` pixels below where it truly is.
  static Geometry place_on(int frame, float down = 0) {
    Box box = test::SlidingClip::box(frame);
    box.y += down;
    return GetParam() == TargetKind::quad ? Geometry(Geometry(box).quad()) : Geometry(Geometry(box).centre());
  }
  static TargetRequest keyframe(int frame, float down = 0) {
    return {"sign", place_on(frame, down), true, {.frame = frame}};
  }

  static void expect_at(const Rows& rows, int first, int final, const std::function<float(int)>& down) {
    for (int frame = first; frame <= final; ++frame) {
      ASSERT_TRUE(rows.contains(frame)) << "frame " << frame;
      EXPECT_EQ(rows.at(frame).state, TrackState::tracking) << "frame " << frame;
      EXPECT_THAT(rows.at(frame).geometry.numbers(),
                  testing::Pointwise(testing::FloatNear(0.5F), place_on(frame, down(frame)).numbers()))
          << "frame " << frame;
    }
  }

  void film(const std::string& filter = "") {
    spec.source = test::write_sliding_clip(folder, "clip.mp4", fmt::format("-frames:v {} {}", clip_end + 1, filter));
    spec.settings = {Backend::cpu, 1, 0, {}};
    spec.fovea.mode = FoveaMode::off;
  }

  /// As `saccade track` does it.
  Rows tracked(std::vector<TargetRequest> keyframes) {
    RunSpec own = spec;
    own.targets = std::move(keyframes);
    own.save = folder / "run.saccade";
    saccade::Run run(own);
    run.execute();
    EXPECT_EQ(run.executor().document().targets.size(), 1);
    return rows_in(run.executor().document());
  }

  void open_with(std::vector<TargetRequest> keyframes) {
    Open request{spec};
    request.spec.targets = std::move(keyframes);
    bench.emplace(request);
  }

  Rows complete(Request request) {
    bench->ask(std::move(request));
    bench->wait_until([](const Snapshot& now) { return !now.job; });
    return rows_in(bench->state()->document);
  }

  Rows replayed_from_the_window() {
    bench->ask(Save{folder / "window.saccade"});
    const Project saved = load(folder / "window.saccade");
    EXPECT_EQ(rows_in(saved.document), rows_in(bench->state()->document));
    FrameStore frames(open_source(spec.source, {}));
    return rows_in(test::replayed(saved, frames, Backend::cpu, 1));
  }

  test::ScratchFolder folder;
  RunSpec spec;
  std::optional<test::WorkbenchDriver> bench;
};

INSTANTIATE_TEST_SUITE_P(Kinds, SurfaceTest, testing::Values(TargetKind::quad, TargetKind::marker),
                         [](const auto& kind) { return std::string(kind_name(kind.param)); });

TEST_P(SurfaceTest, ACorrectionIsSpreadAlikeFromFlagsInTheWindowAndInAReplay) {
  film();
  const Rows rows = tracked({keyframe(0), keyframe(20, 2), keyframe(30, -1)});
  expect_at(rows, 0, 20, [](int frame) { return 0.1F * static_cast<float>(frame); });
  expect_at(rows, 20, 30, [](int frame) { return 2 - 0.3F * static_cast<float>(frame - 20); });
  expect_at(rows, 30, clip_end, [](int) { return -1.0F; });

  open_with({keyframe(0)});
  const Rows plain = complete(TrackClip{});
  complete(Place{0, 20, place_on(20, 5)});
  const Rows with_two = complete(Place{0, 20, place_on(20, 2)});
  EXPECT_EQ(complete(Place{0, 30, place_on(30, -1)}), rows);
  EXPECT_EQ(complete(Undo{}), with_two);
  EXPECT_EQ(complete(Redo{}), rows);
  EXPECT_EQ(replayed_from_the_window(), rows);
  EXPECT_EQ(complete(RemoveKeyframe{0, 30}), with_two);
  EXPECT_EQ(complete(RemoveKeyframe{0, 20}), plain);
  EXPECT_EQ(bench->errors(), "");
}

TEST_P(SurfaceTest, TheOrderOfCorrectionsDoesNotMatterNorWaitingForThem) {
  film();
  const Rows rows = tracked({keyframe(30, -1), keyframe(0), keyframe(20, 2)});
  open_with({keyframe(0)});
  complete(TrackClip{});
  bench->ask(Place{0, 30, place_on(30, -1)});
  bench->ask(Place{0, 20, place_on(20, 4)});
  const Rows hurried = complete(Place{0, 20, place_on(20, 2)});
  ASSERT_EQ(hurried.size(), rows.size());
  for (const auto& [frame, row] : rows) {
    // A later correction may interrupt the run beyond the last keyframe, which then learns its target anew.
    const float tolerance = frame <= 30 ? 1e-3F : 0.1F;
    EXPECT_THAT(hurried.at(frame).geometry.numbers(),
                testing::Pointwise(testing::FloatNear(tolerance), row.geometry.numbers()));
    EXPECT_NEAR(hurried.at(frame).angle(), row.angle(), tolerance);
  }
}

TEST_P(SurfaceTest, AKeyframeAfterALossIsTrackedBackThroughIt) {
  // From frame 15 the square looks so different that only a new keyframe finds it.
  film(
      "-vf "
      "negate=enable='gte(n,15)',vflip=enable='gte(n,15)',drawbox=0:60:320:120:gray:fill:enable='between(n,12,14)'");
  const Rows rows = tracked({keyframe(0), keyframe(30)});
  expect_at(rows, 15, clip_end, [](int) { return 0.0F; });
  open_with({keyframe(0)});
  EXPECT_NE(complete(TrackClip{}).at(20).state, TrackState::tracking);
  EXPECT_EQ(complete(Place{0, 30, place_on(30)}), rows);
  EXPECT_EQ(replayed_from_the_window(), rows);
}

TEST_P(SurfaceTest, CorrectingTheFirstKeyframeReachesWhatWasTrackedBackFromIt) {
  film();
  open_with({keyframe(20, 2)});
  expect_at(complete(TrackBothWays{}), 0, clip_end, [](int) { return 2.0F; });
  expect_at(complete(Place{0, 20, place_on(20)}), 0, clip_end, [](int) { return 0.0F; });
}

TEST_P(SurfaceTest, TrackingThatGoesOnFromAPoorRowComesBackToTheKeyframe) {
  film();
  open_with({});
  Import poor{0, "sign", {{0, Keyframe::box}}};
  for (int frame = 0; frame <= 20; ++frame)
    poor.rows.push_back({frame, {.geometry = place_on(frame, frame == 0 ? 0 : 2)}});
  bench->ask(poor);
  expect_at(complete(TrackClip{}), 21, clip_end, [](int) { return 0.0F; });
}

TEST_P(SurfaceTest, InspectShowsParticlesAndPatchesOnAFrameThatWasTrackedEarlier) {
  film("-vf drawbox=0:60:320:120:gray:fill:enable='gte(n,30)'");
  open_with({keyframe(0)});
  const Rows rows = complete(TrackClip{});
  bench->ask(Seek{25});
  EXPECT_EQ(complete(Inspect{.target = 0, .particles = true, .patches = true}), rows);
  const Insight insight = *bench->state()->insight;
  ASSERT_FALSE(insight.inspection.patches.empty());
  const Marker centre = place_on(25).centre();
  for (const PatchOutline& patch : insight.inspection.patches)
    EXPECT_NEAR(Geometry(patch.place).centre().x, centre.x, 48);
  bench->ask(Seek{35});
  EXPECT_EQ(bench->state()->insight->quad_clouds.size(), 1) << "it is hidden there, and so searched for";
}

TEST_P(SurfaceTest, AKeyframeThatWillNotDoChangesNothing) {
  film("-vf drawbox=0:0:160:70:gray:fill");
  open_with({keyframe(0)});
  const Rows rows = complete(TrackClip{});
  const bool is_quad = GetParam() == TargetKind::quad;
  const Geometry bad = is_quad ? Geometry(Quad{{{{10, 10}, {50, 50}, {50, 10}, {10, 50}}}}) : Marker{40, 20};
  EXPECT_EQ(complete(Place{0, 20, bad}), rows);
  EXPECT_THAT(bench->errors(), HasSubstr(is_quad ? "sides that cross" : "marker 40,20"));
  EXPECT_EQ(complete(Place{0, 20, test::SlidingClip::box(20)}), rows);
  EXPECT_THAT(bench->errors(), HasSubstr("so a box cannot correct it"));
}

TEST(Keyframes, OnlyQuadsAndMarkersOfOneNameAreOneTarget) {
  const auto at = [](const char* name, const Geometry& geometry, int frame) {
    return TargetRequest{name, geometry, true, {.frame = frame}};
  };
  const Box box{1, 2, 3, 4};
  const Marker spot{5, 6};
  const std::vector targets{at("a", box, 0), at("a", box, 9),  at("a", spot, 0), at("", spot, 0),
                            at("", spot, 9), at("a", spot, 9), at("a", spot, 0)};
  EXPECT_THAT(ids_of({.targets = targets}, 10), testing::ElementsAre(10, 11, 12, 13, 14, 12, 15));
  const std::vector twins{TargetRequest{"a", spot, false, {}}, at("a", spot, 0), at("a", spot, 9), at("a", spot, 9),
                          at("a", spot, 9)};
  EXPECT_THAT(ids_of({.targets = twins}), testing::ElementsAre(0, 1, 0, 1, 2)) << "no keyframe may replace another";
}

}  // namespace
}  // namespace saccade::workbench
