#pragma once

#include <opencv2/core.hpp>
#include <saccade/primitive_types.hpp>

#include "cuda/resources.hpp"

namespace saccade::bench {

/// A cv::Mat's counterpart in device memory, with the pitch that CUDA recommends.
class DeviceMat {
 public:
  /// Every byte starts as 0xCD, so that an unwritten result is a wrong one.
  DeviceMat(cv::Size size, int type);
  explicit DeviceMat(const cv::Mat& values);

  [[nodiscard]] cv::Mat download() const;
  [[nodiscard]] Image image() const;

  template <class T>
  [[nodiscard]] Grid<T> grid() const {
    return {reinterpret_cast<T*>(data_.get()), static_cast<int>(row_bytes() / sizeof(T)), size_.height,
            static_cast<std::ptrdiff_t>(pitch_), Memory::device};
  }

 private:
  [[nodiscard]] std::size_t row_bytes() const { return static_cast<std::size_t>(size_.width) * CV_ELEM_SIZE(type_); }

  cv::Size size_;
  int type_;
  std::size_t pitch_ = 0;
  cuda::DeviceArray<std::uint8_t> data_;
};

}  // namespace saccade::bench
