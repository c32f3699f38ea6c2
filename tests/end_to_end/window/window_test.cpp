#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "formats/project/project.hpp"
#include "screen.hpp"

namespace saccade::test {

using gui::operator+;

namespace {

namespace fs = std::filesystem;
using namespace gui;
using testing::HasSubstr;

/// The real program, under a real mouse and keyboard. Its clip is the SlidingClip with a magenta mark on the first
/// frame, by which a test finds the picture on the screen as a person would.
class WindowTest : public testing::Test {
 protected:
  static constexpr Box mark{140, 100, 40, 30};

  WindowTest() {
    write_sliding_clip(
        folder, "clip.mkv",
        fmt::format("-vf format=rgb24,geq=r='if({0},255,r(X,Y))':g='if({0},0,g(X,Y))':b='if({0},255,b(X,Y))':"
                    "enable='eq(n,0)':interpolation=nearest -c:v png -compression_level 1 -pix_fmt rgb24",
                    "between(X,140,179)*between(Y,100,129)"));
  }

  void start(const std::string& arguments, const Words& environment = {}) {
    // On a GPU the mark would be hidden by the outline under the pointer, or by the warning that there is no model.
    program.emplace(Words{SACCADE_PROGRAM, "--fovea=off"} + words(arguments),
                    environment + Words{"XDG_STATE_HOME=" + folder / "state"}, folder.path());
    screen.focus_window();
  }

  void find_picture() { shown_mark = screen.find_magenta(); }

  [[nodiscard]] Point on_screen(Point source) const {
    return shown_mark.centre() + (source - Rect::of(mark).centre()) * shown_mark.size() / Rect::of(mark).size();
  }

  void draw(const Box& box) const { screen.drag(on_screen(Rect::of(box).max), on_screen(Rect::of(box).min)); }

  /// From the first frame. A drag edits the frame that is shown, so this waits until the mark has gone.
  void go_to_frame_ten() const {
    screen.keys("shift+Right");
    EXPECT_TRUE(eventually([&] { return screen.magenta().width <= 0; }));
  }

  /// Presses Ctrl+S until the saved project is as wanted.
  project::Document saved_once(const std::function<bool(const project::Document&)>& wanted) {
    project::Document document;
    EXPECT_TRUE(eventually([&] {
      fs::remove(folder / "run.saccade");
      screen.keys("ctrl+s");
      if (!eventually([&] { return fs::exists(folder / "run.saccade"); }))
        throw std::runtime_error("Ctrl+S saves nothing");
      document = project::load(folder / "run.saccade").document;
      return wanted(document);
    }));
    return document;
  }

  bool says(const std::string& text) {
    return eventually([&] { return program->err().find(text) != std::string::npos; });
  }

  void quit() {
    screen.keys("ctrl+q");
    const Outcome outcome = program->wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }

  Outcome track(const std::string& arguments) {
    return run(Words{SACCADE_PROGRAM, "track"} + words(arguments), {}, folder.path());
  }

  int frames_in(const std::string& video) {
    return std::stoi(ffprobe(folder, "-count_frames -show_entries stream=nb_read_frames -of csv=p=0 " + video));
  }

  ScratchFolder folder;
  Screen screen;
  std::optional<Process> program;
  Rect shown_mark;
};

bool is_tracked_to_the_end(const project::Document& document) { return document.row(0, SlidingClip::frames - 1); }

TEST_F(WindowTest, DragSpaceAndQuitWriteTheTracksTheVideoAndTheProject) {
  start("clip.mkv --out tracks.csv --record video.mp4 --save run.saccade");
  find_picture();
  draw(SlidingClip::box(0));
  screen.keys("space");
  const project::Document document = saved_once(is_tracked_to_the_end);
  quit();
  document.targets.at(0).rows.for_each(0, project::last_frame, [](int frame, const Observation& row) {
    EXPECT_LT(length(Rect::of(row.box()).centre() - Rect::of(SlidingClip::box(frame)).centre()), 4)
        << "frame " << frame;
  });
  EXPECT_EQ(frames_in("video.mp4"), SlidingClip::frames);
  EXPECT_THAT(read_bytes(folder / "tracks.csv"), HasSubstr("\n119,"));
  EXPECT_EQ(track("run.saccade").out, read_bytes(folder / "tracks.csv"));
}

TEST_F(WindowTest, AQuadAndAMarkerAreClickedAndCorrectedAndFlagsGiveTheSameRows) {
  start("clip.mkv --out tracks.csv --save run.saccade");
  find_picture();
  const auto click = [&](Point source) { screen.drag(on_screen(source), on_screen(source)); };
  screen.keys("p");
  click(Rect::of(SlidingClip::box(0)).centre());
  screen.keys("q");
  for (const Point corner : Rect::of(SlidingClip::box(0)).corners()) click(corner);
  screen.keys("t F2");
  screen.enter("a");
  saved_once(is_tracked_to_the_end);
  go_to_frame_ten();
  const Point corner = Rect::of(SlidingClip::box(10)).max;
  screen.drag(on_screen(corner), on_screen(corner + Point(3, 0)));
  const project::Document document = saved_once([](const project::Document& saved) {
    return saved.targets.at(1).keyframes.contains(10) && saved.row(1, SlidingClip::frames - 1);
  });
  quit();
  const Quad corrected = document.row(1, 10)->geometry.quad();
  EXPECT_NEAR(corrected.corners[2].x - corrected.corners[1].x, 3, 1);
  const auto numbers = [&](TargetId id, int frame) {
    return fmt::format("{}", fmt::join(document.row(id, frame)->geometry.numbers(), ","));
  };
  const std::string flags =
      fmt::format("--marker {} --quad a={} --quad a={}@10", numbers(0, 0), numbers(1, 0), numbers(1, 10));
  EXPECT_EQ(track("clip.mkv " + flags).out, read_bytes(folder / "tracks.csv"));
}

TEST_F(WindowTest, TheOutputWindowShowsTheStyleAloneFollowsANumberKeyAndClosesByItself) {
  start("clip.mkv --present 1 --box 20,96,48,48 --box 140,100,40,30 --style follow --aspect 4:3 --zoom 2");
  constexpr float blurred = 30;  // Of its enlarged edges, in 4:2:0.
  const auto shows_mark_at = [&](const Box& box) {
    return eventually([&] {
      find_picture();
      return length(shown_mark.min - Rect::of(box).min) < blurred &&
             length(shown_mark.max - Rect::of(box).max) < blurred;
    });
  };
  // The crop is enlarged six times, between bars of 160 pixels. At first only half of the mark is in it.
  const Box followed{640 - 120, 360 - 90, 240, 180};
  screen.xdotool({"search", "--sync", "--onlyvisible", "--name", "^Saccade output$", "windowfocus", "--sync"});
  EXPECT_TRUE(shows_mark_at({1000, 240, 120, 180}));
  screen.keys("1");
  EXPECT_TRUE(shows_mark_at(followed));

  screen.keys("ctrl+w");
  ASSERT_TRUE(
      eventually([&] { return std::ranges::count(screen.xdotool({"search", "--name", "Saccade"}), '\n') == 1; }));
  screen.focus_window();
  screen.keys("ctrl+p 1");
  EXPECT_TRUE(shows_mark_at(followed));
  program->signal(SIGTERM);
  EXPECT_EQ(program->wait().status, 0);
}

TEST_F(WindowTest, DoesAWholeJob) {
  start("");
  screen.keys("ctrl+o");
  screen.enter("clip.mkv");
  find_picture();
  draw(SlidingClip::box(0));
  screen.keys("t F2");
  screen.enter("the square");
  screen.keys("ctrl+s");
  screen.enter("run");
  ASSERT_TRUE(eventually([&] { return fs::exists(folder / "run.saccade"); }));
  const project::Document tracked = saved_once(is_tracked_to_the_end);
  EXPECT_EQ(tracked.targets.at(0).name, "the square");

  go_to_frame_ten();
  const Point centre = Rect::of(tracked.row(0, 10)->box()).centre();
  screen.drag(on_screen(centre), on_screen(centre + Point(0, 12)));
  const project::Document corrected = saved_once([](const project::Document& document) {
    return document.targets.at(0).keyframes.contains(10) && is_tracked_to_the_end(document);
  });
  EXPECT_NEAR(corrected.row(0, 60)->box().y, tracked.row(0, 60)->box().y + 12, 4);
  screen.keys("ctrl+z");
  EXPECT_EQ(*saved_once([](const auto& document) { return document.targets.at(0).keyframes.size() == 1; }).row(0, 60),
            *tracked.row(0, 60));
  quit();

  start("run.saccade");
  screen.keys("ctrl+shift+e Return");
  screen.enter("tracks");
  screen.keys("ctrl+e Return");
  screen.enter("video");
  EXPECT_TRUE(says("Recorded 120 frames"));
  quit();
  EXPECT_EQ(frames_in("video.mp4"), SlidingClip::frames);
  EXPECT_EQ(track("run.saccade").out, read_bytes(folder / "tracks.csv"));
}

TEST_F(WindowTest, ABoxLandsWithinAPixelAtAnyScaleAndZoom) {
  for (const auto& [scale, wheel_clicks] : {std::pair{"1", 5}, {"1.5", 0}, {"2", 3}}) {
    fs::remove(folder / "run.saccade");  // The warning about replacing it would cover the mark.
    start(fmt::format("clip.mkv --save run.saccade --scale {}", scale));
    find_picture();
    const float unzoomed = shown_mark.width();
    for (int i = 0; i < wheel_clicks; ++i) {
      screen.xdotool(
          words(fmt::format("mousemove {:.0f} {:.0f} click 4", shown_mark.centre().x - 9, shown_mark.centre().y)));
    }
    ASSERT_TRUE(eventually([&, clicks = wheel_clicks] {
      find_picture();
      return shown_mark.width() > 0.9 * unzoomed * std::pow(1.25, clicks);
    }));
    draw(mark);
    quit();
    const Rect drawn = Rect::of(project::load(folder / "run.saccade").document.row(0, 0)->box());
    for (const Point error : {drawn.min - Rect::of(mark).min, drawn.max - Rect::of(mark).max}) {
      EXPECT_LE(std::max(std::abs(error.x), std::abs(error.y)), 1) << "scale " << scale;
    }
  }
}

TEST_F(WindowTest, WorksAndKeepsRecordingWhileACameraIsUnplugged) {
  write_sliding_clip(folder, "YUYV-320", "-frames:v 1 -pix_fmt yuyv422 -c:v rawvideo -f rawvideo");
  const char* sanitizer = std::getenv("ASAN_OPTIONS");
  start("camera:0 --camera-size 320x240 --box 20,96,48,48 --save run.saccade",
        {"LD_PRELOAD=" SACCADE_FAKE_CAMERA, "FAKE_CAMERA=" + folder.path().string(),
         fmt::format("ASAN_OPTIONS=verify_asan_link_order=0:{}", sanitizer ? sanitizer : "")});
  screen.keys("ctrl+r");
  ASSERT_TRUE(eventually([&] { return fs::exists(folder / "live-tracked.mp4"); }));
  write_bytes(folder / "unplugged", "");
  ASSERT_TRUE(says("reconnecting"));
  screen.keys("F2");
  screen.enter("kept");
  const auto is_renamed = [](const project::Document& document) { return document.targets.at(0).name == "kept"; };
  const int last = saved_once(is_renamed).targets.at(0).rows.last_until().value();
  fs::remove(folder / "unplugged");
  saved_once([&](const project::Document& document) { return document.row(0, last + 10); });
  screen.keys("ctrl+r");
  EXPECT_TRUE(says("Recorded"));
  quit();
  EXPECT_GE(frames_in("live-tracked.mp4"), 10);
}

TEST_F(WindowTest, KeysThatHaveWaitedKeepTheModifiersOfTheirTime) {
  start("clip.mkv --box 20,96,48,48 --save run.saccade");
  find_picture();
  program->signal(SIGSTOP);
  screen.keys("F2 n o ctrl+a o k ctrl+End Return");
  screen.xdotool({"keydown", "ctrl"});
  program->signal(SIGCONT);
  saved_once([](const project::Document& document) { return document.targets.at(0).name == "ok"; });
  screen.xdotool({"keyup", "ctrl"});
  quit();
}

TEST_F(WindowTest, NoCharacterOrLackOfFontsBlanksTheInterface) {
  fs::rename(folder / "clip.mkv", folder / "€视.mkv");
  write_bytes(folder / "no-fonts.conf", "<fontconfig/>");
  for (const Words& environment : {Words{}, Words{"FONTCONFIG_FILE=" + folder / "no-fonts.conf"}}) {
    start("€视.mkv", environment);
    find_picture();
    EXPECT_TRUE(screen.shows_top_bar());
    quit();
  }
}

TEST_F(WindowTest, LeavesAnAutosaveWhenKilled) {
  start("clip.mkv");
  find_picture();
  draw(SlidingClip::box(0));
  const auto autosave = [&] {
    std::error_code missing;
    for (const auto& entry : fs::recursive_directory_iterator(folder / "state", missing)) {
      if (project::is_project(entry)) return entry.path();
    }
    return fs::path();
  };
  ASSERT_TRUE(eventually([&] { return !autosave().empty(); }));
  program->signal(SIGKILL);
  EXPECT_TRUE(project::load(autosave()).document.row(0, 0));
}

TEST_F(WindowTest, BadInputEndsWithOneLineAndTouchesNothing) {
  write_bytes(folder / "new.saccade", R"({"format": "saccade project", "version": 7})");
  write_bytes(folder / "old.csv", "kept");
  for (const auto& [arguments, message] : {std::pair{"missing.mp4", "missing.mp4"},
                                           {"clip.mkv --box 400,0,20,20", "320x240"},
                                           {"clip.mkv --box 20,96,48,48@500", "120 frames"},
                                           {"clip.mkv --present 9", "no screen 9"},
                                           {"clip.mkv --present 0", "neither"},
                                           {"clip.mkv --record clip.mkv", "it is the source"},
                                           {"new.saccade --save new.saccade", "has version 7"}}) {
    const Outcome outcome = run(Words{SACCADE_PROGRAM, "--out", "old.csv"} + words(arguments), {}, folder.path());
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }
  const Outcome blind = run(Words{SACCADE_PROGRAM} + words("clip.mkv --out old.csv"), {"DISPLAY"}, folder.path());
  EXPECT_EQ(blind.status, 1);
  EXPECT_THAT(blind.err, HasSubstr("'saccade track' needs none"));
  EXPECT_EQ(read_bytes(folder / "old.csv"), "kept");
  EXPECT_THAT(read_bytes(folder / "new.saccade"), HasSubstr("\"version\": 7"));
}

}  // namespace
}  // namespace saccade::test
