#include "media/converter.hpp"

#include <fmt/format.h>

#include "media/libav/libav.hpp"

namespace saccade {

std::string size_change_warning(const std::string& source_name, int width, int height) {
  return fmt::format("'{}' changes to {}x{}; such frames are scaled to the size of the first", source_name, width,
                     height);
}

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
