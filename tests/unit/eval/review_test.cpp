#include "document/review.hpp"

#include <gmock/gmock.h>

#include "document/editor.hpp"
#include "document/gaps.hpp"

namespace saccade::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;
using enum TrackState;

class Review : public testing::Test {
 protected:
  static constexpr Box street{0, 0, 400, 400};
  static constexpr Box standing{180, 180, 40, 40};
  static constexpr Box stranger{60, 300, 40, 40};

  Review() { document.styling = usual_styling(RecordStyle::blur); }

  void stand(TargetId id, project::Range frames, const Box& box, TrackState state = tracking, float confidence = 0) {
    for (int frame = frames.first; frame <= frames.last; ++frame)
      document.targets[id].rows.set(frame, {id, box, confidence, state, {}, frame / 30.0});
  }

  /// Target 0 comes in at the left edge on frame 100, and reaches the right one on frame 190.
  void cross() {
    for (int frame = 100; frame <= 190; ++frame)
      stand(0, {frame, frame}, {4.0F * static_cast<float>(frame - 100), 180, 40, 40});
    document.targets[0].keyframes[150] = project::Keyframe::box;
  }

  void detect(std::initializer_list<int> frames, const Box& box, float score = 0.9F) {
    project::Detect command;
    for (const int frame : frames) command.rows.emplace_back(frame, Detection{box, score});
    command.apply_to(document);
  }

  [[nodiscard]] std::vector<ReviewSpan> spans() const { return project::review_of(document, 299, street); }

  project::Document document;
};

TEST_F(Review, ListsATargetThatWasLongLostUntilItMoves) {
  const auto spans_if_lost_from = [](int first) {
    ReviewLog log(usual_styling(RecordStyle::blur), street);
    for (int frame = 0; frame < 80; ++frame) {
      const TrackState state = frame >= first && frame < 40 ? lost : tracking;
      log.add(frame, std::array{Observation{0, frame < 60 ? standing : stranger, 1, state}});
    }
    return log.spans();
  };
  EXPECT_THAT(spans_if_lost_from(10), ElementsAre(ReviewSpan{0, 9, 60, Doubt::lost}));
  EXPECT_THAT(spans_if_lost_from(30), ElementsAre(ReviewSpan{0, 29, 40, Doubt::lost}));
}

TEST_F(Review, ListsATargetThatWasBrieflyLostAndFoundElsewhereUntilItMoves) {
  stand(0, {0, 299}, standing);
  stand(0, {30, 34}, standing, lost);
  stand(0, {35, 199}, stranger);
  EXPECT_THAT(spans(), ElementsAre(ReviewSpan{0, 29, 200, Doubt::lost}));
}

TEST_F(Review, ListsOnlyTheMomentsOfComingAndLeaving) {
  stand(0, {0, 299}, stranger, lost);
  cross();
  EXPECT_THAT(spans(), ElementsAre(ReviewSpan{0, 84, 106, Doubt::lost}, ReviewSpan{0, 190, 206, Doubt::lost}));
}

TEST_F(Review, ListsAllOfALossThatMayBeInView) {
  stand(0, {0, 299}, stranger, lost);
  cross();
  stand(0, {240, 260}, stranger, lost, 0.4F);
  EXPECT_THAT(spans(), testing::Contains(ReviewSpan{0, 190, 299, Doubt::lost})) << "something like it came back";
  stand(0, {160, 299}, stranger, lost);
  EXPECT_THAT(spans(), testing::Contains(ReviewSpan{0, 159, 299, Doubt::lost})) << "in mid-picture";
  stand(0, {0, 159}, {180, 360, 40, 40});
  EXPECT_THAT(spans(), ElementsAre(ReviewSpan{0, 159, 299, Doubt::lost})) << "it only stood at the edge";
}

TEST_F(Review, BelievesAStartOrAnEndOnlyAtAnEdge) {
  cross();
  EXPECT_THAT(spans(), ElementsAre(ReviewSpan{0, 191, 299, Doubt::missing}, ReviewSpan{0, 0, 99, Doubt::missing}))
      << "nobody has tracked those frames";
  project::Editor editor(document);
  editor.apply(project::Start{0, 100});
  editor.apply(project::End{0, 190});
  EXPECT_THAT(spans(), IsEmpty());
  editor.apply(project::End{0, 160});
  EXPECT_THAT(spans(), ElementsAre(ReviewSpan{0, 161, 299, Doubt::missing}));
}

TEST_F(Review, ListsFirstWhatIsDetectedAndUncovered) {
  stand(0, {0, 299}, standing);
  stand(0, {5, 60}, standing, lost);
  detect({100, 105, 110, 200}, stranger);
  detect({150}, stranger, 0.3F);
  detect({250}, {195, 180, 40, 40});  // The cover reaches 10 pixels past the box.
  detect({280}, {205, 180, 40, 40});
  const auto uncovered = [](int first, int last, int count) {
    return FieldsAre(project::no_target, first, last, Doubt::uncovered, testing::SizeIs(count));
  };
  EXPECT_THAT(spans(), ElementsAre(uncovered(100, 110, 3), uncovered(200, 200, 1), uncovered(280, 280, 1),
                                   ReviewSpan{0, 4, 299, Doubt::lost}));
  stand(1, {100, 110}, stranger);
  document.styling.own[1] = usual_effect(RecordStyle::clean);
  EXPECT_EQ(spans().front().first, 200) << "that one is left visible";
}

TEST_F(Review, ListsAFoundTargetsDoubtIfItLastsAndNoOtherCoverHidesIt) {
  stand(0, {20, 280}, standing);
  stand(0, {50, 55}, standing, uncertain);
  stand(0, {100, 130}, standing, uncertain);
  stand(0, {200, 230}, standing, uncertain);
  stand(1, {195, 235}, standing);
  document.targets[0].is_found = document.targets[1].is_found = true;
  EXPECT_THAT(spans(), ElementsAre(ReviewSpan{0, 99, 131, Doubt::uncertain}));
}

}  // namespace
}  // namespace saccade::test
