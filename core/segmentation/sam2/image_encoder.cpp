#include <array>

#include "core/segmentation/sam2/encodings.hpp"
#include "core/segmentation/sam2/parts.hpp"

// Hiera-tiny (Ryali et al., 2023), with the neck that makes three strides of its four stages.
namespace saccade::sam2 {
namespace {

constexpr float hiera_epsilon = 1e-6F;

struct HieraBlock {
  int heads;
  int window;  ///< 0 for the whole picture.
  bool pools;  ///< It halves the side and doubles the channels, which starts a stage.
};

constexpr auto hiera_blocks = std::to_array<HieraBlock>({{1, 8, false},
                                                         {2, 8, true},
                                                         {2, 4, false},
                                                         {4, 4, true},
                                                         {4, 14, false},
                                                         {4, 0, false},
                                                         {4, 14, false},
                                                         {4, 0, false},
                                                         {4, 14, false},
                                                         {4, 0, false},
                                                         {8, 14, true},
                                                         {8, 7, false}});

/// The 7x7 convolution with a step of 4, as one of 2x2 over the blocks that Crop makes.
Affine patch_embedding(Weights& weights) {
  constexpr int kernel = 7;
  const Affine published = weights.affine("vision_encoder.backbone.patch_embed.projection");
  return {{published.weight.rows, 4 * Crop::channels,
           [&](int output, int input) {
             const int block = input / Crop::channels;
             const int pixel = input % Crop::channels / 3;
             const int x = block % 2 * 4 + pixel % 4 - 1;
             const int y = block / 2 * 4 + pixel / 4 - 1;
             return lesser(x, y) < 0 ? 0 : published.weight(output, (input % 3 * kernel + y) * kernel + x);
           }},
          published.bias};
}

// A bias that all keys share cancels in the softmax, and one that all values share passes through it. Without them,
// the padding of a window is zero.
Affine without_key_and_value_bias(Affine qkv) {
  std::fill(qkv.bias.values.begin() + qkv.bias.columns / 3, qkv.bias.values.end(), 0);
  return qkv;
}

Affine with_value_bias(const Affine& projection, const Matrix& qkv_bias) {
  const int channels = qkv_bias.columns / 3;
  const Matrix value_bias(1, channels, [&](int, int channel) { return qkv_bias(0, 2 * channels + channel); });
  return {projection.weight, applied(projection, value_bias)};
}

Value hiera_attention(Plan& plan, Value x, const std::string& name, const HieraBlock& block) {
  const int side = plan.side_of(x);
  const int channels = x.columns * (block.pools ? 2 : 1);
  const Layer inputs = plan.layer(name + "inputs", [&](Weights& weights) {
    const Affine qkv = without_key_and_value_bias(weights.affine(name + "attn.qkv"));
    return block.pools ? side_by_side({weights.affine(name + "proj"), qkv}) : qkv;
  });
  const Value all = plan.gemm(plan.norm(x, plan.layer(name + "layer_norm1"), hiera_epsilon), inputs);
  Value queries = plan.slice(all, 0, channels);
  if (block.pools) {
    const Value pooled = plan.make(all.rows / 4, 2 * channels);
    plan.append(Pool<2>{plan.slice(all, 0, 2 * channels), pooled, side});
    x = plan.slice(pooled, 0, channels);
    queries = plan.slice(pooled, channels, channels);
  }
  const Value attended = plan.attend(
      queries, plan.slice(all, all.columns - 2 * channels, channels), plan.slice(all, all.columns - channels, channels),
      {.heads = block.heads, .window = block.window, .key_side = side, .query_side = plan.side_of(queries)});
  const Layer projection = plan.layer(name + "projection", [&](Weights& weights) {
    return with_value_bias(weights.affine(name + "attn.proj"), weights.matrix(name + "attn.qkv.bias"));
  });
  return plan.gemm(attended, projection, x);
}

Value hiera_mlp(Plan& plan, const Value& x, const std::string& name) {
  const Value hidden = plan.gemm(plan.norm(x, plan.layer(name + "layer_norm2"), hiera_epsilon),
                                 plan.layer(name + "mlp.proj_in"), Activation::gelu);
  return plan.gemm(hidden, plan.layer(name + "mlp.proj_out"), x);
}

Value embed_patches(Plan& plan, const CropRequest* requests, int side) {
  const Value pixels = plan.make(plan.batch() * side * side, Crop::channels);
  plan.append(Crop{requests, pixels, side});
  const Value places =
      plan.table("patch places " + std::to_string(side), [&](Weights& weights) { return patch_places(weights, side); });
  return plan.convolve(pixels, plan.layer("patch embedding", patch_embedding), 2, 1, Activation::none,
                       plan.repeat(places));
}

/// The neck's view of a stage's output. The decoder's narrowing of the two finest is folded in.
Value neck(Plan& plan, const Value& x, int stage) {
  const std::string name = "vision_encoder.neck.convs." + std::to_string(3 - stage);
  return plan.gemm(x, plan.layer(name, [&](Weights& weights) {
    const Affine widening = weights.affine(name);
    return stage < 2 ? composed(widening, weights.affine("mask_decoder.conv_s" + std::to_string(stage))) : widening;
  }));
}

}  // namespace

Features encode_image(Plan& plan, const CropRequest* requests, int side) {
  Value x = embed_patches(plan, requests, side / 4);
  std::vector<Value> stages;
  for (std::size_t index = 0; index < hiera_blocks.size(); ++index) {
    const std::string name = "vision_encoder.backbone.blocks." + std::to_string(index) + ".";
    if (hiera_blocks[index].pools) stages.push_back(neck(plan, x, static_cast<int>(stages.size())));
    x = hiera_attention(plan, std::move(x), name, hiera_blocks[index]);
    x = hiera_mlp(plan, x, name);
  }
  return {stages[0], stages[1], plan.enlarge(neck(plan, x, 3), stages[2])};
}

}  // namespace saccade::sam2
