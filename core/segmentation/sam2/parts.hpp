#pragma once

#include "core/nn/plan.hpp"
#include "core/segmentation/sam2/borders.hpp"

// The four parts of SAM 2.1 (Ravi et al., 2024), each in a file of its own. They add their operations to a plan.
//
//   crop -> image encoder -> memory attention -> mask decoder -> masks
//                                  ^                               |
//                                  +-------- memory encoder <------+
namespace saccade::sam2 {

/// A picture at three strides.
struct Features {
  Value fine;
  Value middle;
  Value coarse;
};

[[nodiscard]] Features encode_image(Plan& plan, const CropRequest* requests, int side);

/// The coarse features as the decoder takes them: in the light of each request's memory, or of none.
[[nodiscard]] Value attend_to_memory(Plan& plan, const Value& coarse, const CropRequest* requests, CropShape shape);
[[nodiscard]] Value without_memory(Plan& plan, const Value& coarse);

/// The decoder's first tokens, which become its outputs. A prompt's tokens follow them, and then a blank one.
[[nodiscard]] Matrix output_tokens(const std::function<Matrix(const std::string&)>& published);

/// Writes the scores and the logits as DrawMasks does, and returns the final tokens.
[[nodiscard]] Value decode_masks(Plan& plan, const Features& features, Value image, const Value& prompt, Scores* scores,
                                 std::int8_t* logits);

/// `logits` has a mask for each request.
void encode_memory(Plan& plan, const Value& coarse, const Value& tokens, const MemoryRequest* requests,
                   const std::int8_t* logits, CropShape shape);

}  // namespace saccade::sam2
