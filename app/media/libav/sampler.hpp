#pragma once

#include "media/libav/video_decoder.hpp"

namespace saccade::av {

/// Decodes frames from here and there in a file, at far less cost than exact seeking. The same questions in the same
/// order get the same frames.
class Sampler {
 public:
  explicit Sampler(const std::string& url);

  /// The keyframe near this share of the file's length, or the next frame if the file cannot seek. Null if none
  /// decodes.
  [[nodiscard]] RawFrame near(double share);

 private:
  Demuxer demuxer_;
  VideoDecoder decoder_;
};

}  // namespace saccade::av
