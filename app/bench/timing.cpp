#include "bench/timing.hpp"

#include <algorithm>
#include <opencv2/core/utility.hpp>

namespace saccade::bench {

Figure summarise(std::vector<double> samples) {
  std::ranges::sort(samples);
  const auto percentile = [&](std::size_t percent) { return samples.at((samples.size() * percent + 99) / 100 - 1); };
  return {percentile(50), percentile(99)};
}

Figure time_steps(const std::function<void(int)>& step, const std::function<void(int)>& check) {
  int number = 0;
  const auto sample = [&](std::size_t least_steps, double budget_ms) {
    constexpr std::size_t most_steps = 3000;
    std::vector<double> times;
    for (double spent = 0; times.size() < least_steps || (spent < budget_ms && times.size() < most_steps); ++number) {
      spent += times.emplace_back(milliseconds_of([&] { step(number); }));
      if (check) check(number);
    }
    return times;
  };
  // The first step may load code or allocate, and so says nothing of how long the clocks need to rise.
  sample(1, 0);
  sample(2, 50);
  return summarise(sample(10, 300));
}

SingleThreadedOpenCv::SingleThreadedOpenCv() : threads_(cv::getNumThreads()) { cv::setNumThreads(1); }
SingleThreadedOpenCv::~SingleThreadedOpenCv() { cv::setNumThreads(threads_); }

}  // namespace saccade::bench
