#pragma once

#include <future>
#include <thread>
#include <type_traits>
#include <vector>

#include "io/channel.hpp"

namespace saccade {

/// Runs tasks side by side on threads of its own. Its destructor waits for those that it has taken.
class Workers {
 public:
  explicit Workers(int count) : tasks_(count, WhenFull::wait) {
    try {
      for (int worker = 0; worker < count; ++worker) {
        threads_.emplace_back([this, worker] {
          while (auto task = tasks_.pop()) (*task)(worker);
        });
      }
    } catch (...) {
      tasks_.close();
      throw;
    }
  }
  ~Workers() { tasks_.close(); }

  /// Has task(worker) called, with a number below the count that no two running tasks share. It waits while as many
  /// tasks are queued as there are workers.
  template <class Task>
  [[nodiscard]] auto start(Task task) {
    std::packaged_task<std::invoke_result_t<Task, int>(int)> packaged(std::move(task));
    auto result = packaged.get_future();
    tasks_.push(std::packaged_task<void(int)>(std::move(packaged)));
    return result;
  }

 private:
  Channel<std::packaged_task<void(int)>> tasks_;
  std::vector<std::jthread> threads_;
};

}  // namespace saccade
