#pragma once

#include <string>
#include <vector>

namespace saccade {

struct Codecs {
  std::string ffmpeg_version;
  int decoder_count = 0;              ///< Of video.
  std::vector<std::string> decoders;  ///< The well-known formats among them.
  std::vector<std::string> nvdec;     ///< The well-known formats that this FFmpeg can hand to a GPU.
  std::vector<std::string> encoders;  ///< The well-known ones. Those for hardware also need that hardware.
};

/// What the FFmpeg in use offers.
[[nodiscard]] Codecs available_codecs();

}  // namespace saccade
