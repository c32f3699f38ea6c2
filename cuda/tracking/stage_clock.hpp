#pragma once

#include <vector>

#include "core/tracking/stage_times.hpp"
#include "cuda/resources.hpp"

namespace saccade::cuda {

/// Times the stages on a stream by the events between them.
class StageClock {
 public:
  void restart(cudaStream_t stream) {
    stream_ = stream;
    names_.clear();
    mark({});
  }

  /// Ends the stage that has just been queued.
  void mark(std::string_view name) {
    if (events_.size() == names_.size()) events_.push_back(make_event(cudaEventDefault));
    check(cudaEventRecord(events_[names_.size()].get(), stream_));
    names_.push_back(name);
  }

  /// Waits for the last stage.
  void collect(std::vector<StageTime>& times) const {
    check(cudaEventSynchronize(events_[names_.size() - 1].get()));
    for (std::size_t stage = 1; stage < names_.size(); ++stage) {
      float milliseconds = 0;
      check(cudaEventElapsedTime(&milliseconds, events_[stage - 1].get(), events_[stage].get()));
      tracking::add_stage_time(times, {names_[stage], milliseconds});
    }
  }

 private:
  cudaStream_t stream_ = nullptr;
  std::vector<OwnedEvent> events_;
  std::vector<std::string_view> names_;
};

}  // namespace saccade::cuda
