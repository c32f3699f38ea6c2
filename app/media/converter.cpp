#include "media/converter.hpp"

#include "media/libav/libav.hpp"

namespace saccade {

struct Converter::Parts {
  FramePool downloads;
  FramePool results;
  av::Scaler scaler;
};

Converter::Converter() : parts_(std::make_unique<Parts>()) {}
Converter::~Converter() = default;

Frame Converter::convert(const Frame& frame, const Image& shape) {
  const Frame on_host = parts_->downloads.on_host(frame);
  Frame result = parts_->scaler.convert(av::pixels_of(on_host.image), shape, parts_->results);
  result.index = frame.index;
  result.time_s = frame.time_s;
  return result;
}

}  // namespace saccade
