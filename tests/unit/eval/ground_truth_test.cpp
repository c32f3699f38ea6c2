#include "formats/ground_truth.hpp"

#include <gmock/gmock.h>

#include <saccade/errors.hpp>

#include "io/text_file.hpp"

namespace saccade {
namespace {

using enum TruthConvention;
using testing::HasSubstr;
using testing::ThrowsMessage;

GroundTruth read_truth(std::string_view bytes, TruthConvention convention = zero_based) {
  return parse_ground_truth(normalised_text(bytes), convention);
}

std::string as_utf16(std::string_view ascii, bool big_endian) {
  std::string bytes;
  for (const char letter : ascii) bytes += big_endian ? std::string{0, letter} : std::string{letter, 0};
  return bytes;
}

TEST(GroundTruth, ReadsTheSameHoweverItWasSaved) {
  const GroundTruth expected{Region{10.5, 20, 30, 40}, std::nullopt, Region{-1, 2, 3, 4}};
  const std::string clean = "10.5,20,30,40\nnan,nan,nan,nan\n-1,2,3,4\n";
  const std::vector<std::string> spellings{
      clean,
      "10.5\t20\t30\t40\r\nNaN\tNaN\tNaN\tNaN\r\n-1\t2\t3\t4",
      "  10.5  20 30 40 \rnan\r-1 2 3 4\r\r\r",
      "10,5;20;30;40;\n0;0;0;0;\n-1;2;3;4;\n;;;;\n",
      "\"10,5\",\"20\",\"30\",\"40\"\n-1,-1,-1,-1\n\n-1, 2, 3, 4\n",
      "Clip 7, take 2\n# by hand\nX,Y,Width,Height\n" + clean,
      "frame,h,w,y,x\n0,40,30,20,10.5\n1,0,0,0,0\n2,4,3,2,-1\n",
      "x,y,w,h,note\n10.5,20,30,40,\nnan\n-1,2,3,4,blurred\n",
      "x_center,y_center,width,height\n25.5,40,30,40\nnan\n0.5,4,3,4\n",
      "# cx cy w h\n25.5 40 30 40\nnan\n0.5 4 3 4\n",
      "bbox_y,bbox_x,bbox_h,Width (px)\n20,10.5,40,30\nnan\n2,-1,4,3\n",
      "The truth of Monday\n# top view of car\n# frame,x,y,w,h\n" + clean,
      "\xEF\xBB\xBF" + clean,
      "\xFF\xFE" + as_utf16(clean, false),
      "\xFE\xFF" + as_utf16(clean, true),
      as_utf16(clean, false),
      as_utf16(clean, true),
      "# caf\xE9\n" + clean,
  };
  for (const std::string& text : spellings) EXPECT_EQ(read_truth(text), expected) << text;
}

TEST(GroundTruth, TurnsEveryConventionIntoBoxesFromZero) {
  EXPECT_EQ(read_truth("11,21,30,40", one_based), GroundTruth{Region(10, 20, 30, 40)});
  EXPECT_EQ(read_truth("11,21,40,60", inclusive_corners), GroundTruth{Region(10, 20, 30, 40)});
  EXPECT_EQ(read_truth("25,20,40,30,15,60,10,50"), GroundTruth{Region(10, 20, 30, 40)});
}

TEST(GroundTruth, ReadsVotsMasksPolygonsAndCodes) {
  // In a window of 5x4: two pixels of the second row; then a run that wraps round; then nothing.
  EXPECT_EQ(read_truth("m10,20,5,4,6,2\nm10,20,5,4,4,2\nm0,0,0,0,0\n0\n5,1,9,8,1,6\n", vot),
            (GroundTruth{Region(11, 21, 2, 1), Region(10, 20, 5, 2), std::nullopt, std::nullopt, Region(1, 1, 8, 7)}));
  EXPECT_EQ(read_truth("7 10 20 40 60 1 0 0 1 \"ping pong, ball\"", nfs), GroundTruth{Region(10, 20, 30, 40)});
}

TEST(GroundTruth, GivesEachOfMotsTargetsItsOwnSpan) {
  const auto targets = parse_mot_truth("5,7,11,21,3,4,1,1,1\n3,7,1,1,3,4,1,1,1\n1,8,1,1,3,4,0,7,1\n");
  ASSERT_EQ(targets.size(), 1);
  EXPECT_EQ(targets.at(7).first_frame, 2);
  EXPECT_EQ(targets.at(7).truth, (GroundTruth{Region(0, 0, 3, 4), std::nullopt, Region(10, 20, 3, 4)}));
}

TEST(GroundTruth, NamesTheBadLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"1,2,3,4\n\n1,2,x,4", "line 3: 'x' is not a number"},
      {"1,2,3,4\n1,,3,4", "line 2: '' is not a number"},
      {"l,2,3,4\n1,2,3,4", "line 1: 'l' is not a number"},
      {"1,2,3", "line 1: expected 4 or 8 numbers but found 3"},
      {"1,5 2,5 3,5 4,5", "line 1: '5 2' is not a number"},
      {"1,2,inf,4", "line 1: inf is beyond"},
      {"y,x,size,h\n1,2,3,4", "line 1: the header has 'y' in column 1"},
      {"note,x,y,w,h,id\n,1,2,3,4,5", "line 2: it has 5 columns, but the header has 6"},
      {"x1,y1,x2,y2\n1,2,3,4", "line 1: the header has 'x2' in column 3"},
      {"row,col,rows,cols\n1,2,3,4", "line 2: the header above, 'row,col,rows,cols', does not say"},
      {"frame,x,y,w,h\n1,1,2,3,4\n0,1,2,3,4", "line 3: frame 0 follows frame 1"},
      {"m1,1,2,2,3,2", "line 1: its mask has more pixels than its size holds"},
      {std::string(2000, '1'), "line 1: it is over 1000 bytes"},
  };
  for (const auto& bad : cases)
    EXPECT_THAT([&] { read_truth(bad.first); }, ThrowsMessage<InputError>(HasSubstr(bad.second)));
}

TEST(GroundTruth, AbsenceFlagsMustFit) {
  GroundTruth truth(3, Region{1, 2, 3, 4});
  EXPECT_THAT([&] { apply_absence_flags("0,1", truth); }, ThrowsMessage<InputError>(HasSubstr("2 flags for 3 lines")));
  EXPECT_THAT([&] { apply_absence_flags("0,2,0", truth); }, ThrowsMessage<InputError>(HasSubstr("flag 2 is '2'")));
  apply_absence_flags("0,1,0\n", truth);
  EXPECT_EQ(truth, (GroundTruth{Region{1, 2, 3, 4}, std::nullopt, Region{1, 2, 3, 4}}));
}

}  // namespace
}  // namespace saccade
