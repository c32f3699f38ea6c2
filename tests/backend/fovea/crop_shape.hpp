#pragma once

#include "core/segmentation/sam2/shapes.hpp"

namespace saccade::test {

inline constexpr sam2::CropShape crop_shape{512};

}  // namespace saccade::test
