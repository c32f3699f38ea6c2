#include "core/fovea/network/passes.hpp"

#include <algorithm>

#include "core/fovea/network/encodings.hpp"

namespace saccade::fovea {
namespace {

constexpr const char* blank_token = "prompt_encoder.not_a_point_embed.weight";

/// A copy of the host's requests that is quick for the backend to read.
template <class Request>
const Request* fetched(Plan& plan, const Request* on_host) {
  auto* copy = plan.reserve<Request>(plan.batch());
  plan.append(Copy{copy, on_host, plan.batch() * static_cast<int>(sizeof(Request))});
  return copy;
}

/// Without a prompt, one blank token stands for it.
Matrix unprompted_tokens(Weights& weights) {
  const Matrix blank = weights.matrix(blank_token);
  return stacked({output_tokens([&](const std::string& name) { return weights.matrix(name); }), blank, blank});
}

}  // namespace

Decoding::Decoding(Plan& plan, const Features& features, Value image, const Value& prompt)
    : side_(plan.side_of(features.fine)) {
  const int score_bytes = plan.batch() * static_cast<int>(sizeof(Scores));
  const int bytes = score_bytes + plan.batch() * candidates * side_ * side_;
  auto* results = plan.reserve<std::int8_t>(bytes);
  auto* on_host = plan.reserve_on_host<std::int8_t>(bytes);
  const Value tokens =
      decode_masks(plan, features, std::move(image), prompt, reinterpret_cast<Scores*>(results), results + score_bytes);
  plan.append(Copy{on_host, results, bytes});
  scores_ = reinterpret_cast<const Scores*>(on_host);
  logits_ = on_host + score_bytes;
  decode_ = plan.compile();
  if (side_ != look_logits) return;
  memory_requests_ = plan.reserve_on_host<MemoryRequest>(plan.batch());
  encode_memory(plan, features.coarse, tokens, fetched(plan, memory_requests_));
  remember_ = plan.compile();
}

Answer Decoding::answer(int picture) const {
  return {scores_[picture], logits_ + picture * candidates * side_ * side_, side_};
}

LookPass::LookPass(Device& device, Parameters& parameters, int batch)
    : device_(device), plan_(device, parameters, batch), requests_(plan_.reserve_on_host<LookRequest>(batch)) {
  const LookRequest* requests = fetched(plan_, requests_);
  const Features features = encode_image(plan_, requests, look_side);
  Value image = attend_to_memory(plan_, features.coarse, requests);
  const Value tokens = plan_.repeat(plan_.table("unprompted tokens", unprompted_tokens));
  decoding_ = std::make_unique<Decoding>(plan_, features, std::move(image), tokens);
}

Decoding& LookPass::run(std::span<const LookRequest> requests, const Progress& progress) {
  std::ranges::copy(requests, requests_);
  decoding_->run(progress);
  device_.wait();
  return *decoding_;
}

PromptPass::PromptPass(Device& device, Parameters& parameters, int side)
    : device_(device),
      side_(side),
      plan_(device, parameters, 1),
      request_(plan_.reserve_on_host<LookRequest>(1)),
      outputs_(output_tokens([&](const std::string& name) { return parameters.matrix(name); })),
      frequencies_(parameters.matrix("shared_image_embedding.positional_embedding")),
      kinds_(parameters.matrix("prompt_encoder.point_embed.weight")),
      blank_(parameters.matrix(blank_token)),
      features_(encode_image(plan_, fetched(plan_, request_), side)),
      encode_(plan_.compile()) {}

void PromptPass::encode(const tracking::Sampler& crop, const Progress& progress) {
  request_->crop = crop;
  encode_->run(progress);
  device_.wait();
}

Decoding& PromptPass::decode(std::span<const PromptPoint> points) {
  // The network was trained on the numbers of pixels, to which it adds a half.
  const float half_pixel = 0.5F / static_cast<float>(side_);
  std::vector<tracking::Vec2> places;
  for (const PromptPoint& point : points) places.push_back(point.place + tracking::Vec2{half_pixel, half_pixel});
  const Matrix placed = fourier_places(frequencies_, places);
  const Matrix prompt(placed.rows, placed.columns, [&](int point, int channel) {
    return placed(point, channel) + kinds_(static_cast<int>(points[point].kind), channel);
  });
  const Matrix tokens = stacked({outputs_, prompt, blank_});

  Prompted& prompted = by_token_count_[tokens.rows];
  if (!prompted.decoding) {
    prompted.tokens = plan_.reserve_on_host<float>(tokens.rows * tokens.columns);
    const Value imported = plan_.make(tokens.rows, tokens.columns);
    plan_.append(Import{{prompted.tokens, tokens.rows, tokens.columns, tokens.columns}, imported});
    prompted.decoding = std::make_unique<Decoding>(plan_, features_, without_memory(plan_, features_.coarse), imported);
  }
  std::ranges::copy(tokens.values, prompted.tokens);
  prompted.decoding->run({});
  device_.wait();
  return *prompted.decoding;
}

}  // namespace saccade::fovea
