#include "core/segmentation/sam2/encodings.hpp"
#include "core/segmentation/sam2/parts.hpp"

// Four layers in which a picture's tokens attend to each other and to the target's memory.
namespace saccade::sam2 {
namespace {

constexpr int memory_layers = 4;
constexpr float memory_epsilon = 1e-5F;
constexpr float place_gain = 0.1F;

std::string memory_layer(int layer) { return "memory_attention.layers." + std::to_string(layer) + "."; }

/// With one head, whose weights sum to one, the values' projection and the output's are one layer, on either side of
/// the attention.
Affine values_then_output(Weights& weights, const std::string& name) {
  return composed(weights.affine(name + "v_proj"), weights.affine(name + "o_proj"));
}

Value attend_to_self(Plan& plan, const Value& x, const std::string& layer, const Value& turns) {
  const std::string name = layer + "self_attn.";
  const auto inputs = [&](Weights& weights) {
    return side_by_side(
        {weights.affine(name + "q_proj"), weights.affine(name + "k_proj"), values_then_output(weights, name)});
  };
  const Value all = plan.normed_gemm(x, layer + "layer_norm1", memory_epsilon, name, Activation::none, inputs);
  const auto part = [&](int index) { return plan.slice(all, index * feature_channels, feature_channels); };
  plan.append(Rope{plan.slice(all, 0, 2 * feature_channels), turns, turns.rows, turns.rows});
  return plan.attend(part(0), part(1), part(2), {.residual = x});
}

/// Every layer's keys of the memory, side by side.
Affine memory_key_layers(Weights& weights) {
  std::vector<Affine> layers(memory_layers);
  for (int layer = 0; layer < memory_layers; ++layer)
    layers[layer] = weights.affine(memory_layer(layer) + "cross_attn_image.k_proj");
  return side_by_side(layers);
}

/// Adds the decoder's token for a prompt without a mask, which is every prompt here.
Matrix with_no_mask(Matrix row, Weights& weights) {
  const Matrix no_mask = weights.matrix("prompt_encoder.no_mask_embed.weight");
  for (int channel = 0; channel < row.columns; ++channel) row(0, channel) += no_mask(0, channel);
  return row;
}

}  // namespace

Value attend_to_memory(Plan& plan, const Value& coarse, const CropRequest* requests, CropShape shape) {
  const std::string of_side = " " + std::to_string(shape.side);
  const Value turns = plan.table("rotary turns" + of_side, [&](Weights&) { return rotary_turns(shape); });
  const Value values = plan.make(plan.batch() * shape.memory_rows(), memory_channels);
  Value keys = plan.make(values.rows, memory_channels);
  const Value ages = plan.table("pointer ages", [](Weights& weights) { return pointer_ages(weights, oldest_age + 1); });
  const Value memory_table =
      plan.table("memory places" + of_side, [&](Weights& weights) { return memory_places(weights, shape); });
  plan.append(Recollect{requests, memory_table, ages, values, keys, shape});
  keys = plan.gemm(keys, plan.layer("memory keys", memory_key_layers));
  plan.append(Rope{keys, turns, shape.memory_rows(), memory_entries * shape.tokens()});

  Value x = plan.add(coarse, plan.table("image places" + of_side, [&](Weights&) {
    Matrix places = sine_places(shape.token_side(), feature_channels);
    for (float& value : places.values) value *= place_gain;
    return places;
  }));
  for (int index = 0; index < memory_layers; ++index) {
    const std::string layer = memory_layer(index);
    const std::string cross = layer + "cross_attn_image.";
    x = attend_to_self(plan, x, layer, turns);

    const Value queries = plan.normed_gemm(x, layer + "layer_norm2", memory_epsilon, cross + "q_proj");
    plan.append(Rope{queries, turns, turns.rows, turns.rows});
    const Value recalled =
        plan.attend(queries, plan.slice(keys, index * feature_channels, feature_channels), values, {});
    x = plan.gemm(recalled, plan.layer(cross, [&](Weights& weights) { return values_then_output(weights, cross); }), x);

    const Value hidden =
        plan.normed_gemm(x, layer + "layer_norm3", memory_epsilon, layer + "linear1", Activation::relu);
    x = plan.gemm(hidden, plan.layer(layer + "linear2"), x);
  }
  const Layer last_norm = plan.layer("memory attention's last norm", [](Weights& weights) {
    const Affine published = weights.affine("memory_attention.layer_norm");
    return Affine{published.weight, with_no_mask(published.bias, weights)};
  });
  return plan.norm(x, last_norm, memory_epsilon);
}

Value without_memory(Plan& plan, const Value& coarse) {
  return plan.add(coarse, plan.table("no memory", [](Weights& weights) {
    return with_no_mask(weights.matrix("no_memory_embedding"), weights);
  }));
}

}  // namespace saccade::sam2
