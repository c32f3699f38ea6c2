#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/process.hpp"

namespace saccade::test {
namespace {

using testing::HasSubstr;

Outcome bench(std::string_view arguments) {
  return run(Words{SACCADE_PROGRAM, "bench"} + words(arguments), {"CUDA_VISIBLE_DEVICES=-1"});
}

TEST(BenchCommand, JsonHasEachFigureWithItsPeer) {
  const Outcome outcome = bench("cpu/ssd --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto rows = nlohmann::json::parse(outcome.out).at("rows");
  ASSERT_EQ(rows.size(), 1);
  const auto& row = rows.front();
  const auto& peer = row.at("peers").at(0);
  EXPECT_EQ(row.at("name"), "cpu/ssd/16");
  EXPECT_EQ(peer.at("name"), "cv::matchTemplate");
  EXPECT_GE(row.at("p99"), row.at("median"));
  EXPECT_DOUBLE_EQ(peer.at("ratio").get<double>(), peer.at("median").get<double>() / row.at("median").get<double>());
}

TEST(BenchCommand, WithoutAGpuItsRowsAreSkippedWithTheReason) {
  const Outcome outcome = bench("cuda --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto report = nlohmann::json::parse(outcome.out);
  EXPECT_TRUE(report.at("gpu").is_null());
  ASSERT_FALSE(report.at("rows").empty());
  for (const auto& row : report.at("rows")) {
    EXPECT_EQ(row.at("status"), "skipped");
    EXPECT_NE(row.at("note"), "");
    EXPECT_FALSE(row.contains("median"));
  }
}

TEST(BenchCommand, LiveRowsFollowFramesToBothReceivers) {
  const Outcome outcome = bench("cpu/live --seconds 2 --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto rows = nlohmann::json::parse(outcome.out).at("rows");
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0].at("name"), "cpu/live/osc");
  EXPECT_EQ(rows[1].at("name"), "cpu/live/camera");
  EXPECT_THAT(rows[1].at("note").get<std::string>(), HasSubstr(" of 60 frames"));
  EXPECT_EQ(rows[2].at("unit"), "MB");
}

TEST(BenchCommand, ListsTheSelectedRows) {
  const Outcome outcome = bench("--list record cpu/ssd");
  EXPECT_THAT(outcome.out, testing::MatchesRegex("cpu/ssd/16 [^\n]+\nrecord [^\n]+\n"));
}

TEST(BenchCommand, BadUsageIsRefusedBeforeAnyWork) {
  for (const auto& [arguments, cause] : {std::pair{"cpu sdd", "'sdd'"},
                                         {"live --seconds 1", "--seconds"},
                                         {"--clip demo", "--box"},
                                         {"--clip missing.mp4 --box 1,1,9,9", "missing.mp4"},
                                         {"--clip demo --box 5000,1,9,9", "outside"},
                                         {"--clip demo --box 1,1,9,9@3", "first frame"}}) {
    const Outcome outcome = bench(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace saccade::test
