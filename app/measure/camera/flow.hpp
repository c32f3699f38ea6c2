#pragma once

#include <opencv2/core.hpp>
#include <vector>

#include "io/plugin.hpp"

namespace saccade::measure {

using FlowPyramid = std::vector<cv::Mat>;

/// OpenCV's Lucas-Kanade flow. It lies in a plugin, since its module brings in that of neural networks.
struct Flow {
  /// A pyramid from which points are followed needs gradients.
  void (*build)(const cv::Mat& grey, bool with_gradients, FlowPyramid& pyramid);
  /// `to` holds guesses, which it improves.
  void (*follow)(const FlowPyramid& before, const FlowPyramid& now, const std::vector<cv::Point2f>& from,
                 std::vector<cv::Point2f>& to, std::vector<std::uint8_t>& found);
};

/// Loads the plugin. Throws Error if that is missing.
[[nodiscard]] inline const Flow* load_flow() {
  return reinterpret_cast<const Flow* (*)()>(plugin_symbol("flow", "saccade_flow"))();
}

/// The side of the patch that is followed, in pixels.
inline constexpr int flow_window = 16;

}  // namespace saccade::measure
