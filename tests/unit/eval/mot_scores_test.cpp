#include "eval/mot_scores.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <saccade/errors.hpp>

#include <cmath>
#include <saccade/errors.hpp>

namespace saccade::eval {
namespace {

MotScores mot_scores_of(const std::string& truth, const std::string& found, bool is_mot20 = false) {
  return score_mot(parse_mot_rows(truth, MotFile::truth), parse_mot_rows(found, MotFile::results), is_mot20);
}

TEST(MotScoring, ATrackThatChangesItsIdHalfWayLosesHalfItsAssociation) {
  const MotScores scores = mot_scores_of("1,1,1,1,9,9\n2,1,1,1,9,9\n3,1,1,1,9,9\n4,1,1,1,9,9\n",
                                         "1,5,1,1,9,9,0\n2,5,1,1,9,9,0\n3,6,1,1,9,9,0\n4,6,1,1,9,9,0\n");
  EXPECT_DOUBLE_EQ(scores.detection(), 1);
  EXPECT_DOUBLE_EQ(scores.association(), 0.5);
  EXPECT_NEAR(scores.hota(), std::sqrt(0.5), 1e-12);
  EXPECT_DOUBLE_EQ(scores.idf1(), 0.5);
  EXPECT_EQ(scores.tracks, 2);
}

TEST(MotScoring, AResultOfNaNIsNoBox) {
  EXPECT_EQ(parse_mot_rows("1,1,1,1,9,9\n2,1,nan,nan,nan,nan\n", MotFile::results).size(), 1);
}

TEST(MotScoring, AHeaderWithOtherColumnsIsRefused) {
  const std::string row = "\n1,1,11,11,19,19\n";
  EXPECT_EQ(parse_mot_rows("frame,id,left,top,width,height" + row, MotFile::results).size(), 1);
  EXPECT_THROW(std::ignore = parse_mot_rows("id,frame,x,y,w,h" + row, MotFile::results), InputError);
  EXPECT_THROW(std::ignore = parse_mot_rows("frame,id,x1,y1,x2,y2" + row, MotFile::truth), InputError);
}

TEST(MotScoring, ABoxOnADistractorIsExcusedButNotOneOnAnyOtherIgnoredRow) {
  const auto idf1 = [](const char* other, bool is_mot20 = false) {
    return mot_scores_of(fmt::format("1,1,1,1,9,9,1,1,1\n1,2,51,1,9,9,{}\n", other), "1,1,1,1,9,9\n1,2,51,1,9,9\n",
                         is_mot20)
        .idf1();
  };
  for (const char* distractor : {"0,2,1", "0,7,1", "0,8,1", "0,12,1"})
    EXPECT_DOUBLE_EQ(idf1(distractor), 1) << distractor;
  for (const char* other : {"0,1,1", "0,3,1", "1,3,1", "0,6,1"}) EXPECT_DOUBLE_EQ(idf1(other), 2.0 / 3) << other;
  EXPECT_DOUBLE_EQ(idf1("0,6,1", true), 1);
  EXPECT_DOUBLE_EQ(idf1("1,3,1.5,0"), 1) << "MOT15's place in the world is no class";
  EXPECT_DOUBLE_EQ(idf1("0,7,1.5,0"), 2.0 / 3);
}

/// Twelve cross each other, of which three are distractors. The tracker drifts, skips, swaps ids and sees things.
std::pair<std::string, std::string> crossing_crowd(int frames) {
  std::string truth, found;
  for (int frame = 1; frame <= frames; ++frame) {
    for (int id = 1; id <= 12; ++id) {
      const int x = 200 + (id % 2 == 0 ? 1 : -1) * (2 * frame - 13 * id), y = 50 + 9 * (id % 5);
      truth += fmt::format("{},{},{},{},40,90,{},{},1\n", frame, id, x, y, id > 8 ? 0 : 1, id > 9 ? 7 : 1);
      if ((frame + 3 * id) % 11 == 0) continue;
      found += fmt::format("{},{},{},{},{},88,0.9,-1,-1,-1\n", frame, (id + frame / 25) % 14, x + frame * id % 17 - 8,
                           y + (frame + id) % 13 - 6, 37 + id);
    }
    if (frame % 3 == 0) found += fmt::format("{},20,{},60,40,90,0.5,-1,-1,-1\n", frame, 5 * frame);
  }
  return {truth, found};
}

// The figures are those of TrackEval 1.3.0, as for MOT17.
TEST(MotScoring, AgreesWithTrackEvalOnACrowdAndOnTwoTogether) {
  const auto [truth, found] = crossing_crowd(80);
  MotScores scores = mot_scores_of(truth, found);
  EXPECT_NEAR(scores.hota(), 0.2751036, 1e-6);
  EXPECT_NEAR(scores.detection(), 0.5796907, 1e-6);
  EXPECT_NEAR(scores.association(), 0.1310912, 1e-6);
  EXPECT_NEAR(scores.idf1(), 0.3045455, 1e-6);
  const auto [shorter_truth, shorter_found] = crossing_crowd(20);
  scores += mot_scores_of(shorter_truth, shorter_found);
  EXPECT_NEAR(scores.hota(), 0.3710804, 1e-6);
  EXPECT_NEAR(scores.idf1(), 0.4196483, 1e-6);
}

TEST(MotScoring, NoResultsScoreNothingAndATwiceUsedIdIsRefused) {
  EXPECT_EQ(mot_scores_of("1,1,1,1,9,9\n", "").hota(), 0);
  EXPECT_THAT([] { return mot_scores_of("1,1,1,1,9,9\n", "1,1,1,1,9,9,0\n1,1,5,5,9,9,0\n"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("line 2")));
}

}  // namespace
}  // namespace saccade::eval
