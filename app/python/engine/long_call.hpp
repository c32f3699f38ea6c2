#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <vector>

#include "engine/batch/clip.hpp"

namespace saccade::python {

namespace nb = nanobind;

/// As Python's strings. A message may quote a file's name, which need not be UTF-8.
[[nodiscard]] nb::list decoded(const std::vector<std::string>& texts);

/// Runs `work` without the GIL, and returns its warnings. Its KeepGoing runs Python's signal handlers now and then, and
/// turns false if one raises, as Ctrl-C's does. That exception is then thrown from here, in place of any of the work's.
nb::list long_call(const std::function<void(const KeepGoing&, const Warn&)>& work);

}  // namespace saccade::python
