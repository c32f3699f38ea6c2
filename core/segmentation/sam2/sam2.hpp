#pragma once

#include "core/nn/plan.hpp"
#include "core/segmentation/segmenter.hpp"

// SAM 2.1 with the Hiera-tiny encoder (Ravi et al., 2024), as a Segmenter.
namespace saccade::sam2 {

inline constexpr nn::PublishedFile published_file{"SAM 2.1 Hiera-tiny", 0x8C860FEB88313886, 155'908'064,
                                                  0xE0DA626E875A461C};

/// Throws InputError unless `crop_side` is a multiple of 128, up to 1024.
[[nodiscard]] std::unique_ptr<segmentation::Segmenter> make_segmenter(std::unique_ptr<nn::Device> device,
                                                                      std::shared_ptr<nn::WeightCache> weights,
                                                                      int crop_side);

}  // namespace saccade::sam2
