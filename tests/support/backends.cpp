#include "support/backends.hpp"

#include <cstdlib>
#include <saccade/cuda_status.hpp>

namespace saccade::test {

void require_gpu() {
  const CudaStatus status = cuda_status();
  if (status.available) return;
  if (std::getenv("SACCADE_REQUIRE_GPU") != nullptr) FAIL() << "SACCADE_REQUIRE_GPU is set, but " << status.detail;
  GTEST_SKIP() << status.detail;
}

}  // namespace saccade::test
