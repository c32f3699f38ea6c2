// Follows a patterned square through frames that it draws itself. It needs nothing but saccade::saccade.
#include <cmath>
#include <cstdio>
#include <saccade/tracker.hpp>
#include <vector>

namespace {

constexpr int width = 320, height = 240, side = 48, top = 96;

saccade::Image draw(std::vector<std::uint8_t>& pixels, int left) {
  pixels.assign(std::size_t{width} * height, 90);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) pixels[(top + y) * width + left + x] = (x / 8 * 67 + y / 8 * (x / 8 + 3) * 41) % 256;
  }
  return {.width = width, .height = height, .format = saccade::PixelFormat::grey, .planes = {{{pixels.data(), width}}}};
}

}  // namespace

int main() try {
  std::vector<std::uint8_t> pixels;
  saccade::Tracker tracker;
  tracker.add(draw(pixels, 20), {20, top, side, side});
  for (int left = 22; left <= 220; left += 2) {
    const saccade::Track& track = tracker.update(draw(pixels, left)).front();
    if (left % 40 == 20) std::printf("the square is at x = %d, and the box at %.1f\n", left, track.box.x);
    if (track.state == saccade::TrackState::lost || std::abs(track.box.x - left) > 4) return 1;
  }
} catch (const saccade::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
