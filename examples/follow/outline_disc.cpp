// Clicks on a disc, and prints the area of its mask as it moves. The argument is the folder of the fovea's model.
#include <cmath>
#include <iostream>
#include <saccade/fovea.hpp>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  constexpr int width = 320, height = 240;
  std::vector<std::uint8_t> pixels(std::size_t{width} * height);
  const saccade::Image image{.width = width, .height = height, .planes = {{{pixels.data(), width}}}};
  const auto draw = [&](int middle) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) pixels[y * width + x] = std::hypot(x - middle, y - 120) < 30 ? 220 : 40 + y / 4;
    }
  };

  try {
    saccade::fovea::Tracker tracker{saccade::fovea::Model(argv[1])};
    draw(100);
    const saccade::Track disc = tracker.add(image, std::array{saccade::Click{100, 120}});
    draw(108);
    tracker.update(image);
    int area = 0;
    for (const saccade::Mask::Run& run : tracker.mask(disc.id).runs) area += run.right - run.left;
    std::cout << "the disc covers " << area << " pixels\n";
    return std::abs(area - 2827) < 150 ? 0 : 1;
  } catch (const saccade::Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
