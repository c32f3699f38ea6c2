#include "long_call.hpp"

#include <chrono>
#include <mutex>

#include "../unlocked.hpp"

namespace saccade::python {

nb::list long_call(const std::function<void(const KeepGoing&, const Warn&)>& work) {
  using Clock = std::chrono::steady_clock;
  // Taking the GIL from a busy thread costs 5 ms, so it is not taken for every frame.
  constexpr std::chrono::milliseconds between_checks(100);
  Clock::time_point next_check = Clock::now() + between_checks;
  const nb::module_ threading = nb::module_::import_("threading");
  const bool hears_signals = threading.attr("current_thread")().is(threading.attr("main_thread")());
  std::optional<nb::python_error> interruption;
  const KeepGoing keep_going = [&] {
    if (hears_signals && !interruption && Clock::now() >= next_check) {
      const nb::gil_scoped_acquire locked;
      if (PyErr_CheckSignals() != 0) interruption.emplace();
      next_check = Clock::now() + between_checks;
    }
    return !interruption;
  };

  std::mutex mutex;
  std::vector<std::string> warnings;
  const Warn warn = [&](const Message& message) {
    const std::scoped_lock lock(mutex);
    warnings.push_back(spelled(message));
  };

  try {
    const Unlocked unlocked;
    work(keep_going, warn);
  } catch (...) {
    if (!interruption) throw;
  }
  if (interruption) throw std::move(*interruption);
  return decoded(warnings);
}

}  // namespace saccade::python
