#include "gui/interop_status.hpp"

#include <saccade/cuda_status.hpp>
#include <saccade/errors.hpp>

#include "gui/gl/uploader.hpp"
#include "gui/platform/window.hpp"

namespace saccade::gui {

std::string interop_status() {
  if (!cuda_status().available) return "none: it needs CUDA";
  try {
    const Window window(WindowOptions{});
    gl::Uploader uploader(true);
    return uploader.has_interop() ? "CUDA-OpenGL" : "none: " + uploader.obstacle();
  } catch (const Error& error) {
    return std::string("unknown: ") + error.what();
  }
}

}  // namespace saccade::gui
