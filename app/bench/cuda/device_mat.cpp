#include "bench/cuda/device_mat.hpp"

namespace saccade::bench {

DeviceMat::DeviceMat(cv::Size size, int type) : size_(size), type_(type) {
  void* data = nullptr;
  cuda::check(cudaMallocPitch(&data, &pitch_, row_bytes(), size.height));
  data_.reset(static_cast<std::uint8_t*>(data));
  cuda::check(cudaMemset(data, 0xCD, pitch_ * size.height));
  cuda::check(cudaDeviceSynchronize());
}

DeviceMat::DeviceMat(const cv::Mat& values) : DeviceMat(values.size(), values.type()) {
  cuda::check(
      cudaMemcpy2D(data_.get(), pitch_, values.data, values.step, row_bytes(), size_.height, cudaMemcpyHostToDevice));
  cuda::check(cudaDeviceSynchronize());
}

cv::Mat DeviceMat::download() const {
  cv::Mat values(size_, type_);
  cuda::check(
      cudaMemcpy2D(values.data, values.step, data_.get(), pitch_, row_bytes(), size_.height, cudaMemcpyDeviceToHost));
  return values;
}

Image DeviceMat::image() const {
  return {.width = size_.width,
          .height = size_.height,
          .format = CV_MAT_CN(type_) == 1 ? PixelFormat::grey : PixelFormat::bgr,
          .planes = {{{data_.get(), static_cast<std::ptrdiff_t>(pitch_)}}},
          .memory = Memory::device};
}

}  // namespace saccade::bench
