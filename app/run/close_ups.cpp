#include "run/close_ups.hpp"

namespace saccade::project {

PackedMask CloseUps::of(const Frame& frame, const Observation& row) {
  if (row.mask.empty()) return {};
  if (!pipeline_) {
    if (!model_.seems_usable()) return row.mask;
    pipeline_ = std::make_unique<Pipeline>(
        PipelineConfig{.settings = settings_, .model = model_.open(), .progress = progress_});
  }
  if (frame.index != frame_.index || frame.pixels != frame_.pixels) made_.clear();
  frame_ = frame;
  Made& made = made_[row.id];
  if (made.rough != row.mask) made = {row.mask, PackedMask(pipeline_->close_up(frame, row.mask.unpacked()))};
  return made.fine;
}

}  // namespace saccade::project
