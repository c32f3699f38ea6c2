#include "run/close_ups.hpp"

#include <algorithm>
#include <saccade/errors.hpp>
#include <thread>

#include "core/cpu/cores.hpp"

namespace saccade::project {

PackedMask CloseUps::of(const Frame& frame, const Observation& row) {
  if (row.mask.empty() || !open_model()) return row.mask;
  if (frame.index != frame_.index || frame.pixels != frame_.pixels) made_.clear();
  frame_ = frame;
  take_started(frame.index);
  Made& made = made_[row.id];
  if (made.rough == row.mask) return made.fine;
  const auto make_it = [&](int worker) { return make(frame, {&row, 1}, worker).at(row.id); };
  made = workers_ ? workers_->start(make_it).get() : make_it(0);
  return made.fine;
}

void CloseUps::start(const Frame& frame, std::vector<Observation> rows) {
  std::erase_if(rows, [](const Observation& row) { return row.mask.empty(); });
  if (rows.empty() || lacks_memory_ || !open_model()) return;
  if (!workers_) {
    pipelines_.resize(std::max(frames_ahead() - 1, 1));
    workers_.emplace(static_cast<int>(pipelines_.size()));
  }
  started_[frame.index] =
      workers_->start([this, frame, rows = std::move(rows)](int worker) { return make(frame, rows, worker); });
}

int CloseUps::frames_ahead() const {
  constexpr int cores_a_worker = 4, most_workers = 3;
  const int workers = std::min(cpu::threads_for(settings_.threads) / cores_a_worker, most_workers);
  return settings_.backend == Backend::cuda && workers > 0 ? workers + 1 : 0;
}

CloseUps::Batch CloseUps::make(const Frame& frame, std::span<const Observation> rows, int worker) {
  std::unique_ptr<Pipeline>& pipeline = pipelines_[worker];
  if (!pipeline)
    pipeline =
        std::make_unique<Pipeline>(PipelineConfig{.settings = settings_, .model = opened_, .progress = progress_});
  Batch batch;
  for (const Observation& row : rows)
    batch[row.id] = {row.mask, PackedMask(pipeline->close_up(frame, row.mask.unpacked()))};
  return batch;
}

bool CloseUps::open_model() {
  if (!opened_ && model_.seems_usable()) opened_ = model_.open();
  return opened_ != nullptr;
}

void CloseUps::take_started(std::int64_t frame) {
  started_.erase(started_.begin(), started_.lower_bound(frame));
  auto started = started_.extract(frame);
  if (!started) return;
  try {
    made_ = started.mapped().get();
  } catch (const DeviceMemoryError&) {
    // The GPU may yet have room for one pipeline.
    lacks_memory_ = true;
    workers_.reset();
    started_.clear();
    pipelines_.clear();
    pipelines_.resize(1);
  }
}

}  // namespace saccade::project
