#pragma once

#include "io/outlet.hpp"
#include "media/sending/camera_driver.hpp"
#include "media/source.hpp"
#include "media/yuv_picture.hpp"

namespace saccade {

struct SentPicture {
  YuvPicture canvas;
  Frame times;  ///< It has no pixels.
};

/// Connects to a v4l2loopback device, which other programs see as a webcam, or else to `stand_in`. Throws InputError if
/// the device is there, and will never take pictures.
[[nodiscard]] Outlet<SentPicture>::Connect virtual_camera_connector(const std::string& device,
                                                                    const SourceInfo& pictures,
                                                                    const std::shared_ptr<CameraDriver>& stand_in);

}  // namespace saccade
