#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace saccade::cli {

/// Writes to standard output, with no control code but tabs and line ends. False if the reader has left, as `head`
/// does, which is no fault. Throws Error on any other failure.
bool print_output(std::string_view text);

/// Writes "saccade: MESSAGE" as one line on standard error, over any progress bar, with no password or control code.
void print_message(const std::string& message);
void print_warning(const std::string& message);

/// A bar with the rate and the time left, on standard error if that is a terminal. It is wiped on destruction.
class ProgressBar {
 public:
  /// `unit` is a plural, such as "frames".
  explicit ProgressBar(std::string unit);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  /// Whether update() would draw now: it does so ten times a second at most.
  [[nodiscard]] bool due() const;

  /// A `total` of 0 means that the end is unknown.
  void update(std::int64_t done, std::int64_t total, std::string_view note = {});

 private:
  using Clock = std::chrono::steady_clock;
  std::string unit_;
  bool visible_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_ = start_;
};

/// While one exists, Ctrl-C, SIGTERM and SIGHUP ask to stop instead of ending the process. One of the first two ends it
/// if it comes again after a second. Sooner it is an echo, such as `timeout` sends.
class StopSignals {
 public:
  StopSignals();
  ~StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

  [[nodiscard]] bool requested() const;
};

}  // namespace saccade::cli
