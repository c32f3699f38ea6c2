#include "library/pipeline.hpp"

#include <saccade/tracker.hpp>

#include "run/plan.hpp"
#include "support/backends.hpp"

namespace saccade::test {
namespace {

class Drivers : public BackendTest {};
SACCADE_TEST_ON_BOTH_BACKENDS(Drivers);

TEST_P(Drivers, StartTargetsTogetherAsTheLibraryDoesSinglyAndKeepTheirIds) {
  const Settings settings{.backend = GetParam(), .tuning = {}};
  const auto source = open_source("demo");
  const Frame first = source->read().value();
  Tracker tracker(settings);
  std::vector<TargetStart> targets;
  for (const TargetRequest& target : demo_targets(0))
    targets.push_back({10 * tracker.add(first.image, target.box), {target.box}});
  Driver driver(settings);
  EXPECT_TRUE(driver.start(first, targets).empty());
  for (int step = 0; step < 5; ++step) {
    const Frame frame = source->read().value();
    const std::span<const Track> singly = tracker.update(frame.image);
    std::vector<Track> expected(singly.begin(), singly.end());
    for (Track& track : expected) track.id *= 10;
    EXPECT_TRUE(std::ranges::equal(driver.step(frame), expected));
  }
}

TEST_P(Drivers, GiveTheSameRowsWhicheverFrameIsSaidToBeUpcoming) {
  const auto source = open_source("demo", {.pinned = GetParam() == Backend::cuda});
  std::vector<Frame> frames(14);
  for (Frame& frame : frames) frame = source->read().value();
  const auto rows_with = [&](const std::function<std::optional<Frame>(int)>& upcoming) {
    Driver driver({.backend = GetParam(), .tuning = {}});
    driver.start(frames[0], std::array{TargetStart{0, {demo_targets(0)[0].box}}});
    std::vector<Track> rows;
    for (int index = 1; index < 12; ++index) rows.push_back(driver.step(frames[index], upcoming(index)).front());
    return rows;
  };
  const std::vector<Track> expected = rows_with([](int) { return std::nullopt; });
  EXPECT_NE(expected.front().box, expected.back().box);
  EXPECT_EQ(rows_with([&](int index) { return frames[index + 1]; }), expected);
  EXPECT_EQ(rows_with([&](int index) { return frames[index + index % 3]; }), expected);
  EXPECT_EQ(rows_with([&](int index) { return index % 3 == 0 ? std::optional(frames[index + 2]) : std::nullopt; }),
            expected);
}

}  // namespace
}  // namespace saccade::test
