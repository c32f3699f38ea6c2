#include "support/model.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

#include "core/user_folder.hpp"

namespace saccade::test {

std::filesystem::path model_folder() {
  const char* chosen = std::getenv("SACCADE_MODEL");
  return chosen != nullptr ? chosen : user_folder("XDG_CACHE_HOME", ".cache") / "sam2.1-hiera-tiny";
}

void require_model() {
  if (std::filesystem::exists(model_folder() / "model.safetensors")) return;
  if (std::getenv("SACCADE_REQUIRE_MODEL") != nullptr)
    FAIL() << "SACCADE_REQUIRE_MODEL is set, but " << model_folder() << " has none";
  GTEST_SKIP() << "the model is not in " << model_folder();
}

}  // namespace saccade::test
