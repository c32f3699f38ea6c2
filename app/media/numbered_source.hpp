#pragma once

#include <saccade/errors.hpp>

#include "media/source.hpp"

namespace saccade {

/// A source at a steady rate that can make any of its frames directly.
class NumberedSource : public Source {
 public:
  [[nodiscard]] SourceInfo info() const final { return info_; }

  std::optional<Frame> read() final {
    if (next_ >= info_.frame_count) return std::nullopt;
    Frame frame = picture(next_);
    frame.index = next_;
    frame.time_s = static_cast<double>(next_++) / info_.fps;
    return frame;
  }

  void seek(std::int64_t index) final {
    if (index < 0) throw InputError("there is no frame " + std::to_string(index));
    next_ = index;
  }

 protected:
  SourceInfo& describe(std::string name, std::string format, const Image& shape, double fps, std::int64_t count) {
    info_ = {.name = std::move(name), .format = std::move(format), .width = shape.width, .height = shape.height};
    info_.fps = fps;
    info_.frame_count = count;
    info_.duration_s = static_cast<double>(count) / fps;
    info_.count_is_exact = info_.seekable = true;
    return info_;
  }

 private:
  virtual Frame picture(std::int64_t index) = 0;

  SourceInfo info_;
  std::int64_t next_ = 0;
};

}  // namespace saccade
