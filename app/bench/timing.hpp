#pragma once

#include <chrono>
#include <utility>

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

/// Work to be timed: step(0), step(1) and so on. `check`, which is not timed, follows each step.
struct Trial {
  std::function<void(int)> step;
  std::function<void(int)> check{};
};

/// The wall time of a step, back to back, after a warm-up. A quick step runs thousands of times, and a slow one twenty.
[[nodiscard]] Figure time_steps(const Trial& trial);

/// The same for two trials that take turns, so that a change in the machine's load or clock affects both alike.
[[nodiscard]] std::pair<Figure, Figure> time_in_turns(const Trial& first, const Trial& second);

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
