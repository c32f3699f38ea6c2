#pragma once

#include <string>
#include <vector>

namespace saccade {

struct CameraMode {
  std::string format;  ///< A four-character code, such as "MJPG" or "YUYV".
  int width = 0;
  int height = 0;
  double fps = 0;  ///< The highest at this size.
};

struct Camera {
  int number = 0;  ///< The N of "camera:N" and of /dev/videoN.
  std::string name;
  std::vector<CameraMode> modes;
  std::string fault;  ///< Why it cannot be opened, and what to do; empty if it can.
};

/// The V4L2 devices that capture video. Quick, and it disturbs no camera that is in use.
[[nodiscard]] std::vector<Camera> list_cameras();

}  // namespace saccade
