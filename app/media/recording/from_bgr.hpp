#pragma once

#include "media/yuv_picture.hpp"

namespace saccade {

/// Fills a picture of 8 bits, in its matrix and range, from a BGR image of the same even size on the host. Cameras
/// give BGR, and libswscale takes so long over it that it would be most of a live picture's delay.
void fill_from_bgr(const Image& image, const YuvPicture& to);

}  // namespace saccade
