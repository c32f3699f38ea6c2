#pragma once

#include <span>

#include "core/segmentation/sam2/parts.hpp"

// The network's parts, put together for its two uses and ready to run. What a run gives lasts until the next.
namespace saccade::sam2 {

/// The decoder's results on their way to the host, and the memory encoder that may follow it.
class Decoding {
 public:
  /// Compiles all that the plan holds so far, and the decoder after it. Only if it `remembers` may keep() be called.
  Decoding(Plan& plan, const Features& features, Value image, const Value& prompt, bool remembers);

  /// May return before the predictions are complete.
  void run(const Progress& progress) { decode_->run(progress); }
  [[nodiscard]] Prediction prediction(int picture) const;

  /// Notes the mask of one picture of the last run, for remember().
  void keep(int picture, const MemoryRequest& request, std::span<const std::int8_t> logits);
  /// Runs the memory encoder, if any mask was noted. It may return before that is done.
  void remember(bool at_leisure);

 private:
  int batch_;
  int side_;  ///< The side of a mask's square of logits.
  const Scores* scores_ = nullptr;
  const std::int8_t* logits_ = nullptr;
  MemoryRequest* memory_requests_ = nullptr;
  std::int8_t* kept_logits_ = nullptr;
  bool has_noted_ = false;
  std::unique_ptr<Program> decode_;
  std::unique_ptr<Program> remember_;
};

/// Finds a batch of targets by their memories, in one program.
class PropagationPass {
 public:
  PropagationPass(Device& device, WeightCache& cache, CropShape shape, int batch);

  [[nodiscard]] int batch() const { return plan_.batch(); }

  /// Takes from one request to a batch of them. The last stands in for any that are missing.
  Decoding& run(std::span<const CropRequest> requests, const Progress& progress);

 private:
  Device& device_;
  Plan plan_;
  CropRequest* requests_;
  std::unique_ptr<Decoding> decoding_;
};

/// Outlines what points mean in one crop, which is encoded once for any number of prompts.
class PromptPass {
 public:
  PromptPass(Device& device, WeightCache& cache, int side, bool remembers);

  void encode(const tracking::Sampler& crop, const Progress& progress);
  Decoding& decode(std::span<const PromptPoint> points);

 private:
  struct Prompted {
    float* tokens = nullptr;
    std::unique_ptr<Decoding> decoding;
  };

  Device& device_;
  int side_;
  bool remembers_;
  Plan plan_;
  CropRequest* request_;
  Matrix outputs_;
  Matrix frequencies_;
  Matrix kinds_;
  Matrix blank_;
  Features features_;
  std::unique_ptr<Program> encode_;
  std::map<int, Prompted> by_token_count_;
};

/// Fills the cache with all that the passes of this shape take. Two threads share the parts, with a device each.
void load_weights(const std::function<std::unique_ptr<Device>()>& make_device, WeightCache& cache, CropShape shape);

}  // namespace saccade::sam2
