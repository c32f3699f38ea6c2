#pragma once

#include <vector>

#include "core/observation.hpp"
#include "document/colours.hpp"
#include "media/source.hpp"
#include "media/yuv_picture.hpp"

namespace saccade {

/// Whether the transfer is HLG or PQ.
[[nodiscard]] bool is_hdr(const ColourTags& tags);

/// The signal that shows an ordinary colour in video with these tags. In HDR, white is that of paper, not of the sun.
[[nodiscard]] Rgb as_signal(Rgb colour, const ColourTags& tags);

/// Turns HDR into 8-bit BT.709 by one fixed curve, so that a frame looks the same however it was reached.
class ToneMap {
 public:
  /// `hdr` has 10 bits. It is quick while the tags, the matrix and the range stay the same.
  [[nodiscard]] Frame operator()(const YuvPicture& hdr, const ColourTags& tags, const FramePool& pool);

 private:
  void tabulate(const YuvPicture& hdr, const ColourTags& tags);
  [[nodiscard]] cv::Vec4f look_up(int y, int u, int v) const;
  void map_rows(const YuvPicture& hdr, const Image& result, int chroma_row) const;

  std::array<int, 4> tabulated_for_{};
  std::vector<float> greys_;        ///< The luma of each luma without colour.
  std::vector<cv::Vec4f> colours_;  ///< On a grid over Y, U and V: what colour adds to that luma, then U and V.
};

}  // namespace saccade
