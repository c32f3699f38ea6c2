#pragma once

#include <cxxabi.h>
#include <nanobind/nanobind.h>
#include <unistd.h>

namespace saccade::python {

/// Lets go of the GIL while it exists. Before 3.14, Python ends a daemon thread that asks for the GIL during shutdown
/// by unwinding its stack, which from nanobind's own guard would abort the process. Such a thread sleeps here instead.
class Unlocked {
 public:
  Unlocked() = default;
  ~Unlocked() {
    try {
      PyEval_RestoreThread(thread_);
    } catch (abi::__forced_unwind&) {
      while (true) pause();
    }
  }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};

}  // namespace saccade::python
