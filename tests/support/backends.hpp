#pragma once

#include <gtest/gtest.h>

#include <saccade/settings.hpp>

namespace saccade::test {

/// Skips the running test where CUDA cannot run, or fails it if SACCADE_REQUIRE_GPU is set. Call it from SetUp.
void require_gpu();

/// A fixture whose tests run once on each backend. Instantiate it with SACCADE_TEST_ON_BOTH_BACKENDS.
class BackendTest : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::cuda) require_gpu();
  }
};

}  // namespace saccade::test

#define SACCADE_TEST_ON_BOTH_BACKENDS(suite)                                                        \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(saccade::Backend::cpu, saccade::Backend::cuda), \
                           [](const auto& run) { return run.param == saccade::Backend::cpu ? "cpu" : "cuda"; })
