#include "screen.hpp"

#include <fmt/format.h>

#include <saccade/errors.hpp>
#include <utility>

#include "io/text.hpp"

namespace saccade::test {

Screen::Screen() {
  if (const char* given = std::getenv("SACCADE_TEST_DISPLAY")) {
    display_ = given;
  } else {
    server_.emplace(words(fmt::format("Xvfb -displayfd 1 -screen 0 {}x{}x24 -nolisten tcp -noreset", width, height)));
    if (!eventually([&] { return server_->out().ends_with('\n') || !server_->running(); }) || !server_->running()) {
      throw Error("Xvfb does not start: " + server_->err());
    }
    display_ = fmt::format(":{}", trimmed(server_->out()));
  }
  setenv("DISPLAY", display_.c_str(), 1);
  unsetenv("WAYLAND_DISPLAY");
}

std::string Screen::xdotool(const Words& arguments) const {
  const Outcome outcome = run(Words{"xdotool"} + arguments, {"DISPLAY=" + display_});
  if (outcome.status != 0) throw Error("xdotool fails: " + outcome.err);
  return outcome.out;
}

void Screen::focus_window() const {
  const auto is_drawn = [&] { return rgb_pixels().find_first_not_of('\0') != std::string::npos; };
  if (!eventually(is_drawn)) throw Error("no window appears");
  xdotool(words("search --sync --onlyvisible --name Saccade windowfocus --sync"));
}

void Screen::drag(gui::Point from, gui::Point to) const {
  xdotool(words(fmt::format("mousemove {:.0f} {:.0f} mousedown 1 mousemove {:.0f} {:.0f} mouseup 1", from.x, from.y,
                            to.x, to.y)));
}

Box Screen::magenta() const {
  const std::string pixels = rgb_pixels();
  const auto is_bright = [&](int at) { return static_cast<unsigned char>(pixels.at(at)) > 128; };
  gui::Rect bounds{{width, height}, {}};
  for (int i = 0; i < width * height; ++i) {
    if (!is_bright(3 * i) || pixels[3 * i + 1] != 0 || !is_bright(3 * i + 2)) continue;
    const auto [row, column] = std::div(i, width);
    const gui::Point pixel(static_cast<float>(column), static_cast<float>(row));
    bounds = {{std::min(bounds.min.x, pixel.x), std::min(bounds.min.y, pixel.y)},
              {std::max(bounds.max.x, pixel.x + 1), std::max(bounds.max.y, pixel.y + 1)}};
  }
  return bounds.box();
}

gui::Rect Screen::find_magenta() const {
  Box found, before;
  const bool settled = eventually([&] {
    before = std::exchange(found, magenta());
    return found.width > 0 && found == before;
  });
  if (!settled) throw Error("the screen shows nothing magenta");
  return gui::Rect::of(found);
}

bool Screen::shows_top_bar() const {
  const std::string bar = rgb_pixels().substr(0, std::size_t{3} * width * 40);
  return std::ranges::count_if(bar, [](unsigned char value) { return value > 180; }) > 300;
}

std::string Screen::rgb_pixels() const {
  return ffmpeg(
      folder_,
      fmt::format(
          "-framerate 100 -f x11grab -draw_mouse 0 -video_size {}x{} -i {} -frames:v 1 -f rawvideo -pix_fmt rgb24 -",
          width, height, display_));
}

}  // namespace saccade::test
