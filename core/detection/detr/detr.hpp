#pragma once

#include <memory>
#include <span>

#include "core/detection/network.hpp"

// DETR with ResNet-50 (Carion et al., 2020), which finds things of COCO's classes.
namespace saccade::detr {

inline constexpr nn::PublishedFile published_file{"DETR with ResNet-50", 0xB546E2505ECCA6FE, 166'587'896,
                                                  0x685F7DDC553F3382};

/// It finds those of `wanted` that are in classes.hpp, and of which there is at least one.
[[nodiscard]] std::unique_ptr<detection::Network> make_network(std::span<const std::string> wanted);

}  // namespace saccade::detr
