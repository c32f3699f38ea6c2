#pragma once

#include "media/libav/libav.hpp"

namespace saccade::av {

/// A decoder of this codec that can use NVDEC, or null.
[[nodiscard]] const AVCodec* find_nvdec_decoder(AVCodecID id);

/// libav's handle on the CUDA context that the tracker uses, so that it can read decoded frames where they lie.
/// Throws DeviceError.
[[nodiscard]] Buffer open_cuda_device();

/// The stream on which a frame that NVDEC decoded is completed.
[[nodiscard]] Stream stream_of(const AVFrame& frame);

}  // namespace saccade::av
