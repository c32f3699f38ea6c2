#include <algorithm>
#include <complex>
#include <map>
#include <numeric>

#include "engine_fixture.hpp"

// What each stage leaves in a target, against the plain formula.
namespace saccade::test {
namespace {

using namespace tracking;

class Stages : public EngineTest {
 protected:
  void walk(int frames) {
    start(scenery.draw({{walker(0)}}), walker(0));
    for (int frame = 1; frame <= frames; ++frame) update(scenery.draw({{walker(frame)}}));
  }
};
SACCADE_TEST_ON_BOTH_BACKENDS(Stages);

/// The grey levels of a square of a sampler's grid.
std::vector<double> patch_of(const Sampler& sampler, int left, int top, int side) {
  std::vector<double> patch(static_cast<std::size_t>(side) * side);
  for (int at = 0; at < side * side; ++at) patch[at] = sampler(left + at % side, top + at / side).grey;
  return patch;
}

double covariance(const std::vector<double>& a, const std::vector<double>& b) {
  const auto count = static_cast<double>(a.size());
  const auto mean = [&](const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end()) / count;
  };
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / count - mean(a) * mean(b);
}

TEST_P(Stages, TheSsdSurfaceIsThatOfNormalisedPatches) {
  walk(3);
  const BoxTarget& seen = target();
  const auto& view = seen.bank.views[seen.found.refinement.view].picture.grey;
  const std::vector<double> stored(std::begin(view), std::end(view));
  const Sampler sampler(pyramid(), seen.found.choice.candidate.pose, view_side, view_side);
  for (int shift = 0; shift < refinement_shifts * refinement_shifts; ++shift) {
    const auto patch = patch_of(sampler, shift % refinement_shifts - refinement_reach,
                                shift / refinement_shifts - refinement_reach, view_side);
    const double match = covariance(patch, stored) / std::sqrt(covariance(patch, patch) * covariance(stored, stored));
    EXPECT_NEAR(seen.bank.surface[shift], 2 - 2 * match, 2e-3) << shift;
  }
}

TEST_P(Stages, ThePrefilterKeepsTheWindowsWithVarianceAndOnlyThoseAreMatched) {
  walk(3);
  for (int frame = 0; frame < 3; ++frame) update(scenery.draw({}));
  const BoxTarget& seen = target();
  const SearchPlan& plan = seen.found.weighing.search;
  ASSERT_TRUE(plan.active);
  const Sampler sampler(pyramid(), search_window(plan, 0, 0), thumbnail_side, thumbnail_side);
  const double threshold = variance_threshold(seen, {});
  int kept = 0;
  for (int window = 0; window < plan.columns * plan.rows; ++window) {
    const auto patch = patch_of(sampler, window % plan.columns, window / plan.columns, thumbnail_side);
    const double variance = covariance(patch, patch);
    kept += seen.search.kept[window];
    if (std::abs(variance / threshold - 1) < 0.03) continue;  // The stage rounds its samples.
    ASSERT_EQ(seen.search.kept[window] != 0, variance > threshold) << window;
  }
  EXPECT_GT(kept, 0);
  EXPECT_LT(kept, plan.columns * plan.rows * 9 / 10);
  for (const Find& find : seen.search.finds) {
    if (find.column >= plan.columns || find.row >= plan.rows) continue;  // Left by a search at another scale.
    EXPECT_TRUE(find.match == 0 || seen.search.kept[find.row * plan.columns + find.column] != 0);
  }
}

TEST_P(Stages, TheResponseIsTheInverseTransformOfItsSpectrum) {
  walk(2);
  const Window& window = target().windows[predicted_window];
  for (int entry = 0; entry < map_side * map_side; entry += 37) {
    const int x = entry % map_side;
    const int y = entry / map_side;
    double sum = 0;
    for (int frequency = 0; frequency < spectrum_size; ++frequency) {
      const int across = (frequency + fft_side / 2) % fft_side - fft_side / 2;
      const int down = frequency / fft_side;
      if (across == -fft_side / 2 || down == fft_side / 2) continue;
      const auto wave = std::polar(1.0, 2.0 * pi * (across * (x - map_centre) + down * (y - map_centre)) / map_side);
      for (const Spectrum& pair : window.pair_response) {
        sum +=
            (down == 0 ? 1 : 2) * (std::complex<double>(pair.real[frequency], pair.imaginary[frequency]) * wave).real();
      }
    }
    EXPECT_NEAR(window.response[y][x], sum * unit_scale(window) / (fft_side * fft_side), 1e-4) << x << "," << y;
  }
}

TEST_P(Stages, TheSpectraHoldTheEnergyOfTheirChannels) {
  walk(2);
  const BoxTarget& seen = target();
  const int learned = seen.found.lesson.reuses_window ? predicted_window : recentred_window;
  for (int pair = 0; pair < channel_pairs; ++pair) {
    double energy = 0;
    for (int at = 0; at < 2 * spectrum_size; ++at) {
      const Vec2 value = seen.filter.sample[2 * pair + at % 2].get(at / 2);
      energy += (at / 2 / fft_side % (fft_side / 2) == 0 ? 1.0 : 2.0) * dot(value, value);
    }
    EXPECT_NEAR(energy / (fft_side * fft_side) / seen.windows[learned].pair_energy[pair], 1, 1e-4) << pair;
  }
}

TEST_P(Stages, TheHistogramsStayDistributions) {
  engine->configure({.learning_rate = 4}, {});  // The counts then outgrow their words several times.
  walk(60);
  const BoxTarget& seen = target();
  const auto total = [](const auto& shares) { return std::accumulate(std::begin(shares), std::end(shares), 0.0); };
  double foreground = 0;
  double background = 0;
  for (const ColourModel::Bin& bin : seen.colours.counts) {
    foreground += bin.foreground * double{seen.colours.foreground_unit};
    background += bin.background * double{seen.colours.background_unit};
  }
  EXPECT_NEAR(foreground, 1, 5e-3);
  EXPECT_NEAR(background, 1, 5e-3);
  EXPECT_NEAR(total(seen.palette.shares), 1, 1e-3);
}

TEST_P(Stages, ResamplingGivesEachParticleItsShareOfOffspring) {
  for (const int count : {257, 3001}) {
    engine->configure({.particles = count}, {});
    walk(2);
    const Particles particles(engine->settled(), 0);
    const auto weights = read(particles.weights(), count);
    const auto places = [&](float* xs, float* ys) {
      std::vector<std::pair<float, float>> pairs;
      std::ranges::transform(read(xs, count), read(ys, count), std::back_inserter(pairs),
                             [](float x, float y) { return std::pair(x, y); });
      return pairs;
    };
    const auto parents = places(particles.moved(Particles::x), particles.moved(Particles::y));
    const auto children = places(particles.resting(Particles::x), particles.resting(Particles::y));
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    std::map<std::pair<float, float>, double> due;
    for (int index = 0; index < count; ++index) due[parents[index]] += count * (weights[index] / total);
    for (const auto& [place, offspring] : due) {
      ASSERT_NEAR(std::ranges::count(children, place), offspring, 1.1 * std::ranges::count(parents, place)) << count;
    }
  }
}

TEST_P(Stages, ThePrefilterAlmostNeverRejectsTheTargetWhenLenient) {
  start(scenery.draw({{walker(0)}}), walker(0));
  int rejected = 0;
  constexpr int frames = 120;
  for (int frame = 1; frame <= frames; ++frame) {
    // The light flickers and fades, and the target turns.
    const auto time = static_cast<float>(frame);
    scenery.contrast = (1 - time / 200) * (frame % 10 < 5 ? 1 : 0.55F);
    const float threshold = variance_threshold(target(), {});
    const bool lenient = target().state.age % parameters::lenient_interval == 0;
    update(scenery.draw({{walker(frame), 1, time / 100}}));
    const Sampler sampler(pyramid(), first_state(walker(frame), 0).pose, thumbnail_side, thumbnail_side);
    const auto patch = patch_of(sampler, 0, 0, thumbnail_side);
    rejected += lenient && covariance(patch, patch) < threshold ? 1 : 0;
  }
  EXPECT_LE(rejected, frames / 100);
}

TEST_P(Stages, TheGroundIsFollowedAsTheCameraPansAndIsKnownBehindTheTarget) {
  scenery = Scenery(1, 480, 240);
  const auto panned = [&](int frame) {
    Image image = scenery.draw({{{100 + 5 * static_cast<float>(frame), 96, 48, 48}}});
    image.planes[0].data += 3 * 3 * frame;
    image.width = 320;
    return image;
  };
  start(panned(0), {100, 96, 48, 48});
  for (int frame = 1; frame <= 30; ++frame) update(panned(frame));
  const BoxTarget& seen = target();
  EXPECT_NEAR(seen.background.drift.x, -3, 0.2);
  EXPECT_NEAR(seen.background.drift.y, 0, 0.2);
  EXPECT_GT(seen.found.known, 0.9);
  EXPECT_GT(seen.found.novelty, 0.6);
}

TEST(Philox, GivesThePublishedAnswers) {
  const auto words = [](RandomWords random) { return std::array{random.a, random.b, random.c, random.d}; };
  EXPECT_EQ(words(philox(0, {})), (std::array{0x6627E8D5U, 0xE169C58DU, 0xBC57AC4CU, 0x9B00DBD8U}));
  EXPECT_EQ(words(philox(~0ULL, {~0U, ~0U, ~0U, ~0U})),
            (std::array{0x408F276DU, 0x41C83B0EU, 0xA20BC7C6U, 0x6D5451FDU}));
}

TEST(TargetMemory, StaysUnderFourMegabytesWithRoomToGrow) {
  EXPECT_LE((sizeof(BoxTarget) + Particles::floats(Tuning{}.particles) * sizeof(float)) * 9 / 8, 4'000'000);
}

}  // namespace
}  // namespace saccade::test
