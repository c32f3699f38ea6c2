#include "media/recording/sound_packets.hpp"

#include <algorithm>
#include <cmath>

#include "media/libav/demuxer.hpp"
#include "media/libav/sound_relay.hpp"

namespace saccade::av {
namespace {

/// Their times never go back.
class FilePackets final : public SoundPackets {
 public:
  FilePackets(const Soundtrack& soundtrack, int track, double start_s)
      : demuxer_(file_url(soundtrack.file), Demuxer::Content::video) {
    demuxer_.select(soundtrack.streams.at(track));
    const double tick_s = av_q2d(stream().time_base);
    shift_ = -std::llround((soundtrack.origin_s + start_s) / tick_s);
    // Seeks land roughly. If one fails, reading from the beginning finds the place all the same.
    constexpr double run_up_s = 5;
    const std::int64_t early = -shift_ - std::llround(run_up_s / tick_s);
    if (start_s > run_up_s) av_seek_frame(&demuxer_.container(), stream().index, early, AVSEEK_FLAG_BACKWARD);
    do {
      advance();
    } while (current_ != nullptr && current_->pts + current_->duration <= 0);
  }

  const AVStream& stream() const override { return demuxer_.stream(); }
  AVPacket* current() override { return current_; }
  bool is_relayed() const override { return false; }

  void advance() override {
    current_ = demuxer_.read();
    if (current_ == nullptr) return;
    std::int64_t pts = current_->pts == AV_NOPTS_VALUE ? expected_.value_or(0) : current_->pts + shift_;
    if (expected_ && pts <= previous_) {
      shift_ += *expected_ - pts;
      pts = *expected_;
    }
    previous_ = current_->dts = current_->pts = pts;
    expected_ = pts + std::max<std::int64_t>(1, current_->duration);
  }

 private:
  Demuxer demuxer_;
  std::int64_t shift_ = 0;
  std::int64_t previous_ = 0;
  std::optional<std::int64_t> expected_;
  AVPacket* current_ = nullptr;
};

class RelayedPackets final : public SoundPackets {
 public:
  RelayedPackets(std::shared_ptr<const SoundRelay> relay, int track, double start_s)
      : relay_(std::move(relay)), track_(track), start_(std::llround(start_s / av_q2d(stream().time_base))) {}

  const AVStream& stream() const override { return relay_->stream(track_); }
  bool is_relayed() const override { return true; }
  void advance() override { current_.reset(); }

  AVPacket* current() override {
    while (!current_ && (current_ = relay_->next(track_, place_))) {
      current_->dts = current_->pts -= start_;
      if (current_->pts + current_->duration <= 0) current_.reset();
    }
    return current_.get();
  }

 private:
  std::shared_ptr<const SoundRelay> relay_;
  int track_;
  std::int64_t start_;
  std::int64_t place_ = 0;
  Packet current_;
};

}  // namespace

int track_count(const Soundtrack& soundtrack) {
  return soundtrack.relay ? soundtrack.relay->track_count() : static_cast<int>(soundtrack.streams.size());
}

std::unique_ptr<SoundPackets> open_sound(const Soundtrack& soundtrack, int track, const Frame& first) {
  if (soundtrack.relay) return std::make_unique<RelayedPackets>(soundtrack.relay, track, first.sound_time_s);
  return std::make_unique<FilePackets>(soundtrack, track, first.time_s);
}

}  // namespace saccade::av
