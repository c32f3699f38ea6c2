#include "core/segmentation/sam2/sam2.hpp"

#include <saccade/errors.hpp>

#include "core/segmentation/sam2/memory.hpp"
#include "core/segmentation/sam2/passes.hpp"

namespace saccade::sam2 {
namespace {

using segmentation::Query;
using segmentation::TargetMemory;

class Sam2Segmenter final : public segmentation::Segmenter {
 public:
  Sam2Segmenter(std::unique_ptr<Device> device, std::shared_ptr<WeightCache> weights, CropShape shape)
      : weights_(std::move(weights)),
        device_(std::move(device)),
        shape_(shape),
        requests_(device_->largest_batch()),
        predictions_(requests_.size()) {}

  [[nodiscard]] int crop_side() const override { return shape_.side; }
  [[nodiscard]] int largest_batch() const override { return device_->largest_batch(); }

  Buffer allocate(std::size_t bytes) override { return device_->allocate(bytes); }
  std::unique_ptr<TargetMemory> make_memory() override { return std::make_unique<MemoryBank>(*device_, shape_); }

  void encode(const tracking::Sampler& crop, int side, const Progress& progress) override {
    prompt_passes_.try_emplace(side, *device_, *weights_, side, side == shape_.side)
        .first->second.encode(crop, progress);
  }

  Prediction decode(int side, std::span<const PromptPoint> points) override {
    last_ = &prompt_passes_.at(side).decode(points);
    return last_->prediction(0);
  }

  std::span<const Prediction> propagate(std::span<const Query> queries, const Progress& progress) override {
    const int batch = static_cast<int>(queries.size());
    for (int index = 0; index < batch; ++index) {
      static_cast<MemoryBank*>(queries[index].memory)->recall(requests_[index]);
      requests_[index].crop = queries[index].crop;
    }
    last_ = &pass_for(batch).run(std::span(requests_).first(batch), progress);
    for (int index = 0; index < batch; ++index) predictions_[index] = last_->prediction(index);
    return std::span(predictions_).first(batch);
  }

  void keep(int picture, TargetMemory& memory, std::span<const std::int8_t> logits, int candidate, bool push) override {
    last_->keep(picture, static_cast<MemoryBank&>(memory).keep(logits, candidate, push), logits);
  }

  void remember() override { last_->remember(); }
  void wait() override { device_->wait(); }

 private:
  PropagationPass& pass_for(int batch) {
    if (const auto found = passes_.find(batch); found != passes_.end()) return found->second;
    device_->wait();
    const int largest = device_->largest_batch();
    if (batch < largest) std::erase_if(passes_, [&](const auto& entry) { return entry.first != largest; });
    return passes_.try_emplace(batch, *device_, *weights_, shape_, batch).first->second;
  }

  std::shared_ptr<WeightCache> weights_;
  std::unique_ptr<Device> device_;
  CropShape shape_;
  std::map<int, PromptPass> prompt_passes_;  ///< By side.
  std::map<int, PropagationPass> passes_;    ///< By batch: a full one, and one for the rest.
  Decoding* last_ = nullptr;
  std::vector<CropRequest> requests_;
  std::vector<Prediction> predictions_;
};

}  // namespace

std::unique_ptr<segmentation::Segmenter> make_segmenter(std::unique_ptr<Device> device,
                                                        std::shared_ptr<WeightCache> weights, int crop_side) {
  constexpr int step = 128;
  if (crop_side < step || crop_side % step != 0 || crop_side > segmentation::max_logit_side * logit_stride) {
    throw InputError("the side of a crop must be a multiple of 128, up to 1024");
  }
  return std::make_unique<Sam2Segmenter>(std::move(device), std::move(weights), CropShape{crop_side});
}

}  // namespace saccade::sam2
