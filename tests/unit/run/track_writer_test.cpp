#include "formats/track_formats.hpp"

#include <gmock/gmock.h>

#include <saccade/errors.hpp>

#include "support/scratch_folder.hpp"

namespace saccade::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using enum TrackState;

class TrackFiles : public testing::Test {
 protected:
  /// Target 0 is lost on frame 6 and absent on 7; target 1 exists only on frame 6.
  std::string written(const std::string& name, TrackFileOptions options = {}, bool video_goes_on = false) {
    options.path = folder / name;
    options.several_targets = true;
    const auto writer = open_track_writer(options);
    writer->write(5, 0.5, std::array{row(0, 10.5F, tracking)});
    writer->write(6, 0.6, std::array{row(0, 11, lost), row(1, 100, uncertain)});
    writer->write(7, 0.7, {});
    writer->write(8, 0.8, std::array{row(0, 13, tracking)});
    writer->write(9, 1.0, std::array{row(0, 17, tracking)});
    writer->finish(video_goes_on);
    return read_bytes(options.path);
  }

  std::string with_name(const std::string& file, const std::string& name) {
    const auto writer = open_track_writer({.path = folder / file});
    writer->write(0, 0, std::array{Observation{.name = name}});
    writer->finish();
    return read_bytes(folder / file);
  }

  static Observation row(TargetId id, float x, TrackState state) {
    return {
        .id = id, .geometry = Box{x, 20, 30, 40}, .confidence = 0.75F, .state = state, .name = id == 0 ? "ball" : ""};
  }

  ScratchFolder folder;
};

TEST_F(TrackFiles, Csv) {
  EXPECT_EQ(written("a.csv"),
            "frame,time_s,id,x,y,w,h,confidence,state,name\n"
            "5,0.500000,0,10.50,20.00,30.00,40.00,0.750,tracking,ball\n"
            "6,0.600000,0,11.00,20.00,30.00,40.00,0.750,lost,ball\n"
            "6,0.600000,1,100.00,20.00,30.00,40.00,0.750,uncertain,\n"
            "8,0.800000,0,13.00,20.00,30.00,40.00,0.750,tracking,ball\n"
            "9,1.000000,0,17.00,20.00,30.00,40.00,0.750,tracking,ball\n");
}

TEST_F(TrackFiles, CsvInRealUnits) {
  const std::string text = written("a.csv", {.path = {}, .calibration = Calibration{0.5, "cm"}, .pixel_aspect = 2});
  EXPECT_THAT(text, HasSubstr(",name,centre_x_cm,centre_y_cm,w_cm,h_cm,speed_cm_per_s\n"));
  EXPECT_THAT(text, HasSubstr("ball,28,20,30,20,\n")) << "no speed after a gap";
  EXPECT_THAT(text, EndsWith("ball,32,20,30,20,20\n"));
}

TEST_F(TrackFiles, MotCountsFromOneAndLeavesOutLostFrames) {
  EXPECT_EQ(written("a.TXT"),
            "6,1,11.50,21.00,30.00,40.00,0.750,-1,-1,-1\n"
            "7,2,101.00,21.00,30.00,40.00,0.750,-1,-1,-1\n"
            "9,1,14.00,21.00,30.00,40.00,0.750,-1,-1,-1\n"
            "10,1,18.00,21.00,30.00,40.00,0.750,-1,-1,-1\n");
}

TEST_F(TrackFiles, OtbHasALineAFrameAndAFileATarget) {
  written("a.txt", {.path = {}, .format = TrackFormat::otb});
  EXPECT_EQ(read_bytes(folder / "a.0.txt"),
            "11.50,21.00,30.00,40.00\n12.00,21.00,30.00,40.00\nNaN,NaN,NaN,NaN\n"
            "14.00,21.00,30.00,40.00\n18.00,21.00,30.00,40.00\n");
  EXPECT_EQ(read_bytes(folder / "a.1.txt"), "101.00,21.00,30.00,40.00\n");
  EXPECT_THROW(
      std::ignore = track_files({.path = "-", .format = TrackFormat::otb, .several_targets = true}, std::array{0, 1}),
      InputError);
}

TEST_F(TrackFiles, Mlt) {
  written("a.mlt");
  EXPECT_EQ(read_bytes(folder / "a.0.mlt"),
            "5=10.50 20.00 30.00 40.00 1;8=13.00 20.00 30.00 40.00 1;9=17.00 20.00 30.00 40.00 1");
}

TEST_F(TrackFiles, CvatEndsEachVisibleRunInsideTheVideo) {
  EXPECT_THAT(written("a.xml"), EndsWith(R"(  <track id="0" label="ball">
    <box frame="5" xtl="10.50" ytl="20.00" xbr="40.50" ybr="60.00" outside="0" occluded="0" keyframe="1"/>
    <box frame="6" xtl="10.50" ytl="20.00" xbr="40.50" ybr="60.00" outside="1" occluded="0" keyframe="1"/>
    <box frame="8" xtl="13.00" ytl="20.00" xbr="43.00" ybr="60.00" outside="0" occluded="0" keyframe="1"/>
    <box frame="9" xtl="17.00" ytl="20.00" xbr="47.00" ybr="60.00" outside="0" occluded="0" keyframe="1"/>
  </track>
  <track id="1" label="target 1">
    <box frame="6" xtl="100.00" ytl="20.00" xbr="130.00" ybr="60.00" outside="0" occluded="1" keyframe="1"/>
    <box frame="7" xtl="100.00" ytl="20.00" xbr="130.00" ybr="60.00" outside="1" occluded="0" keyframe="1"/>
  </track>
</annotations>
)"));
  EXPECT_THAT(written("a.xml", {}, true), testing::ContainsRegex(R"(frame="10"[^>]*outside="1")"));
}

TEST_F(TrackFiles, HoldTheirRowsBeforeTheyAreFinished) {
  for (const char* name : {"a.csv", "a.txt", "a.otb", "a.mlt", "a.xml"}) {
    const auto writer = open_track_writer({.path = folder / name});
    writer->write(0, 0, std::array{row(0, 1, tracking)});
    EXPECT_THAT(read_bytes(folder / name), testing::ContainsRegex("[46]0\\.00")) << name;
  }
  EXPECT_THAT(read_bytes(folder / "a.xml"), EndsWith("</annotations>\n"));
}

TEST_F(TrackFiles, KeepANameAsText) {
  EXPECT_THAT(with_name("a.csv", "say \"hi\", 视频"), EndsWith(",\"say \"\"hi\"\", 视频\"\n"));
  EXPECT_THAT(with_name("a.csv", "a;=1\nb"), EndsWith(",\"a;=1\nb\"\n"));
  for (const std::string formula : {"=1+1", "+1", "-1", "@A1", " =1", "'quoted"}) {
    EXPECT_THAT(with_name("a.csv", formula), EndsWith(",'" + formula + "\n"));
  }
  for (const std::string value : {"007", "1-2", "3/4", "1.50", "1E5", "50%", "(5)", "€5", "12:30", "5 pm", "SEPT2",
                                  "3 March", "2020-01-02T03:04", "True"}) {
    EXPECT_THAT(with_name("a.csv", value), EndsWith(",'" + value + "\n"));
  }
  for (const std::string text : {"car 7", "P1", "e5", "May", "2nd", "球1", "marker 3"}) {
    EXPECT_THAT(with_name("a.csv", text), EndsWith("," + text + "\n"));
  }
  EXPECT_THAT(with_name("a.xml", "<a b=\"c\">&'é\n\x01\xC0\xAF\xED\xA0\x80\xE8"),
              HasSubstr("label=\"&lt;a b=&quot;c&quot;&gt;&amp;'é&#10;\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\""));
}

TEST_F(TrackFiles, ReportAFailedWrite) {
  for (const TrackFormat format :
       {TrackFormat::csv, TrackFormat::mot, TrackFormat::otb, TrackFormat::cvat, TrackFormat::mlt}) {
    const auto write = [&] {
      const auto writer = open_track_writer({.path = "/dev/full", .format = format});
      writer->write(0, 0, std::array{row(0, 1, tracking)});
      writer->finish();
    };
    EXPECT_THAT(write, testing::ThrowsMessage<Error>(HasSubstr("No space left")));
  }
}

}  // namespace
}  // namespace saccade::test
