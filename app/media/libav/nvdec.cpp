#include "media/libav/nvdec.hpp"

#include <saccade/errors.hpp>

#include "media/libav/log.hpp"

#if SACCADE_HAS_CUDA
#include <dlfcn.h>

#include "cuda/resources.hpp"
extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
}
#endif

namespace saccade::av {

const AVCodec* find_nvdec_decoder(AVCodecID id) {
  void* cursor = nullptr;
  while (const AVCodec* codec = av_codec_iterate(&cursor)) {
    if (codec->id != id || av_codec_is_decoder(codec) == 0 || codec->wrapper_name != nullptr) continue;
    for (int i = 0; const AVCodecHWConfig* config = avcodec_get_hw_config(codec, i); ++i) {
      if (config->device_type == AV_HWDEVICE_TYPE_CUDA) return codec;
    }
  }
  return nullptr;
}

#if SACCADE_HAS_CUDA
namespace {

AVCUDADeviceContext* handles_of(const AVHWDeviceContext& device) {
  return static_cast<AVCUDADeviceContext*>(device.hwctx);
}

}  // namespace

// av_hwdevice_ctx_create would make a context of its own, or refuse the runtime's for its scheduling flags.
Buffer open_cuda_device() {
  cuda::check(cudaFree(nullptr));  // makes the runtime's context current, and loads the driver
  const std::unique_ptr<void, int (*)(void*)> driver(dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD), dlclose);
  const auto current_context = reinterpret_cast<decltype(&cuCtxGetCurrent)>(dlsym(driver.get(), "cuCtxGetCurrent"));
  Buffer device(av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA));
  if (!device) throw DeviceError("this FFmpeg was built without NVDEC");
  auto* context = reinterpret_cast<AVHWDeviceContext*>(device->data);
  AVCUDADeviceContext* handles = handles_of(*context);
  // On the default stream, each decoder would wait for the frames of all the others.
  handles->stream = cuda::make_stream().release();
  context->free = [](AVHWDeviceContext* freed) { cuda::Releaser<cudaStreamDestroy>()(handles_of(*freed)->stream); };
  if (current_context == nullptr || current_context(&handles->cuda_ctx) != CUDA_SUCCESS ||
      av_hwdevice_ctx_init(device.get()) < 0) {
    throw DeviceError("cannot start NVDEC: " + take_logged_error());
  }
  return device;
}

Stream stream_of(const AVFrame& frame) {
  return {handles_of(*reinterpret_cast<const AVHWFramesContext*>(frame.hw_frames_ctx->data)->device_ctx)->stream};
}
#else
Buffer open_cuda_device() { throw DeviceError("this build has no CUDA, which NVDEC needs"); }
Stream stream_of(const AVFrame& /*frame*/) { return {}; }
#endif

}  // namespace saccade::av
