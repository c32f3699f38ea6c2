#include "fixture.hpp"

#include "core/colour.hpp"
#include "core/image_layout.hpp"

namespace saccade::test {

std::unique_ptr<Source> MediaTest::open(const std::string& name, SourceOptions options) {
  options.warn = collector();
  return open_source(folder / name, options);
}

std::vector<Frame> MediaTest::frames_of(const std::string& name, const SourceOptions& options) {
  return read_to_end(*open(name, options));
}

Warn MediaTest::collector() {
  return [this](const std::string& warning) {
    const std::lock_guard lock(mutex_);
    warnings_.push_back(warning);
  };
}

std::vector<std::string> MediaTest::warnings() {
  const std::lock_guard lock(mutex_);
  return warnings_;
}

std::vector<Frame> read_to_end(Source& source) {
  std::vector<Frame> frames;
  while (std::optional<Frame> frame = source.read()) frames.push_back(std::move(*frame));
  return frames;
}

std::string bytes_of(const Frame& frame) {
  const Frame packed = FramePool().copy(frame);
  return {reinterpret_cast<const char*>(packed.image.planes[0].data), packed_bytes(packed.image)};
}

std::array<int, 3> colour_at(const Frame& frame, int x, int y) {
  const Pixel pixel = read_pixel(frame.image, yuv_decoder(frame.image.matrix, frame.image.range), x, y);
  return {red_of(pixel), green_of(pixel), blue_of(pixel)};
}

double difference(const Frame& a, const Frame& b, const Box& area, int shift) {
  const YuvDecoder decode_a = yuv_decoder(a.image.matrix, a.image.range);
  const YuvDecoder decode_b = yuv_decoder(b.image.matrix, b.image.range);
  double sum = 0;
  for (int y = static_cast<int>(area.y); y < area.y + area.height; ++y) {
    for (int x = static_cast<int>(area.x); x < area.x + area.width; ++x) {
      const Pixel p = read_pixel(a.image, decode_a, x, y);
      const Pixel q = read_pixel(b.image, decode_b, x + shift, y);
      for (const auto channel : {red_of, green_of, blue_of}) sum += std::abs(channel(p) - channel(q));
    }
  }
  return sum / (3 * area.width * area.height);
}

double difference(const Frame& a, const Frame& b) {
  return difference(a, b, {0, 0, static_cast<float>(a.image.width), static_cast<float>(a.image.height)});
}

}  // namespace saccade::test
