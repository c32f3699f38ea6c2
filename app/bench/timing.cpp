#include "bench/timing.hpp"

#include <algorithm>
#include <opencv2/core/utility.hpp>

namespace saccade::bench {
namespace {

constexpr int turns = 10;

/// A trial that has warmed up, and the times of its steps since.
class Stopwatch {
 public:
  explicit Stopwatch(const Trial& trial) : trial_(trial) {
    // The first step may load code or allocate, and so says nothing of how long the clocks need to rise.
    time_step();
    take_turn();
    times_.clear();
  }

  void take_turn() {
    constexpr int least_steps = 2;
    constexpr int most_steps = 300;
    constexpr double turn_ms = 30;
    double spent = 0;
    for (int steps = 0; steps < least_steps || (spent < turn_ms && steps < most_steps); ++steps) spent += time_step();
  }

  [[nodiscard]] Figure figure() const { return summarise(times_); }

 private:
  double time_step() {
    times_.push_back(milliseconds_of([&] { trial_.step(next_); }));
    if (trial_.check) trial_.check(next_);
    ++next_;
    return times_.back();
  }

  const Trial& trial_;
  int next_ = 0;
  std::vector<double> times_;
};

}  // namespace

Figure summarise(std::vector<double> samples) {
  std::ranges::sort(samples);
  const auto percentile = [&](std::size_t percent) { return samples.at((samples.size() * percent + 99) / 100 - 1); };
  return {percentile(50), percentile(99)};
}

Figure time_steps(const Trial& trial) {
  Stopwatch watch(trial);
  for (int turn = 0; turn < turns; ++turn) watch.take_turn();
  return watch.figure();
}

std::pair<Figure, Figure> time_in_turns(const Trial& first, const Trial& second) {
  Stopwatch first_watch(first);
  Stopwatch second_watch(second);
  for (int turn = 0; turn < turns; ++turn) {
    first_watch.take_turn();
    second_watch.take_turn();
  }
  return {first_watch.figure(), second_watch.figure()};
}

SingleThreadedOpenCv::SingleThreadedOpenCv() : threads_(cv::getNumThreads()) { cv::setNumThreads(1); }
SingleThreadedOpenCv::~SingleThreadedOpenCv() { cv::setNumThreads(threads_); }

}  // namespace saccade::bench
