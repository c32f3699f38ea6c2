#pragma once

#include <chrono>

#include "bench/benchmark.hpp"

namespace saccade::bench {

/// The median and the 99th percentile, by nearest rank, of at least one sample.
[[nodiscard]] Figure summarise(std::vector<double> samples);

template <class Work>
[[nodiscard]] double milliseconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// The wall time of step(0), step(1) and so on, back to back, after a warm-up. A quick step runs thousands of times,
/// and a slow one ten times. `check`, which is not timed, follows each step.
[[nodiscard]] Figure time_steps(const std::function<void(int)>& step, const std::function<void(int)>& check = {});

/// While one exists, OpenCV works on the calling thread alone.
class SingleThreadedOpenCv {
 public:
  SingleThreadedOpenCv();
  ~SingleThreadedOpenCv();
  SingleThreadedOpenCv(const SingleThreadedOpenCv&) = delete;
  SingleThreadedOpenCv& operator=(const SingleThreadedOpenCv&) = delete;

 private:
  int threads_;
};

}  // namespace saccade::bench
