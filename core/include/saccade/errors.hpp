#pragma once

#include <stdexcept>

namespace saccade {

/// The base of everything that Saccade throws. The message is one line that names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An argument or an input is malformed or beyond a limit. Nothing has changed.
class InputError : public Error {
 public:
  using Error::Error;
};

/// CUDA is unavailable, or one of its calls failed.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// The GPU has too little free memory.
class DeviceMemoryError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

}  // namespace saccade
