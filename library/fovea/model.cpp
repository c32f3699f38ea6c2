#include "fovea/model.hpp"

#include <array>
#include <charconv>
#include <mutex>
#include <saccade/errors.hpp>

#include "core/cpu/nn/cpu_device.hpp"
#include "core/segmentation/sam2/passes.hpp"
#include "core/segmentation/sam2/sam2.hpp"

#if SACCADE_HAS_CUDA
#include "cuda/nn/cuda_device.hpp"
#endif

namespace saccade {
namespace {

class Sam2Model final : public segmentation::Model {
 public:
  explicit Sam2Model(const std::filesystem::path& file)
      : weights_(std::make_shared<nn::WeightCache>(file, sam2::published_file)) {}

  [[nodiscard]] ModelId id() const override {
    std::array<char, 16> digits{};
    return {fovea_model.folder,
            {digits.data(), std::to_chars(digits.begin(), digits.end(), weights_->digest(), 16).ptr}};
  }

  [[nodiscard]] std::unique_ptr<segmentation::Segmenter> make_segmenter(const Settings& settings,
                                                                        int crop_side) const override {
    const std::scoped_lock loaded(loading_);
    return sam2::make_segmenter(make_device(settings), weights_, crop_side);
  }

  void load(const Settings& settings, int crop_side) const override {
    const std::scoped_lock lock(loading_);
    sam2::load_weights([&] { return make_device(settings); }, *weights_, {crop_side});
  }

 private:
  std::shared_ptr<nn::WeightCache> weights_;
  mutable std::mutex loading_;  ///< Loading takes device memory for a while, which a segmenter must not find missing.
};

}  // namespace

std::unique_ptr<nn::Device> make_device(const Settings& settings) {
#if SACCADE_HAS_CUDA
  if (settings.backend == Backend::cuda) return cuda::make_nn_device();
#endif
  return cpu::make_nn_device(settings.threads);
}

SharedModel open_model(const std::filesystem::path& folder) {
  return std::make_shared<Sam2Model>(folder / fovea_model.file);
}

}  // namespace saccade
