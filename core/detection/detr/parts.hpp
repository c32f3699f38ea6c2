#pragma once

#include "core/image/pyramid.hpp"
#include "core/nn/plan.hpp"

namespace saccade::detr {

/// ResNet-50's last features, of the frame at the size that the network was trained for.
[[nodiscard]] nn::Value encode_frame(nn::Plan& plan, const tracking::Pyramid& frame);

/// The transformer. Its result has a row for each query, which stands for one thing or for none.
[[nodiscard]] nn::Value answer_queries(nn::Plan& plan, const nn::Value& features);

}  // namespace saccade::detr
