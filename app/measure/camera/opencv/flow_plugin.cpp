#include <opencv2/video/tracking.hpp>

#include "io/plugin.hpp"
#include "measure/camera/flow.hpp"

namespace saccade::measure {
namespace {

const cv::Size window(flow_window, flow_window);
constexpr int halvings = 3;

void build(const cv::Mat& grey, bool with_gradients, FlowPyramid& pyramid) {
  cv::buildOpticalFlowPyramid(grey, pyramid, window, halvings, with_gradients);
}

void follow(const FlowPyramid& before, const FlowPyramid& now, const std::vector<cv::Point2f>& from,
            std::vector<cv::Point2f>& to, std::vector<std::uint8_t>& found) {
  const cv::TermCriteria until(cv::TermCriteria::COUNT + cv::TermCriteria::EPS, 10, 0.02);
  cv::calcOpticalFlowPyrLK(before, now, from, to, found, cv::noArray(), window, halvings, until,
                           cv::OPTFLOW_USE_INITIAL_FLOW);
}

}  // namespace

SACCADE_PLUGIN_EXPORT const Flow* saccade_flow() {
  static constexpr Flow flow{build, follow};
  return &flow;
}

}  // namespace saccade::measure
