#include <gmock/gmock.h>

#include <cstring>
#include <future>
#include <limits>
#include <saccade/primitives.hpp>

#include "fixture.hpp"
#include "library/diagnostics.hpp"

namespace saccade::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Interface : public TrackerTest {
 protected:
  static std::vector<Sprite> three(int frame) {
    const auto way = static_cast<float>(frame);
    return {{walker(frame)}, {{250 - 3 * way, 20, 30, 50}, 2}, {{140, 180 - way, 60, 36}, 3}};
  }

  /// Every track of a run in which the second target vanishes for a while.
  static std::vector<Track> replay(Tracker tracker) {
    Scenery own;
    for (const Sprite& sprite : three(0)) tracker.add(own.draw(three(0)), sprite.box);
    std::vector<Track> all;
    for (int frame = 1; frame < 16; ++frame) {
      std::vector<Sprite> sprites = three(frame);
      if (frame > 4 && frame < 10) sprites.erase(sprites.begin() + 1);
      for (const Track& track : tracker.update(own.draw(sprites))) all.push_back(track);
    }
    return all;
  }
};
SACCADE_TEST_ON_BOTH_BACKENDS(Interface);

TEST_P(Interface, TheSeedAloneDecidesTheResult) {
  const std::vector<Track> tracks = replay(make_tracker({.threads = 1, .seed = 7, .tuning = {}}));
  for (const int threads : {2, 5})
    EXPECT_EQ(replay(make_tracker({.threads = threads, .seed = 7, .tuning = {}})), tracks);
  EXPECT_NE(replay(make_tracker({.threads = 1, .seed = 8, .tuning = {}})), tracks);
}

TEST_P(Interface, TrackersOnSeparateThreadsShareNothing) {
  const std::vector<Track> alone = replay(make_tracker());
  std::vector<std::future<std::vector<Track>>> runs(3);
  for (auto& run : runs) run = std::async(std::launch::async, replay, make_tracker());
  for (auto& run : runs) EXPECT_EQ(run.get(), alone);
}

TEST_P(Interface, TimingTheStagesChangesNoResult) {
  Tracker timed = make_tracker();
  Diagnostics(timed).time_stages(true);
  EXPECT_EQ(replay(std::move(timed)), replay(make_tracker()));
}

TEST_P(Interface, AnyParticleCountTracksAndMayChange) {
  Tracker tracker = make_tracker();
  tracker.add(scenery.draw({{walker(0)}}), walker(0));
  int frame = 0;
  for (const int particles : {min_particles, 257, 1000, 4099, max_particles - 1, max_particles}) {
    tracker.tune({.particles = particles});
    for (int step = 0; step < 3; ++step) {
      ++frame;
      ASSERT_TRUE(on_track(tracker.update(scenery.draw({{walker(frame)}}))[0], walker(frame))) << particles;
    }
    EXPECT_EQ(Diagnostics(tracker).inspect(0).particle_count, particles);
  }
}

TEST_P(Interface, RemovingATargetLeavesTheOthersAsTheyWere) {
  Tracker all = make_tracker();
  Tracker fewer = make_tracker();
  for (int frame = 0; frame < 10; ++frame) {
    const Image image = scenery.draw(three(frame));
    if (frame == 0) {
      for (const Sprite& sprite : three(0)) EXPECT_EQ(all.add(image, sprite.box), fewer.add(image, sprite.box));
      continue;
    }
    if (frame == 5) fewer.remove(0);
    const auto expected = all.update(image).subspan(frame < 5 ? 0 : 1);
    EXPECT_THAT(fewer.update(image), testing::ElementsAreArray(expected)) << frame;
  }
  EXPECT_EQ(fewer.add(scenery.draw(three(0)), walker(0)), 3) << "an id is never used twice";
}

TEST_P(Interface, ACorrectedTargetFollowsItsNewBox) {
  Tracker tracker = make_tracker();
  const TargetId id = tracker.add(scenery.draw(three(0)), three(0)[0].box);
  tracker.update(scenery.draw(three(1)));
  tracker.correct(id, scenery.draw(three(2)), three(2)[2].box);
  EXPECT_TRUE(on_track(tracker.update(scenery.draw(three(3)))[0], three(3)[2].box));
}

TEST_P(Interface, BoxesAtTheEdgeAndThinOnesAreTracked) {
  for (const Box& box : {Box{-10, 96, 48, 48}, Box{5, 5, 300, 8}, Box{290, 210, 48, 48}, Box{0, 0, 320, 240}}) {
    Tracker tracker = make_tracker();
    tracker.add(scenery.draw({{box}}), box);
    for (int frame = 0; frame < 5; ++frame) tracker.update(scenery.draw({{box}}));
    const float left = std::max(box.x, 0.0F);
    const Box visible{left, box.y, std::min(box.x + box.width, 320.0F) - left, std::min(box.height, 240 - box.y)};
    EXPECT_TRUE(on_track(tracker.update(scenery.draw({{box}}))[0], visible));
  }
}

TEST_P(Interface, FlatTinyAndChangingPicturesGiveFiniteTracks) {
  const std::vector<std::uint8_t> white(std::size_t{700} * 500, 255);
  const auto flat = [&](int width, int height) {
    return Image{width, height, PixelFormat::grey, {{{white.data(), 700}}}};
  };
  Tracker tracker = make_tracker();
  for (const Box& box : {Box{0, 0, 1, 1}, Box{50, 50, 40, 40}, Box{-4000, 10, 8192, 1}})
    tracker.add(flat(200, 100), box);
  EXPECT_TRUE(Diagnostics(tracker).lacks_texture(1));
  for (const Image& image :
       {flat(200, 100), flat(1, 1), flat(700, 1), scenery.draw({}), flat(1, 500), flat(699, 499)}) {
    for (int frame = 0; frame < 3; ++frame) {
      for (const Track& track : tracker.update(image)) {
        ASSERT_TRUE(std::isfinite(track.box.x + track.box.y + track.box.width + track.box.height + track.confidence) &&
                    track.box.width > 0 && track.box.height > 0)
            << track << " in " << image.width << "x" << image.height;
      }
    }
  }
}

TEST_P(Interface, BadArgumentsAreNamedAndHarmNothing) {
  Tracker tracker = make_tracker();
  const Image image = scenery.draw({{walker(0)}});
  tracker.add(image, walker(0));
  const auto refused = [](const char* cause) { return ThrowsMessage<InputError>(HasSubstr(cause)); };
  EXPECT_THAT([&] { tracker.add(image, {50, 50, 0, 0}); }, refused("50,50,0,0"));
  EXPECT_THAT([&] { tracker.add(image, {400, 0, 20, 20}); }, refused("320x240"));
  EXPECT_THAT([&] { tracker.correct(0, image, {std::numeric_limits<float>::quiet_NaN(), 0, 9, 9}); },
              refused("finite"));
  EXPECT_THAT([&] { tracker.remove(4); }, refused("no target 4"));
  EXPECT_THAT([&] { tracker.tune({.particles = min_particles - 1}); }, refused("particles"));
  EXPECT_THAT([&] { tracker.tune({.particles = max_particles + 1}); }, refused("particles"));
  Image huge = image;
  huge.height = max_image_side + 1;
  EXPECT_THAT([&] { tracker.update(huge); }, refused("8192"));
  EXPECT_TRUE(on_track(tracker.update(scenery.draw({{walker(1)}}))[0], walker(1)));
}

TEST_P(Interface, TheMostTargetsAreTrackedAndOneMoreIsRefused) {
  const auto box_of = [](int index) {
    const int row = index / 16;
    return Box{static_cast<float>(index % 16 * 20), static_cast<float>(row * 15), 18, 14};
  };
  std::vector<Sprite> sprites(max_targets);
  for (int index = 0; index < max_targets; ++index) sprites[index] = {box_of(index), static_cast<unsigned>(index)};
  const Image image = scenery.draw(sprites);
  Tracker tracker = make_tracker();
  for (const Sprite& sprite : sprites) tracker.add(image, sprite.box);
  EXPECT_THAT([&] { tracker.add(image, box_of(0)); }, ThrowsMessage<InputError>(HasSubstr("256")));
  const auto tracks = tracker.update(image);
  ASSERT_EQ(tracks.size(), max_targets);
  for (const Track& track : tracks) EXPECT_TRUE(on_track(track, box_of(track.id)));
}

TEST(Enumerations, AreRefusedOutsideTheirRange) {
  Scenery scenery;
  const auto beyond = []<class Enumeration>(Enumeration& value, std::uint8_t number) {
    std::memcpy(&value, &number, 1);
  };
  Settings settings;
  beyond(settings.backend, 3);
  EXPECT_THROW(Tracker{settings}, InputError);
  std::array<Image, 4> images;
  images.fill(scenery.draw({}));
  beyond(images[0].format, 5);
  beyond(images[1].memory, 2);
  beyond(images[2].matrix, 3);
  beyond(images[3].range, 255);
  Tracker tracker({.backend = Backend::cpu, .tuning = {}});
  for (const Image& image : images) {
    EXPECT_THROW(tracker.add(image, walker(0)), InputError);
    EXPECT_THROW(tracker.update(image), InputError);
    EXPECT_THROW(std::ignore = Primitives().best_match(image, image), InputError);
  }
}

}  // namespace
}  // namespace saccade::test
