#include "engine/driver.hpp"

#include <saccade/tracker.hpp>

#include "engine/batch/batch.hpp"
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

}  // namespace
}  // namespace saccade::test
