#pragma once

#include <cstdlib>

#include "fovea/model_choice.hpp"

namespace saccade::test {

/// $SACCADE_MODEL, or else where `saccade model fetch` puts the models.
[[nodiscard]] inline ModelLocation models_of_tests() {
  const char* chosen = std::getenv("SACCADE_MODEL");
  return chosen != nullptr ? ModelLocation(chosen) : ModelLocation();
}

}  // namespace saccade::test
