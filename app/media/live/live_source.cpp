#include "media/live/live_source.hpp"

#include <fmt/format.h>

#include <atomic>
#include <condition_variable>
#include <saccade/errors.hpp>
#include <thread>

#include "io/channel.hpp"

namespace saccade {
namespace {

class LiveSource final : public Source {
 public:
  LiveSource(std::unique_ptr<Feed> feed, Warn warn)
      : feed_(std::move(feed)), warn_(std::move(warn)), info_(feed_->info()), captured_s_(wall_time_s()) {
    info_.live = true;
    thread_ = std::jthread([this](const std::stop_token& stop) {
      try {
        run(stop);
      } catch (...) {
        failure_ = std::current_exception();
        newest_.close();
      }
    });
  }

  SourceInfo info() const override { return info_; }

  bool wait(std::chrono::milliseconds timeout) override { return newest_.wait(timeout); }

  std::optional<Frame> read() override {
    std::optional<Arrival> arrival = newest_.pop();
    if (!arrival) std::rethrow_exception(failure_);
    latency_s_ = wall_time_s() - arrival->wall_s;
    Frame& frame = arrival->frame;
    if (next_ == 0) {
      origin_s_ = frame.time_s;
      dropped_before_start_ = newest_.dropped();
    }
    frame.sound_time_s = frame.time_s;
    frame.time_s -= origin_s_;
    frame.index = next_++;
    return std::move(frame);
  }

  void seek(std::int64_t /*index*/) override {
    throw InputError(fmt::format("'{}' is live, and cannot seek", info_.name));
  }

  LiveStatus live_status() const override {
    const bool overdue = wall_time_s() - captured_s_ > std::max(1.0, 4 / info_.fps);
    const std::int64_t uncounted = dropped_before_start_;
    return {reconnecting_ || overdue, uncounted < 0 ? 0 : newest_.dropped() - uncounted, latency_s_};
  }

 private:
  struct Arrival {
    Frame frame;
    double wall_s;
  };

  void run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      if (std::optional<Frame> frame = feed_->read(stop)) {
        if (reconnecting_.exchange(false)) warn_(fmt::format("'{}' is back", info_.name));
        captured_s_ = wall_time_s();
        newest_.push({std::move(*frame), captured_s_});
      } else if (!stop.stop_requested()) {
        if (!reconnecting_.exchange(true)) warn_(fmt::format("'{}' has stopped; reconnecting", info_.name));
        reconnect(stop);
      }
    }
  }

  void reconnect(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      pause_for(0.3, stop);
      try {
        if (!stop.stop_requested()) feed_->reconnect(stop);
        return;
      } catch (const InputError&) {
        continue;
      }
    }
  }

  std::unique_ptr<Feed> feed_;
  Warn warn_;
  SourceInfo info_;
  Channel<Arrival> newest_{1, WhenFull::drop_oldest};
  std::exception_ptr failure_;
  std::int64_t next_ = 0;
  double origin_s_ = 0;
  std::atomic<std::int64_t> dropped_before_start_ = -1;  ///< Negative until the first read.
  std::atomic<double> captured_s_;
  std::atomic<double> latency_s_ = 0;
  std::atomic<bool> reconnecting_ = false;
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<Source> make_live_source(std::unique_ptr<Feed> feed, Warn warn) {
  return std::make_unique<LiveSource>(std::move(feed), std::move(warn));
}

double wall_time_s() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void pause_for(double seconds, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, std::chrono::duration<double>(seconds), [] { return false; });
}

}  // namespace saccade
