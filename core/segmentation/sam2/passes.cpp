#include "core/segmentation/sam2/passes.hpp"

#include <algorithm>
#include <future>
#include <utility>

#include "core/segmentation/sam2/encodings.hpp"

namespace saccade::sam2 {
namespace {

constexpr const char* blank_token = "prompt_encoder.not_a_point_embed.weight";

/// A copy of the host's requests that is quick for the backend to read.
const CropRequest* fetched(Plan& plan, const CropRequest* on_host) {
  auto* copy = plan.reserve<CropRequest>(plan.batch());
  plan.append(Copy{copy, on_host, plan.batch() * static_cast<int>(sizeof(CropRequest))});
  return copy;
}

/// Without a prompt, one blank token stands for it.
Value unprompted_tokens(Plan& plan) {
  return plan.repeat(plan.table("unprompted tokens", [](Weights& weights) {
    const Matrix blank = weights.matrix(blank_token);
    return stacked({output_tokens([&](const std::string& name) { return weights.matrix(name); }), blank, blank});
  }));
}

}  // namespace

Decoding::Decoding(Plan& plan, const Features& features, Value image, const Value& prompt, bool remembers)
    : batch_(plan.batch()), side_(plan.side_of(features.fine)) {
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
  if (!remembers) return;
  // The requests and their logits share a buffer, so that one copy brings both.
  const int request_bytes = batch_ * static_cast<int>(sizeof(MemoryRequest));
  const int kept_bytes = request_bytes + batch_ * side_ * side_;
  auto* noted = plan.reserve_on_host<std::int8_t>(kept_bytes);
  auto* kept = plan.reserve<std::int8_t>(kept_bytes);
  memory_requests_ = reinterpret_cast<MemoryRequest*>(noted);
  kept_logits_ = noted + request_bytes;
  plan.append(Copy{kept, noted, kept_bytes});
  encode_memory(plan, features.coarse, tokens, reinterpret_cast<MemoryRequest*>(kept), kept + request_bytes,
                {side_ * logit_stride});
  remember_ = plan.compile();
}

Prediction Decoding::prediction(int picture) const {
  return {scores_[picture], logits_ + picture * candidates * side_ * side_, side_};
}

void Decoding::keep(int picture, const MemoryRequest& request, std::span<const std::int8_t> logits) {
  if (!std::exchange(has_noted_, true)) std::fill_n(memory_requests_, batch_, MemoryRequest{});
  memory_requests_[picture] = request;
  std::ranges::copy(logits, kept_logits_ + picture * side_ * side_);
}

void Decoding::remember(bool at_leisure) {
  if (!std::exchange(has_noted_, false)) return;
  if (at_leisure) return remember_->run_beside();
  remember_->run({});
}

PropagationPass::PropagationPass(Device& device, WeightCache& cache, CropShape shape, int batch)
    : device_(device), plan_(device, cache, batch), requests_(plan_.reserve_on_host<CropRequest>(batch)) {
  const CropRequest* requests = fetched(plan_, requests_);
  const Features features = encode_image(plan_, requests, shape.side);
  Value image = attend_to_memory(plan_, features.coarse, requests, shape);
  decoding_ = std::make_unique<Decoding>(plan_, features, std::move(image), unprompted_tokens(plan_), true);
}

Decoding& PropagationPass::run(std::span<const CropRequest> requests, const Progress& progress) {
  std::fill(std::ranges::copy(requests, requests_).out, requests_ + batch(), requests.back());
  decoding_->run(progress);
  device_.wait();
  return *decoding_;
}

PromptPass::PromptPass(Device& device, WeightCache& cache, int side, bool remembers)
    : device_(device),
      side_(side),
      remembers_(remembers),
      plan_(device, cache, 1),
      request_(plan_.reserve_on_host<CropRequest>(1)),
      outputs_(output_tokens([&](const std::string& name) { return cache.matrix(name); })),
      frequencies_(cache.matrix("shared_image_embedding.positional_embedding")),
      kinds_(cache.matrix("prompt_encoder.point_embed.weight")),
      blank_(cache.matrix(blank_token)),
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
    plan_.discard();  // An earlier try may have run out of memory halfway.
    prompted.tokens = plan_.reserve_on_host<float>(tokens.rows * tokens.columns);
    const Value imported = plan_.make(tokens.rows, tokens.columns);
    plan_.append(Import{{prompted.tokens, tokens.rows, tokens.columns, tokens.columns}, imported});
    prompted.decoding =
        std::make_unique<Decoding>(plan_, features_, without_memory(plan_, features_.coarse), imported, remembers_);
  }
  std::ranges::copy(tokens.values, prompted.tokens);
  prompted.decoding->run({});
  device_.wait();
  return *prompted.decoding;
}

// The plans are never run, so they need no requests, and any features will do.
void load_weights(const std::function<std::unique_ptr<Device>()>& make_device, WeightCache& cache, CropShape shape) {
  std::future<void> encoder = std::async(std::launch::async, [&] {
    const std::unique_ptr<Device> device = make_device();
    Plan plan(*device, cache, 1);
    static_cast<void>(encode_image(plan, nullptr, shape.side));
  });
  const std::unique_ptr<Device> device = make_device();
  Plan plan(*device, cache, 1);
  const Features features{plan.make_pictures(shape.logit_side(), DrawMasks::channels),
                          plan.make_pictures(shape.logit_side() / 2, 2 * DrawMasks::channels),
                          plan.make_pictures(shape.token_side(), feature_channels)};
  const Value tokens =
      decode_masks(plan, features, without_memory(plan, features.coarse), unprompted_tokens(plan), nullptr, nullptr);
  encode_memory(plan, features.coarse, tokens, nullptr, nullptr, shape);
  static_cast<void>(attend_to_memory(plan, features.coarse, nullptr, shape));
  encoder.get();
}

}  // namespace saccade::sam2
