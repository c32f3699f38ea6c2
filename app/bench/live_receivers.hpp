#pragma once

#include <atomic>
#include <future>
#include <vector>

#include "io/addresses.hpp"
#include "io/descriptor.hpp"
#include "media/sending/camera_driver.hpp"

// The far ends of the live rows. Their times are those of wall_time_s(). Each has room for `expected` of them from the
// start, so that it adds nothing to the growth of memory.
namespace saccade::bench {

/// Receives datagrams on loopback.
class DatagramTimer {
 public:
  /// Throws Unavailable.
  explicit DatagramTimer(std::size_t expected);
  ~DatagramTimer() { is_over_ = true; }

  [[nodiscard]] const HostAndPort& address() const { return address_; }
  /// When each came. For once the sender has finished; an earlier silence is only a delay.
  [[nodiscard]] std::vector<double> times() {
    is_over_ = true;
    return times_.get();
  }

 private:
  Descriptor socket_;
  HostAndPort address_;
  std::atomic<bool> is_over_ = false;
  std::future<std::vector<double>> times_;
};

/// Stands in for v4l2loopback. It agrees to any format, and like the driver has the kernel copy each picture into a
/// buffer of its own, which here is a file in memory.
class PictureTimer final : public CameraDriver {
 public:
  struct Taken {
    double time_s;
    int sample;
  };

  /// `sampled` is the place in each picture of the byte to keep. Throws Unavailable.
  PictureTimer(std::size_t expected, std::size_t sampled);

  bool control(unsigned long /*request*/, void* /*argument*/) override { return true; }
  bool take(std::span<const std::uint8_t> picture) override;

  /// Once nothing more is sent.
  [[nodiscard]] const std::vector<Taken>& taken() const { return taken_; }

 private:
  Descriptor buffer_;
  std::size_t sampled_;
  std::vector<Taken> taken_;
};

}  // namespace saccade::bench
