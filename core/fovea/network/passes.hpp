#pragma once

#include <span>

#include "core/fovea/network/parts.hpp"

// The network's parts, put together for its two uses and ready to run. What a run gives lasts until the next.
namespace saccade::fovea {

/// The network's word on one crop.
struct Answer {
  Scores scores;
  const std::int8_t* logits;  ///< By candidate, row and column.
  int side;                   ///< Of a candidate's logits.

  [[nodiscard]] const std::int8_t* candidate(int index) const { return logits + index * side * side; }
};

/// The decoder's results on their way to the host, and the memory encoder that may follow it.
class Decoding {
 public:
  /// Compiles all that the plan holds so far, and the decoder after it.
  Decoding(Plan& plan, const Features& features, Value image, const Value& prompt);

  void run(const Progress& progress) { decode_->run(progress); }
  [[nodiscard]] Answer answer(int picture) const;

  /// For crops of `look_side`: one for each picture, to be filled in before remember().
  [[nodiscard]] MemoryRequest& memory_request(int picture) { return memory_requests_[picture]; }
  /// May return before it is done.
  void remember() { remember_->run({}); }

 private:
  int side_;
  const Scores* scores_ = nullptr;
  const std::int8_t* logits_ = nullptr;
  MemoryRequest* memory_requests_ = nullptr;
  std::unique_ptr<Program> decode_;
  std::unique_ptr<Program> remember_;
};

/// Finds a batch of targets by their memories, in one program.
class LookPass {
 public:
  LookPass(Device& device, Parameters& parameters, int batch);

  /// Takes a request for each picture of the batch.
  Decoding& run(std::span<const LookRequest> requests, const Progress& progress);

 private:
  Device& device_;
  Plan plan_;
  LookRequest* requests_;
  std::unique_ptr<Decoding> decoding_;
};

struct PromptPoint {
  /// In the order of the published embeddings.
  enum class Kind : std::uint8_t { outside, inside, top_left, bottom_right };
  tracking::Vec2 place;  ///< From 0 to 1 across the crop.
  Kind kind;
};

/// Outlines what points mean in one crop, which is encoded once for any number of prompts.
class PromptPass {
 public:
  PromptPass(Device& device, Parameters& parameters, int side);

  void encode(const tracking::Sampler& crop, const Progress& progress);
  Decoding& decode(std::span<const PromptPoint> points);

 private:
  struct Prompted {
    float* tokens = nullptr;
    std::unique_ptr<Decoding> decoding;
  };

  Device& device_;
  int side_;
  Plan plan_;
  LookRequest* request_;
  Matrix outputs_;
  Matrix frequencies_;
  Matrix kinds_;
  Matrix blank_;
  Features features_;
  std::unique_ptr<Program> encode_;
  std::map<int, Prompted> by_token_count_;
};

}  // namespace saccade::fovea
