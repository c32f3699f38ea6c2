#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/clips.hpp"

namespace saccade::test {
namespace {

/// The SlidingClip in MOT's layout, with its square detected on every frame.
class MotEval : public testing::Test {
 protected:
  static constexpr int frames = 20;

  MotEval() {
    write_bytes(folder / "set/walk/seqinfo.ini", "[Sequence]\n");
    write_sliding_clip(folder, "set/walk/video.mp4", fmt::format("-frames:v {}", frames));
    write_bytes(folder / "set/walk/gt/gt.txt", rows(1, frames, "1,1,1"));
    write_bytes(folder / "set/walk/det/det.txt", rows(-1, frames, "0.9"));
    write_bytes(folder / "half/data/walk.txt", rows(7, frames / 2, "0,-1,-1,-1"));
  }

  static std::string rows(int id, int count, const char* rest) {
    std::string text;
    for (int frame = 0; frame < count; ++frame)
      text += fmt::format("{},{},{},97,48,48,{}\n", frame + 1, id, SlidingClip::box(frame).x + 1, rest);
    return text;
  }

  Outcome saccade(const std::string& arguments) {
    return run(Words{SACCADE_PROGRAM} + words(arguments + " --backend cpu --particles 256"), {}, folder.path());
  }

  ScratchFolder folder;
};

TEST_F(MotEval, ScoresOurRunBesideAnotherTrackersAndKeepsTheRowsOfTrack) {
  const Outcome outcome = saccade("eval set --detections --results half --out ours");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::ContainsRegex("walk +half +0.500 +0.500 +0.500 +0.667 +1 +1\n"));
  const auto ours = nlohmann::json::parse(read_bytes(folder / "ours/hota.json")).at("clips").at("walk").at("saccade");
  EXPECT_GT(ours.at("hota"), 0.9);
  EXPECT_EQ(ours.at("idf1"), 1);
  EXPECT_EQ(saccade("track set/walk/video.mp4 --detections set/walk/det/det.txt --format mot").out,
            read_bytes(folder / "ours/walk.txt"));
  ASSERT_EQ(saccade("eval set --results ours --out again").status, 0);
  const auto again = nlohmann::json::parse(read_bytes(folder / "again/hota.json")).at("all").at("ours");
  EXPECT_NEAR(again.at("hota"), ours.at("hota"), 1e-9);
}

TEST_F(MotEval, BadInputIsNamed) {
  write_bytes(folder / "broken/walk.txt", "1,1,5,5,9,9\n2,1,5\n");
  std::filesystem::remove(folder / "set/walk/det/det.txt");
  for (const auto& [arguments, cause] : {std::pair{"set --detections", "det/det.txt"},
                                         {"set --results broken", "walk.txt: line 2"},
                                         {"set --results set", "its results are neither"},
                                         {"set --results missing", "takes a folder"},
                                         {"set --detections --results half --out half/data", "would replace"},
                                         {"set --results half --variants all", "does not go with"},
                                         {"set --min-score 0.5", "needs --detect"},
                                         {"demo --detections", "MOT's layout"}}) {
    const Outcome outcome = saccade(std::string("eval ") + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
  }
}

}  // namespace
}  // namespace saccade::test
