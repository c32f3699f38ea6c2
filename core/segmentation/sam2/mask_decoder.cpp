#include "core/segmentation/sam2/encodings.hpp"
#include "core/segmentation/sam2/parts.hpp"

// A two-way transformer between a few tokens and the picture, whose tokens then become kernels and scores.
namespace saccade::sam2 {
namespace {

constexpr int decoder_heads = 8;
constexpr float decoder_epsilon = 1e-5F;

/// One of the projections that an attention takes of its input.
struct Projection {
  std::string name;
  bool placed;  ///< Whether the input's encoding of place is added first.
};

/// Takes several projections of `x` in one product. That of `places` is a GEMM of its own, which is fixed if they
/// are.
std::vector<Value> project(Plan& plan, const Value& x, const Value& places,
                           const std::vector<Projection>& projections) {
  const auto layer = [&](bool of_places) {
    return plan.layer(projections.front().name + (of_places ? " of places" : " and others"), [&](Weights& weights) {
      std::vector<Affine> parts;
      for (const Projection& projection : projections) {
        Affine& part = parts.emplace_back(weights.affine(projection.name));
        if (of_places) std::ranges::fill(part.bias.values, 0);
        if (of_places && !projection.placed) std::ranges::fill(part.weight.values, 0);
      }
      return side_by_side(parts);
    });
  };
  const Value all = projections.front().placed ? plan.gemm(x, layer(false), plan.gemm(places, layer(true)))
                                               : plan.gemm(x, layer(false));
  const int width = all.columns / static_cast<int>(projections.size());
  std::vector<Value> parts;
  for (int first = 0; first < all.columns; first += width) parts.push_back(plan.slice(all, first, width));
  return parts;
}

class TwoWayTransformer {
 public:
  TwoWayTransformer(Plan& plan, Value picture, const Value& prompt)
      : tokens(prompt), image(std::move(picture)), plan_(plan), prompt_(prompt) {
    const int side = plan.side_of(image);
    places_ = plan.repeat(plan.table("decoder places " + std::to_string(side), [&](Weights& weights) {
      return fourier_grid(weights.matrix("shared_image_embedding.positional_embedding"), side);
    }));
    const std::string name = "mask_decoder.transformer.";
    run_layer(name + "layers.0.", true);
    run_layer(name + "layers.1.", false);
    const std::string last = name + "final_attn_token_to_image.";
    const auto seen = project(plan_, image, places_, {{last + "k_proj", true}, {last + "v_proj", false}});
    tokens = norm(read_image(last, seen), name + "layer_norm_final_attn");
  }

  Value tokens;
  Value image;

 private:
  void run_layer(const std::string& name, bool first) {
    const std::string own = name + "self_attn.";
    const std::string in = name + "cross_attn_token_to_image.";
    const std::string out = name + "cross_attn_image_to_token.";
    const auto qkv =
        project(plan_, tokens, prompt_, {{own + "q_proj", !first}, {own + "k_proj", !first}, {own + "v_proj", false}});
    const Value mixed = attend(qkv[0], qkv[1], qkv[2]);
    const Layer output = plan_.layer(own + "o_proj");
    tokens = norm(first ? plan_.gemm(mixed, output) : plan_.gemm(mixed, output, tokens), name + "layer_norm1");

    const auto seen =
        project(plan_, image, places_, {{in + "k_proj", true}, {in + "v_proj", false}, {out + "q_proj", true}});
    tokens = norm(read_image(in, seen), name + "layer_norm2");

    const Value hidden = plan_.gemm(tokens, plan_.layer(name + "mlp.proj_in"), Activation::relu);
    tokens = norm(plan_.gemm(hidden, plan_.layer(name + "mlp.proj_out"), tokens), name + "layer_norm3");

    const auto told = project(plan_, tokens, prompt_, {{out + "k_proj", true}, {out + "v_proj", false}});
    image =
        norm(plan_.gemm(attend(seen[2], told[0], told[1]), plan_.layer(out + "o_proj"), image), name + "layer_norm4");
  }

  /// `seen` starts with the picture's keys and values.
  Value read_image(const std::string& name, const std::vector<Value>& seen) {
    const Value queries = project(plan_, tokens, prompt_, {{name + "q_proj", true}})[0];
    return plan_.gemm(attend(queries, seen[0], seen[1]), plan_.layer(name + "o_proj"), tokens);
  }

  Value attend(const Value& queries, const Value& keys, const Value& values) {
    return plan_.attend(queries, keys, values, {.heads = decoder_heads});
  }

  Value norm(const Value& x, const std::string& name) { return plan_.norm(x, plan_.layer(name), decoder_epsilon); }

  Plan& plan_;
  Value prompt_;
  Value places_;
};

/// A transposed convolution of 2x2 with a step of 2, as the GEMM that Enlarge completes.
Layer upscaling(Plan& plan, const std::string& name) {
  return plan.layer(name, [&](Weights& weights) {
    const Affine published = weights.affine(name);
    const int channels = published.bias.columns;
    return Affine{
        {4 * channels, published.weight.rows,
         [&](int output, int input) { return published.weight(input, output % channels * 4 + output / channels); }},
        {1, 4 * channels, [&](int, int output) { return published.bias(0, output % channels); }}};
  });
}

/// Each output token has a small network of its own. They run as one, on a row for each picture.
Value output_heads(Plan& plan, Value tokens) {
  tokens.stride *= tokens.rows / plan.batch();
  tokens.rows = plan.batch();
  tokens.columns *= DrawMasks::head_count;
  const auto layer = [&](const std::string& part, int outputs) {
    return plan.layer("output heads" + part, [&](Weights& weights) {
      std::vector<Affine> heads{weights.affine("mask_decoder.pred_obj_score_head" + part),
                                weights.affine("mask_decoder.iou_prediction_head" + part)};
      for (int candidate = 0; candidate < candidates; ++candidate) {
        heads.push_back(weights.affine("mask_decoder.output_hypernetworks_mlps." + std::to_string(candidate) + part));
      }
      return block_diagonal(heads, outputs);
    });
  };
  Value x = plan.gemm(tokens, layer(".proj_in", feature_channels), Activation::relu);
  x = plan.gemm(x, layer(".layers.0", feature_channels), Activation::relu);
  return plan.gemm(x, layer(".proj_out", DrawMasks::channels));
}

}  // namespace

Matrix output_tokens(const std::function<Matrix(const std::string&)>& published) {
  return stacked({published("mask_decoder.obj_score_token.weight"), published("mask_decoder.iou_token.weight"),
                  published("mask_decoder.mask_tokens.weight")});
}

Value decode_masks(Plan& plan, const Features& features, Value image, const Value& prompt, Scores* scores,
                   std::int8_t* logits) {
  const TwoWayTransformer transformer(plan, std::move(image), prompt);
  Value x = plan.enlarge(plan.gemm(transformer.image, upscaling(plan, "mask_decoder.upscale_conv1")), features.middle);
  x = plan.norm(x, plan.layer("mask_decoder.upscale_layer_norm"), 1e-6F, true);
  x = plan.gemm(x, upscaling(plan, "mask_decoder.upscale_conv2"));
  const Value heads = output_heads(plan, transformer.tokens);
  plan.append(DrawMasks{{x, features.fine, {}, plan.side_of(x)}, heads, scores, logits});
  return transformer.tokens;
}

}  // namespace saccade::sam2
