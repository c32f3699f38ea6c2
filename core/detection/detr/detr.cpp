#include "core/detection/detr/detr.hpp"

#include <algorithm>
#include <cmath>

#include "core/detection/detr/classes.hpp"
#include "core/detection/detr/parts.hpp"

namespace saccade::detr {
namespace {

using namespace nn;

/// The last stands for nothing.
constexpr int logit_count = classes.size() + 1;
constexpr float least_thing_score = 0.1F;

/// A published layer, with outputs of zero that fill its last pack.
Layer in_whole_packs(Plan& plan, const std::string& name) {
  return plan.layer(name, [&](Weights& weights) {
    const Affine published = weights.affine(name);
    return block_diagonal({published}, (published.weight.rows + pack_size - 1) / pack_size * pack_size);
  });
}

class Detr final : public detection::Network {
 public:
  explicit Detr(std::span<const std::string> wanted) {
    for (int id = 0; id < std::ssize(classes); ++id) {
      if (std::ranges::count(wanted, classes.at(id)) > 0) ids_.push_back(id);
    }
  }

  void plan(Plan& plan, const tracking::Pyramid& frame) override {
    width_ = static_cast<float>(frame.width);
    height_ = static_cast<float>(frame.height);
    Value x = encode_frame(plan, frame);
    plan.stop_quantising();  // In 8 bits, the transformer and the heads would make every box some 30 pixels too tall.
    x = answer_queries(plan, x);
    logits_ = plan.exported(plan.gemm(x, in_whole_packs(plan, "class_labels_classifier")));
    x = plan.gemm(x, plan.layer("bbox_predictor.layers.0"), Activation::relu);
    x = plan.gemm(x, plan.layer("bbox_predictor.layers.1"), Activation::relu);
    boxes_ = plan.exported(plan.gemm(x, in_whole_packs(plan, "bbox_predictor.layers.2")));
  }

  /// Each query gives its likeliest wanted class.
  [[nodiscard]] std::vector<Detection> detections() const override {
    std::vector<Detection> found;
    for (int query = 0; query < logits_.rows; ++query) {
      const std::span logits(logits_.at<float>(query), logit_count);
      const int id = std::ranges::max(ids_, {}, [&](int one) { return logits[one]; });
      float odds = 0;
      for (const float logit : logits) odds += std::exp(logit - logits[id]);
      if (1 / odds >= least_thing_score) found.push_back({box_of(query), 1 / odds, std::string(classes.at(id))});
    }
    std::ranges::stable_sort(found, std::greater(), &Detection::score);
    return found;
  }

 private:
  [[nodiscard]] Box box_of(int query) const {
    const auto share = [&](int index) { return detection::sigmoid(*boxes_.at<float>(query, index)); };
    return {(share(0) - share(2) / 2) * width_, (share(1) - share(3) / 2) * height_, share(2) * width_,
            share(3) * height_};
  }

  std::vector<int> ids_;
  float width_ = 0;
  float height_ = 0;
  Tensor logits_;
  Tensor boxes_;  ///< The logits of the centre, the width and the height, as shares of the frame.
};

}  // namespace

std::unique_ptr<detection::Network> make_network(std::span<const std::string> wanted) {
  return std::make_unique<Detr>(wanted);
}

}  // namespace saccade::detr
