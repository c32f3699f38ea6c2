#pragma once

#include <functional>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "fovea/model_choice.hpp"
#include "io/workers.hpp"
#include "library/pipeline.hpp"

namespace saccade::project {

/// Makes the masks that are written finer than those that are tracked and stored. It has pipelines of its own, so it
/// changes no row, and it serves rows of any age.
class CloseUps {
 public:
  /// The settings' backend is `cuda` or `cpu`.
  CloseUps(const Settings& settings, ModelLocation model, segmentation::Progress progress)
      : settings_(settings), model_(std::move(model)), progress_(std::move(progress)), pipelines_(1) {}

  /// The row's own mask stands where there is no model to run.
  [[nodiscard]] PackedMask of(const Frame& frame, const Observation& row);

  /// Has the close-ups of a file's frame made on another thread, for of() to find. Frames must come in order.
  void start(const Frame& frame, std::vector<Observation> rows);

  /// How many frames ahead start() should be, or 0 where it gains nothing. Most of a close-up is the host's work or its
  /// wait for the GPU, so several fit side by side, whereas on the CPU one takes all cores.
  [[nodiscard]] int frames_ahead() const;

 private:
  struct Made {
    PackedMask rough;
    PackedMask fine;
  };

  using Batch = std::map<TargetId, Made>;

  [[nodiscard]] Batch make(const Frame& frame, std::span<const Observation> rows, int worker);
  [[nodiscard]] bool open_model();
  void take_started(std::int64_t frame);

  Settings settings_;
  ModelLocation model_;
  segmentation::Progress progress_;
  SharedModel opened_;
  std::vector<std::unique_ptr<Pipeline>> pipelines_;  ///< One for each worker, made on first use.
  Frame frame_;
  Batch made_;  ///< On `frame_`, for the next output that asks.
  std::map<std::int64_t, std::future<Batch>> started_;
  bool lacks_memory_ = false;
  std::optional<Workers> workers_;
};

}  // namespace saccade::project
