#include <cmath>
#include <cstring>
#include <set>

#include "engine_fixture.hpp"

// From the same state, each step of a frame gives the same result on a backend as on the CPU. On the CPU itself that
// shows that a step depends on nothing but the target and its particles.
namespace saccade::test {
namespace {

using namespace tracking;

/// A target with its particles, on the host.
struct TargetCopy {
  std::unique_ptr<BoxTarget> target = std::make_unique<BoxTarget>();
  std::vector<float> particles = std::vector<float>(Particles::floats(Tuning{}.particles));

  explicit TargetCopy(Engine& engine) {
    const Workspace& workspace = engine.settled();
    engine.copy(target.get(), workspace.targets, sizeof(BoxTarget));
    engine.copy(particles.data(), workspace.particles, particles.size() * sizeof(float));
  }

  void write_to(Engine& engine) const {
    const Workspace& workspace = engine.settled();
    engine.copy(workspace.targets, target.get(), sizeof(BoxTarget));
    engine.copy(workspace.particles, particles.data(), particles.size() * sizeof(float));
  }
};

/// The norm of the difference over that of `expected`.
template <class Number>
double relative_error(const void* actual, const void* expected, std::size_t bytes) {
  std::vector<Number> ours(bytes / sizeof(Number));
  std::vector<Number> theirs(ours.size());
  std::memcpy(ours.data(), actual, bytes);
  std::memcpy(theirs.data(), expected, bytes);
  double difference = 0;
  double size = 1e-6;
  for (std::size_t at = 0; at < ours.size(); ++at) {
    difference += std::pow(static_cast<double>(ours[at]) - theirs[at], 2);
    size += std::pow(theirs[at], 2);
  }
  return std::sqrt(difference / size);
}

#define EXPECT_ALIKE(Number, field) \
  EXPECT_LE(relative_error<Number>(&ours.field, &theirs.field, sizeof(ours.field)), tolerance) << #field

/// A sample on the edge between two colours' bins may fall into either, which moves a few entries by much.
constexpr double binned_tolerance = 2e-2;
constexpr double smooth_tolerance = 2e-3;

void expect_alike_decisions(const BoxTarget& ours, const BoxTarget& theirs) {
  constexpr double tolerance = smooth_tolerance;
  EXPECT_EQ(ours.state.status.state, theirs.state.status.state);
  EXPECT_EQ(ours.found.choice.window_index, theirs.found.choice.window_index);
  EXPECT_EQ(ours.found.refinement.view, theirs.found.refinement.view);
  EXPECT_EQ(ours.found.weighing.search.active, theirs.found.weighing.search.active);
  EXPECT_EQ(ours.bank.count, theirs.bank.count);
  for (int index = 0; index < window_count; ++index) {
    EXPECT_EQ(ours.found.search_windows[index].active, theirs.found.search_windows[index].active);
    EXPECT_ALIKE(float, found.search_windows[index].candidate.pose);
    EXPECT_NEAR(ours.found.search_windows[index].candidate.response,
                theirs.found.search_windows[index].candidate.response, tolerance);
    EXPECT_NEAR(ours.found.search_windows[index].candidate.likeness,
                theirs.found.search_windows[index].candidate.likeness, tolerance);
  }
  EXPECT_ALIKE(float, state.pose);
  EXPECT_ALIKE(float, state.course);
  EXPECT_ALIKE(float, state.typical);
  EXPECT_ALIKE(float, state.reported);
  EXPECT_ALIKE(float, found.refinement.pose);
  EXPECT_ALIKE(float, found.lesson.shape_step);
  EXPECT_NEAR(ours.found.lesson.weight, theirs.found.lesson.weight, tolerance);
  EXPECT_NEAR(length(ours.found.lesson.shift - theirs.found.lesson.shift), 0, tolerance);
  EXPECT_NEAR(length(ours.found.weighing.velocity - theirs.found.weighing.velocity), 0, 0.01);
  EXPECT_NEAR(ours.state.quality, theirs.state.quality, tolerance);
  EXPECT_NEAR(ours.found.novelty, theirs.found.novelty, tolerance);
  EXPECT_ALIKE(float, found.runner_up);
  EXPECT_ALIKE(float, found.blob);
  EXPECT_ALIKE(float, background.area);
  for (int other = 0; other < Distractor::capacity; ++other) {
    EXPECT_EQ(ours.distractors[other].life, theirs.distractors[other].life);
    EXPECT_ALIKE(float, distractors[other].pose);
  }
  EXPECT_NEAR(ours.found.continuity, theirs.found.continuity, tolerance);
}

void expect_alike_models(const BoxTarget& ours, const BoxTarget& theirs) {
  constexpr double tolerance = smooth_tolerance;
  EXPECT_ALIKE(float, filter.sample);
  EXPECT_ALIKE(float, filter.mean_sample);
  EXPECT_ALIKE(float, filter.recent);
  EXPECT_ALIKE(float, filter.multiplier);
  EXPECT_ALIKE(float, filter.lasting);
  EXPECT_ALIKE(std::uint8_t, background.plates);
  EXPECT_ALIKE(float, palette);
  EXPECT_ALIKE(float, bank.mean_thumbnail);
  EXPECT_ALIKE(float, bank.surface);
  EXPECT_ALIKE(std::uint8_t, bank.pictures);
  for (int axis = 0; axis < shape_axes; ++axis) {
    EXPECT_ALIKE(float, shapes[axis].patch);
    EXPECT_ALIKE(float, shapes[axis].numerator);
    EXPECT_ALIKE(float, shapes[axis].likelihood);
  }
}

void expect_alike_maps(const BoxTarget& ours, const BoxTarget& theirs) {
  constexpr double tolerance = binned_tolerance;
  EXPECT_ALIKE(std::uint32_t, colours.counts);
  EXPECT_ALIKE(std::uint8_t, search.kept);
  for (int index = 0; index < window_count; ++index) {
    EXPECT_ALIKE(float, windows[index].cells);
    EXPECT_ALIKE(float, windows[index].pair_response);
    EXPECT_ALIKE(float, windows[index].posterior);
    EXPECT_ALIKE(float, windows[index].sameness);
    EXPECT_ALIKE(float, windows[index].likelihood);
  }
  for (int block = 0; block < SearchResults::blocks; ++block) {
    EXPECT_NEAR(ours.search.finds[block].score, theirs.search.finds[block].score, tolerance);
  }
}

class Parity : public EngineTest {};
SACCADE_TEST_ON_BOTH_BACKENDS(Parity);

TEST_P(Parity, EachStepGivesWhatTheCpuGivesFromTheSameState) {
  const std::unique_ptr<Engine> reference = cpu::make_engine(1);
  const Image first = scenery.draw({{walker(0)}});
  start(first, walker(0));
  reference->load(first, {});
  reference->start(0, std::array{first_state(walker(0), 0)});

  std::set<TrackState> states;
  std::set<std::string_view> stages;
  for (int frame = 1; frame <= 12; ++frame) {
    const bool hidden = frame >= 5 && frame < 9;
    const Image image = hidden ? scenery.draw({}) : scenery.draw({{walker(frame < 5 ? frame : frame + 60)}});
    engine->load(image, {});
    reference->load(image, {});
    for (int step = 0;; ++step) {
      TargetCopy(*reference).write_to(*engine);
      const std::string_view name = reference->run_step(step);
      ASSERT_EQ(engine->run_step(step), name);
      if (name.empty()) break;
      SCOPED_TRACE(testing::Message() << "frame " << frame << ", step " << step << ": " << name);
      const TargetCopy ours(*engine);
      const TargetCopy theirs(*reference);
      expect_alike_decisions(*ours.target, *theirs.target);
      expect_alike_models(*ours.target, *theirs.target);
      expect_alike_maps(*ours.target, *theirs.target);
      const std::size_t quantities = sizeof(float) * (Particles::shape + Particles::quantities) * Tuning{}.particles;
      EXPECT_LE(relative_error<float>(ours.particles.data(), theirs.particles.data(), quantities), binned_tolerance);
      stages.insert(name);
      states.insert(theirs.target->state.status.state);
    }
  }
  EXPECT_EQ(states.size(), 3) << "the scene must lead through every state";
  EXPECT_TRUE(stages.contains("predict") && stages.contains("note distractors"));
}

}  // namespace
}  // namespace saccade::test
