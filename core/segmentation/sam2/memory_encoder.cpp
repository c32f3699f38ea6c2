#include "core/segmentation/sam2/parts.hpp"

// Fuses a picture's features with its mask into a memory entry, and makes a pointer of the mask's token.
namespace saccade::sam2 {
namespace {

constexpr float fuser_epsilon = 1e-6F;

std::string downsampler(int layer) { return "memory_encoder.mask_downsampler.layers." + std::to_string(layer) + "."; }

Matrix first_mask_layer(Weights& weights) {
  const Affine convolution = weights.affine(downsampler(0) + "conv");
  const Affine norm = weights.affine(downsampler(0) + "layer_norm");
  const Matrix others = stacked({convolution.bias, norm.weight, norm.bias});
  return {EmbedMask::row_count, pack_size, [&](int row, int channel) {
            if (channel >= EmbedMask::channels) return 0.0F;
            return row < EmbedMask::bias ? convolution.weight(channel, row) : others(row - EmbedMask::bias, channel);
          }};
}

Value encode_mask(Plan& plan, const MemoryRequest* requests, const std::int8_t* logits, CropShape shape) {
  const int half = shape.side / 2;
  Value x = plan.make(plan.batch() * half * half, pack_size);
  plan.append(EmbedMask{requests, logits, plan.table("first mask layer", first_mask_layer), x, shape});
  for (int index = 1; index < 4; ++index) {
    const std::string name = downsampler(index);
    const Layer convolution =
        plan.layer(name, [&](Weights& weights) { return as_gemm(weights.affine(name + "conv"), 3, x.columns); });
    x = plan.norm(plan.convolve(x, convolution, 3, 2), plan.layer(name + "layer_norm"), fuser_epsilon, true);
  }
  return x;
}

/// A block of ConvNeXt (Liu et al., 2022).
Value fuse(Plan& plan, const Value& x, const std::string& name) {
  const Layer kernels = plan.layer(name + "depthwise_conv", [&](Weights& weights) {
    const Affine published = weights.affine(name + "depthwise_conv");
    return Affine{transposed(published.weight), published.bias};
  });
  const Value spread = plan.make(x.rows, x.columns);
  plan.append(Depthwise<7>{x, kernels.weight, kernels.bias, spread, plan.side_of(x)});
  const Value hidden = plan.gemm(plan.norm(spread, plan.layer(name + "layer_norm"), fuser_epsilon),
                                 plan.layer(name + "pointwise_conv1"), Activation::gelu);
  const Layer scaled = plan.layer(name + "pointwise_conv2", [&](Weights& weights) {
    const Affine published = weights.affine(name + "pointwise_conv2");
    const Matrix scale = weights.matrix(name + "scale");
    return Affine{{published.weight.rows, published.weight.columns,
                   [&](int output, int input) { return scale(0, output) * published.weight(output, input); }},
                  {1, scale.columns, [&](int, int output) { return scale(0, output) * published.bias(0, output); }}};
  });
  return plan.gemm(hidden, scaled, x);
}

}  // namespace

void encode_memory(Plan& plan, const Value& coarse, const Value& tokens, const MemoryRequest* requests,
                   const std::int8_t* logits, CropShape shape) {
  const Value mask = encode_mask(plan, requests, logits, shape);
  Value x = plan.gemm(coarse, plan.layer("memory_encoder.feature_projection"));
  x = plan.gemm(mask, plan.layer("memory_encoder.mask_downsampler.final_conv"), x);
  x = fuse(plan, x, "memory_encoder.memory_fuser.layers.0.");
  x = fuse(plan, x, "memory_encoder.memory_fuser.layers.1.");
  const Value entries = plan.gemm(x, plan.layer("memory_encoder.projection"));

  Value pointers = plan.gemm(tokens, plan.layer("object_pointer_proj.proj_in"), Activation::relu);
  pointers = plan.gemm(pointers, plan.layer("object_pointer_proj.layers.0"), Activation::relu);
  pointers = plan.gemm(pointers, plan.layer("object_pointer_proj.proj_out"));
  plan.append(Remember{requests, entries, pointers, plan.batch()});
}

}  // namespace saccade::sam2
