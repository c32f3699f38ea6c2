#include "fixture.hpp"

#include <algorithm>
#include <cmath>

#include "io/text.hpp"

namespace saccade::test {

std::vector<CsvRow> rows_of(const std::string& csv) {
  const std::vector<std::string_view> lines = split(csv, "\n");
  if (lines.size() > 1) {
    EXPECT_TRUE(lines[0].starts_with("frame,time_s,id,x,y,w,h,confidence,state")) << lines[0];
  }
  std::vector<CsvRow> rows;
  for (std::size_t i = 1; i + 1 < lines.size(); ++i) {
    const std::vector<std::string_view> cells = split(lines[i], ",");
    const auto value = [&](int column) {
      const float read = number<float>(cells.at(column)).value();
      EXPECT_TRUE(std::isfinite(read)) << lines[i];
      return read;
    };
    rows.push_back({number<int>(cells[0]).value(),
                    number<double>(cells.at(1)).value(),
                    static_cast<int>(value(2)),
                    {value(3), value(4), value(5), value(6)},
                    value(7),
                    std::string(cells.at(8))});
  }
  return rows;
}

void expect_on_track(std::span<const CsvRow> rows) {
  EXPECT_FALSE(rows.empty());
  for (const CsvRow& row : rows) {
    const Box truth = SlidingClip::box(row.frame);
    ASSERT_EQ(row.state, "tracking") << "frame " << row.frame;
    for (const auto side : {&Box::x, &Box::y, &Box::width, &Box::height}) {
      ASSERT_NEAR(row.box.*side, truth.*side, 2) << "frame " << row.frame;
    }
  }
}

void expect_refusal(const Outcome& outcome, const Words& parts) {
  EXPECT_EQ(outcome.status, 2) << outcome.err;
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  for (const std::string& part : parts) EXPECT_THAT(outcome.err, testing::HasSubstr(part));
}

std::vector<double> TrackTest::frame_times(const std::string& name) const {
  const Words times = words(ffprobe(folder, "-v quiet -select_streams v -show_entries frame=pts_time " + name));
  std::vector<double> seconds(times.size());
  std::ranges::transform(times, seconds.begin(), [](const std::string& time) { return number<double>(time).value(); });
  return seconds;
}

bool more_rows_come(const Process& process, std::size_t count) {
  const std::size_t wanted = rows_of(process.out()).size() + count;
  return eventually([&] { return rows_of(process.out()).size() >= wanted; });
}

bool comes_to_say(const Process& process, const std::string& text) {
  return eventually([&] { return process.err().find(text) != std::string::npos; });
}

}  // namespace saccade::test
