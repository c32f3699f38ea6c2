#pragma once

#include <cuda.h>

namespace saccade::cuda {

/// The CUDA context, and so the device, that was current when this was made.
class Context {
 public:
  Context();

  /// While one exists the context is the thread's current one. Then the caller's is again, whatever it was.
  class Scope {
   public:
    explicit Scope(const Context& context);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
  };

  [[nodiscard]] CUcontext handle() const { return handle_; }

 private:
  CUcontext handle_ = nullptr;
};

/// Those of the current device.
[[nodiscard]] int multiprocessors();

}  // namespace saccade::cuda
