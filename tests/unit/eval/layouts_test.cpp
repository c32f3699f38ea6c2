#include "eval/layouts.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "eval/own_scores.hpp"
#include "support/scratch_folder.hpp"

namespace saccade::eval {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Finding clips decodes no frame, so the images here are empty files.
class Layouts : public testing::Test {
 protected:
  void write(const std::string& name, const std::string& text, int times = 1) {
    std::string all;
    for (int i = 0; i < times; ++i) all += fmt::format(fmt::runtime(text), i);
    test::write_bytes(folder_ / name, all);
  }

  void images(const std::string& folder, int count, int first = 1) {
    for (int i = first; i < first + count; ++i) write(fmt::format("{}/{:05}.jpg", folder, i), "");
  }

  void mask(const std::string& name, std::vector<std::uint8_t> labels) {
    write(name, "");
    write_mask_file(folder_ / name, {4, 2, std::move(labels)});
  }

  /// "BENCHMARK NAME SOURCE@FIRST_FRAME", then the first box, and each frame's left edge or "-".
  std::vector<std::string> found(const std::string& within = "") {
    std::vector<std::string> lines;
    for (const AnnotatedClip& clip : find_clips(std::array{std::filesystem::path(folder_ / within)})) {
      std::string& line = lines.emplace_back(clip.problem);
      if (!line.empty()) continue;
      const Region box = **std::ranges::find_if(clip.truth, &std::optional<Region>::has_value);
      line = fmt::format("{} {} {}@{} {},{},{},{}:", clip.layout->benchmark, clip.name,
                         std::filesystem::relative(clip.source, folder_.path()).string(), clip.first_frame, box.x,
                         box.y, box.width, box.height);
      for (const auto& truth : std::span(clip.truth).first(std::min<std::size_t>(clip.truth.size(), 4)))
        line += truth ? fmt::format(" {}", truth->x) : " -";
      if (!clip.is_scored) line += " unscored";
    }
    return lines;
  }

  test::ScratchFolder folder_;
};

TEST_F(Layouts, Got10kHasAbsenceCoverAndATestSplit) {
  write("val/a/groundtruth.txt", "{},2,3,4\n", 4);
  write("val/a/absence.label", "0\n1\n0\n0\n");
  write("val/a/cover.label", "8\n8\n1\n0\n");
  images("val/a", 4);
  write("test/GOT-10k_Test_1/groundtruth.txt", "1,2,3,4\n");
  images("test/GOT-10k_Test_1", 3);
  EXPECT_THAT(found(), ElementsAre("GOT-10k GOT-10k_Test_1 test/GOT-10k_Test_1@0 1,2,3,4: 1 - - unscored",
                                   "GOT-10k a val/a@0 0,2,3,4: 0 - 2 -"));
}

TEST_F(Layouts, VotHasMasksAndSeveralTargets) {
  write("s/sequence", "channels.color=color/%08d.jpg\n");
  write("s/groundtruth_cat.txt", "m5,6,2,2,0,4\nm0,0,0,0,0\n");
  write("s/groundtruth_dog.txt", "nan,nan,nan,nan\n1,2,3,4\n");
  write("s/groundtruth__ignore.txt", "1,2,3,4\n", 2);
  images("s/color", 2);
  EXPECT_THAT(found(), ElementsAre("VOT s.cat s/color@0 5,6,2,2: 5 -", "VOT s.dog s/color@0 1,2,3,4: - 1"));
}

TEST_F(Layouts, Uav123sPartsFindTheirFrames) {
  for (const char* part : {"car_1", "car_2", "kite_1", "kite_2", "odd_2"}) {
    write(fmt::format("anno/UAV123/{}.txt", part), "1,1,3,4\n", 3);
  }
  write("anno/UAV123/att/car_1.txt", "0,1,0\n");
  write("anno/UAV20L/car.txt", "1,1,3,4\n", 5);
  images("data_seq/UAV123/car", 5);
  images("data_seq/UAV123/kite", 6);
  images("data_seq/UAV123/odd", 9);
  EXPECT_THAT(found(), ElementsAre(HasSubstr("car data_seq/UAV123/car@0"), HasSubstr("car_1 data_seq/UAV123/car@0"),
                                   HasSubstr("car_2 data_seq/UAV123/car@2"), HasSubstr("kite_1 data_seq/UAV123/kite@0"),
                                   HasSubstr("kite_2 data_seq/UAV123/kite@3"), HasSubstr("it is a part of odd")));
  EXPECT_EQ(found("anno/UAV20L").size(), 1);
  write("slow/anno/UAV123_10fps/bird1_2.txt", "1,1,3,4\n", 2);
  images("slow/data_seq/UAV123_10fps/bird1", 270);
  EXPECT_THAT(found("slow"), ElementsAre(HasSubstr("bird1@258")));
}

TEST_F(Layouts, NfsHasTheLinesOf240FramesASecondAtBothRates) {
  for (const int rate : {30, 240}) {
    write(fmt::format("ball/{}/ball.txt", rate), "0 {0} 2 30 6 {0} 0 0 1 \"ball\"\n", 17);
    images(fmt::format("ball/{}/ball", rate), rate == 30 ? 2 : 17);
  }
  EXPECT_THAT(found(), ElementsAre("NfS 240-ball ball/240/ball@0 0,2,30,4: 0 1 2 3",
                                   "NfS 30-ball ball/30/ball@0 0,2,30,4: 0 8"));
}

TEST_F(Layouts, TheOthersWithALineForEachFrame) {
  for (const auto& [truth, frames] : {std::pair{"net/TRAIN_0/anno/-a.txt", "net/TRAIN_0/frames/-a"},
                                      {"tnl/b/groundtruth.txt", "tnl/b/imgs"},
                                      {"drone/annotations/c.txt", "drone/sequences/c"},
                                      {"dt/toolkit/anno/d_gt.txt", "dt/UAV-benchmark-S/d"},
                                      {"avist/anno/e.txt", "avist/sequences/e"}}) {
    write(truth, "{},2,3,4\n", 2);
    images(frames, 2);
  }
  write("tnl/b/language.txt", "the tile");
  write("avist/out_of_view/e_out_of_view.txt", "0,1");
  write("temple/f/f_gt.txt", "1{},2,3,4\n", 2);
  write("temple/f/f_frames.txt", "7,8\n");
  images("temple/f/img", 5, 5);
  EXPECT_THAT(found(),
              ElementsAre("TrackingNet -a net/TRAIN_0/frames/-a@0 0,2,3,4: 0 1", "TNL2K b tnl/b/imgs@0 0,2,3,4: 0 1",
                          "VisDrone c drone/sequences/c@0 0,2,3,4: 0 1", "UAVDT d dt/UAV-benchmark-S/d@0 0,2,3,4: 0 1",
                          "AVisT e avist/sequences/e@0 0,2,3,4: 0 -", "TColor-128 f temple/f/img@2 9,1,3,4: 9 10"));
}

TEST_F(Layouts, MotGivesAClipForEachTarget) {
  write("street/gt/gt.txt", "1,1,1,1,3,4,1,1,1\n2,1,2,1,3,4,1,1,1\n2,5,9,1,3,4,1,1,1\n4,5,8,1,3,4,1,1,1\n");
  images("street/img1", 4);
  EXPECT_THAT(found(),
              ElementsAre("MOT street.1 street/img1@0 0,0,3,4: 0 1", "MOT street.5 street/img1@1 8,0,3,4: 8 - 7"));
}

TEST_F(Layouts, DavisGivesAClipForEachLabel) {
  images("JPEGImages/480p/pair", 2, 0);
  mask("Annotations/480p/pair/00000.png", {0, 1, 0, 2, 1, 0, 255, 2});
  mask("Annotations/480p/pair/00001.png", {0, 0, 2, 0, 0, 0, 0, 0});
  EXPECT_THAT(found("Annotations/480p/pair"), ElementsAre("DAVIS pair.1 JPEGImages/480p/pair@0 0,0,2,2: 0 -",
                                                          "DAVIS pair.2 JPEGImages/480p/pair@0 3,0,1,2: 3 2"));
  images("tube/JPEGImages/v", 3, 5);
  mask("tube/Annotations/v/00006.png", {0, 1, 0, 0, 0, 0, 0, 0});
  EXPECT_THAT(found("tube"), ElementsAre("YouTube-VOS v tube/JPEGImages/v@0 1,0,1,1: - 1 - unscored"));
  mask("tube/Annotations/v/00007.png", {0, 1, 0, 0, 0, 0, 0, 0});
  EXPECT_THAT(found("tube"), ElementsAre(HasSubstr("has 3 frames, but")));
}

/// The tracker stays at 0,0,10,10 in a picture of 20x10.
NamedFigures figures_by(const ScoringRule& rule, const std::vector<GroundTruth>& truths) {
  std::vector<ClipResult> results(truths.size());
  std::vector<const ClipResult*> pointers;
  for (ClipResult& result : results) {
    result.clip.truth = truths[pointers.size()];
    Replay& replay = result.outcomes.emplace_back().replay;
    replay.trajectory.assign(result.clip.truth.size(), Observation{0, Box{0, 0, 10, 10}});
    replay.width = 20;
    replay.height = 10;
    pointers.push_back(&result);
  }
  return rule.figures(pointers, 0);
}

TEST(OwnScores, FollowEachBenchmarksRule) {
  const auto is = [](const char* name, double value) { return testing::Pair(name, testing::DoubleNear(value, 1e-9)); };
  const Region exact{0, 0, 10, 10}, outside{-1, 0, 10, 10}, too_tall{0, 0, 10, 30}, wide{0, 0, 16, 10},
      far{10, 0, 9, 9};
  const GroundTruth mixed{exact, exact, std::nullopt, outside};
  EXPECT_THAT(figures_by(lasot_rule, {mixed}), ElementsAre(is("auc", 10.0 / 21), is("p20", 0.75)));
  EXPECT_THAT(figures_by(otb_rule, {mixed}), ElementsAre(is("auc", 10.0 / 21), is("p20", 1)));
  EXPECT_THAT(figures_by(otb_rule, {{exact, wide}}), testing::IsEmpty());
  EXPECT_THAT(figures_by(got10k_rule, {{exact, too_tall, std::nullopt, wide}, {exact, far}}),
              ElementsAre(is("ao", 1.625 / 3), is("sr50", 2.0 / 3), is("sr75", 1.0 / 3)));
}

}  // namespace
}  // namespace saccade::eval
