#include "media/read_ahead.hpp"

#include <atomic>
#include <exception>
#include <mutex>
#include <thread>

#include "io/channel.hpp"

namespace saccade {
namespace {

constexpr std::int64_t depth = 4;

class ReadAhead final : public Source {
 public:
  ReadAhead(std::unique_ptr<Source> source, std::stop_source closing, const std::stop_token& stop)
      : source_(std::move(source)), closing_(std::move(closing)), on_stop_(stop, [this] { closing_.request_stop(); }) {}
  ~ReadAhead() override {
    closing_.request_stop();
    stop();
  }

  SourceInfo info() const override { return source_->info(); }

  std::optional<Frame> read() override {
    if (last_ && last_->index == next_) {
      ++next_;
      return last_;
    }
    if (!frames_) start();
    std::optional<Frame> frame = frames_->pop();
    while (frame && frame->index < next_) frame = frames_->pop();
    if (!frame && failure_) std::rethrow_exception(failure_);
    if (frame) next_ = frame->index + 1;
    if (can_seek_) last_ = frame;
    return frame;
  }

  bool wait(std::chrono::milliseconds timeout) override {
    if (last_ && last_->index == next_) return true;
    if (!frames_) start();
    return frames_->wait(timeout);
  }

  std::optional<Frame> upcoming() const override { return frames_ ? frames_->peek() : std::nullopt; }

  void seek(std::int64_t index) override {
    // The source may be past a frame that is about to come or has just come, and would have to go back for it.
    const std::int64_t first = last_ ? last_->index : next_;
    const bool is_at_hand = frames_ && index >= first && index <= next_ + depth + 1;
    if (!is_at_hand) {
      last_.reset();
      stop();
      source_->seek(index);
    }
    next_ = index;
  }

  std::int64_t decodes_from(std::int64_t index) override {
    const std::unique_lock lock = borrow_source();
    return source_->decodes_from(index);
  }

  std::int64_t frame_at(double time_s) override {
    const std::unique_lock lock = borrow_source();
    return source_->frame_at(time_s);
  }

  std::optional<double> listed_time(std::int64_t index) override {
    const std::unique_lock lock = borrow_source();
    return source_->listed_time(index);
  }

 private:
  void start() {
    failure_ = nullptr;
    is_stopping_ = false;
    frames_.emplace(depth, WhenFull::wait);
    reader_ = std::thread([this] {
      try {
        while (std::optional<Frame> frame = read_source()) {
          if (!frames_->push(std::move(*frame))) return;
        }
      } catch (...) {
        failure_ = std::current_exception();
      }
      frames_->close();
    });
  }

  /// A long seek is made in slices, so that it can be given up, and keeps nobody else from the source.
  std::optional<Frame> read_source() {
    constexpr std::chrono::milliseconds slice(5);
    while (!is_stopping_) {
      const std::unique_lock lock = borrow_source();
      if (source_->wait(slice)) return source_->read();
    }
    return std::nullopt;
  }

  /// Whoever waits holds the gate, so the thread that has the source cannot take it again first.
  std::unique_lock<std::mutex> borrow_source() {
    const std::lock_guard gate(gate_);
    return std::unique_lock(source_in_use_);
  }

  void stop() {
    if (!reader_.joinable()) return;
    is_stopping_ = true;
    frames_->close();
    reader_.join();
    frames_.reset();
  }

  std::unique_ptr<Source> source_;
  std::stop_source closing_;
  std::stop_callback<std::function<void()>> on_stop_;
  bool can_seek_ = source_->info().seekable;
  std::mutex gate_;
  std::mutex source_in_use_;
  std::atomic<bool> is_stopping_ = false;
  std::optional<Frame> last_;  ///< What read() gave last, of a source that can seek.
  std::optional<Channel<Frame>> frames_;
  std::exception_ptr failure_;
  std::int64_t next_ = 0;
  std::thread reader_;
};

}  // namespace

std::unique_ptr<Source> read_ahead(std::unique_ptr<Source> source, std::stop_source closing,
                                   const std::stop_token& stop) {
  return std::make_unique<ReadAhead>(std::move(source), std::move(closing), stop);
}

}  // namespace saccade
