#pragma once

#include <filesystem>

namespace saccade::test {

/// $SACCADE_MODEL, or else where `saccade model fetch` puts the model.
[[nodiscard]] std::filesystem::path model_folder();

/// Skips the running test if the model is not there, or fails it if SACCADE_REQUIRE_MODEL is set. Call it from SetUp.
void require_model();

}  // namespace saccade::test
