#pragma once

#include <string>

namespace saccade {

/// Which model has run, as a project records it.
struct ModelId {
  std::string name;
  std::string weights;  ///< A digest of its file, in hexadecimal.

  friend bool operator==(const ModelId&, const ModelId&) = default;
};

}  // namespace saccade
