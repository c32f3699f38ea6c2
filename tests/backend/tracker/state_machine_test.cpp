#include "core/tracking/state_machine.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace saccade::test {
namespace {

using tracking::Sign;
using tracking::TrackStatus;
using tracking::Transition;

constexpr auto sure = TrackState::tracking;
constexpr auto unsure = TrackState::uncertain;
constexpr auto lost = TrackState::lost;

TEST(StateMachine, FollowsItsTable) {
  struct Case {
    const char* name;
    TrackStatus before;
    Sign sign;
    Transition transition;
    TrackStatus after;
  };
  using enum Transition;
  const std::vector<Case> cases{
      {"a good sighting", {sure, 0, 0}, {0.9F}, follow, {sure, 0, 0}},
      {"the least that is sure", {unsure, 0, 0}, {0.5F}, follow, {sure, 0, 0}},
      {"a fair one", {sure, 0, 0}, {0.49F}, follow, {unsure, 0, 0}},
      {"the least that is fair", {unsure, 1, 0}, {0.32F}, follow, {unsure, 0, 0}},
      {"one weak frame", {sure, 0, 0}, {0.31F}, falter, {unsure, 1, 0}},
      {"a good one after it", {unsure, 1, 0}, {0.8F}, follow, {sure, 0, 0}},
      {"a second weak frame", {unsure, 1, 0}, {0.1F}, lose, {lost, 2, 0}},
      {"a find below the bar", {lost, 2, 0}, {0.4F, 0.5F}, search, {lost, 3, 0}},
      {"a fair find", {lost, 3, 0}, {0.75F, 0.5F}, search, {lost, 4, 0.25F}},
      {"another elsewhere", {lost, 4, 0.25F}, {0.75F, 0.5F, false}, search, {lost, 5, 0.25F}},
      {"another in its place", {lost, 4, 0.25F}, {0.75F, 0.5F, true}, resume, {sure, 0, 0}},
      {"evidence fades", {lost, 4, 0.25F}, {0.5F, 0.5F, true}, search, {lost, 5, 0.22F}},
      {"a sure find", {lost, 9, 0}, {0.9F, 0.5F}, resume, {sure, 0, 0}},
      {"many weak finds", {lost, 9, 0.36F}, {0.48F, 0.42F, true}, resume, {unsure, 0, 0}},
  };
  for (const Case& one : cases) {
    SCOPED_TRACE(one.name);
    const TrackStatus after = status_after(one.before, one.sign);
    EXPECT_EQ(transition(one.before, one.sign), one.transition);
    EXPECT_EQ(after.state, one.after.state);
    EXPECT_EQ(after.weak_frames, one.after.weak_frames);
    EXPECT_NEAR(after.evidence, one.after.evidence, 1e-6);
  }
}

TEST(StateMachine, ACutLosesTheTargetAndItsEvidence) {
  EXPECT_EQ(tracking::status_after_cut({sure, 0, 0}), (TrackStatus{lost, 1, 0}));
  EXPECT_EQ(tracking::status_after_cut({lost, 7, 0.3F}), (TrackStatus{lost, 7, 0}));
}

}  // namespace
}  // namespace saccade::test
