#include "media/recording/encoding_line.hpp"

#include <algorithm>
#include <utility>

#include "core/cpu/cores.hpp"

namespace saccade::av {
namespace {

/// ProRes takes three times as long to encode as to convert to.
int converters_for(int most) { return std::clamp(cpu::usable_cores() / 3, 1, most); }

}  // namespace

EncodingLine::EncodingLine(VideoWriter& writer, int most_at_once)
    : writer_(writer),
      scalers_(converters_for(most_at_once)),
      converters_(static_cast<int>(scalers_.size())),
      items_(scalers_.size(), WhenFull::wait),
      thread_([this] {
        try {
          while (std::optional<Item> item = items_.pop()) writer_.write(item->picture.get(), item->times);
        } catch (...) {
          failure_ = std::current_exception();
          items_.close();
        }
      }) {}

void EncodingLine::write(YuvPicture canvas, const Frame& times) {
  auto convert = [this, canvas = std::move(canvas)](int worker) { return writer_.converted(canvas, scalers_[worker]); };
  if (!items_.push({converters_.start(std::move(convert)), times})) drain();
}

void EncodingLine::drain() {
  join();
  if (failure_) std::rethrow_exception(failure_);
}

void EncodingLine::join() {
  items_.close();
  if (thread_.joinable()) thread_.join();
}

}  // namespace saccade::av
