#include <cmath>
#include <numbers>

#include "core/detection/detr/parts.hpp"

namespace saccade::detr {
namespace {

using namespace nn;

constexpr int token_channels = 256;
constexpr int attention_heads = 8;
constexpr int layer_count = 6;
constexpr float norm_epsilon = 1e-5F;

/// Sines and cosines of each token's share of the height, and then of the width.
Matrix sine_places(Sides sides) {
  constexpr int half = token_channels / 2;
  return {sides.area(), token_channels, [&](int token, int channel) {
            const Place place = Place::of(token, sides);
            const double share = channel < half ? (place.y + 1.0) / sides.height : (place.x + 1.0) / sides.width;
            const int pair = channel % half / 2;
            const double angle = 2 * std::numbers::pi * share / std::pow(1e4, 2.0 * pair / half);
            return static_cast<float>(channel % 2 == 0 ? std::sin(angle) : std::cos(angle));
          }};
}

/// Tokens, and the encoding of their places, which is fixed.
struct Tokens {
  Value values;
  Value places;
};

/// An attention's projections side by side: those of "qkv" that `letters` has. Queries and keys read the tokens with
/// their places added, and the places' part is computed once.
Value project(Plan& plan, const Tokens& tokens, const std::string& name, const std::string& letters) {
  const auto layer = [&](bool of_places) {
    return plan.layer(name + letters + (of_places ? " of places" : ""), [&](Weights& weights) {
      std::vector<Affine> parts;
      for (const char letter : letters) {
        Affine& part = parts.emplace_back(weights.affine(name + letter + "_proj"));
        if (of_places) part.bias = {1, token_channels};
        if (of_places && letter == 'v') part.weight = {token_channels, token_channels};
      }
      return side_by_side(parts);
    });
  };
  return plan.gemm(tokens.values, layer(false), plan.gemm(tokens.places, layer(true)));
}

/// To themselves, unless there are `others`.
Value attend_to(Plan& plan, const Tokens& tokens, const std::string& name, const Tokens* others = nullptr) {
  const Value own = project(plan, tokens, name + ".", others != nullptr ? "q" : "qkv");
  const Value pairs = others != nullptr ? project(plan, *others, name + ".", "kv")
                                        : plan.slice(own, token_channels, 2 * token_channels);
  const Value attended = plan.attend(plan.slice(own, 0, token_channels), plan.slice(pairs, 0, token_channels),
                                     plan.slice(pairs, token_channels, token_channels), {.heads = attention_heads});
  return plan.norm(plan.gemm(attended, plan.layer(name + ".out_proj"), tokens.values), plan.layer(name + "_layer_norm"),
                   norm_epsilon);
}

/// The encoder, or with its result as `memory`, the decoder.
Tokens transform(Plan& plan, Tokens tokens, const std::string& layers, const Tokens* memory = nullptr) {
  for (int index = 0; index < layer_count; ++index) {
    const std::string name = layers + std::to_string(index) + ".";
    tokens.values = attend_to(plan, tokens, name + "self_attn");
    if (memory != nullptr) tokens.values = attend_to(plan, tokens, name + "encoder_attn", memory);
    const Value hidden = plan.gemm(tokens.values, plan.layer(name + "fc1"), Activation::relu);
    tokens.values = plan.norm(plan.gemm(hidden, plan.layer(name + "fc2"), tokens.values),
                              plan.layer(name + "final_layer_norm"), norm_epsilon);
  }
  return tokens;
}

}  // namespace

Value answer_queries(Plan& plan, const Value& features) {
  const Sides sides = features.sides;
  const Value places = plan.table("places " + std::to_string(sides.width) + "x" + std::to_string(sides.height),
                                  [&](Weights&) { return sine_places(sides); });
  const Tokens memory =
      transform(plan, {plan.gemm(features, plan.layer("model.input_projection")), places}, "model.encoder.layers.");
  const Value queries =
      plan.table("queries", [](Weights& weights) { return weights.matrix("model.query_position_embeddings.weight"); });
  const Value blank = plan.table("blank", [&](Weights&) { return Matrix(queries.rows, token_channels); });
  return plan.norm(transform(plan, {blank, queries}, "model.decoder.layers.", &memory).values,
                   plan.layer("model.decoder.layernorm"), norm_epsilon);
}

}  // namespace saccade::detr
