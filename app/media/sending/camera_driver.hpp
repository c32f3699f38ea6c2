#pragma once

#include <cstdint>
#include <span>

namespace saccade {

/// The kernel's side of an open virtual camera. A call that fails returns false, with errno set.
class CameraDriver {
 public:
  virtual ~CameraDriver() = default;

  /// As ioctl(2).
  [[nodiscard]] virtual bool control(unsigned long request, void* argument) = 0;
  /// As write(2), of which the driver takes each for one picture.
  [[nodiscard]] virtual bool take(std::span<const std::uint8_t> picture) = 0;
};

}  // namespace saccade
