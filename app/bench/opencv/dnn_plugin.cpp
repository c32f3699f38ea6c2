#include <functional>
#include <opencv2/dnn.hpp>

#include "io/plugin.hpp"

/// Makes `run` a pass of YuNet over a BGR picture. Its outputs are not decoded.
SACCADE_PLUGIN_EXPORT void saccade_open_yunet(const std::string& file, std::function<void(const cv::Mat&)>& run) {
  run = [net = cv::dnn::readNet(file)](const cv::Mat& picture) mutable {
    constexpr int cell = 32;
    cv::Mat padded;
    cv::copyMakeBorder(picture, padded, 0, -picture.rows & (cell - 1), 0, -picture.cols & (cell - 1),
                       cv::BORDER_CONSTANT);
    net.setInput(cv::dnn::blobFromImage(padded));
    std::vector<cv::Mat> outputs;
    net.forward(outputs, net.getUnconnectedOutLayersNames());
  };
}
