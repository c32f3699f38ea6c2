#pragma once

#include "../spelling.hpp"
#include "run/clip.hpp"

namespace saccade::python {

/// Runs `work` without the GIL, and returns its warnings. Its KeepGoing runs Python's signal handlers now and then, and
/// turns false if one raises, as Ctrl-C's does. That exception is then thrown from here, in place of any of the work's.
nb::list long_call(const std::function<void(const KeepGoing&, const Warn&)>& work);

}  // namespace saccade::python
