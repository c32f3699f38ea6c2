#include "run/batch/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

#include "core/cpu/cores.hpp"
#include "core/cpu/thread_pool.hpp"
#include "run/batch/resume.hpp"

namespace saccade::batch {
namespace {

/// Each job has a fovea of its own in the GPU's memory, and a few of them keep the GPU busy.
constexpr int max_foveas_on_gpu = 4;

/// Stands for a source's length until it is open.
double bytes_of(const std::filesystem::path& source) {
  std::error_code unknown;
  const auto size_of = [&](const std::filesystem::path& file) {
    const std::uintmax_t size = std::filesystem::file_size(file, unknown);
    return unknown ? 0 : static_cast<double>(size);
  };
  double bytes = 1 + size_of(source);
  for (const auto& entry : std::filesystem::directory_iterator(source, unknown)) bytes += size_of(entry);
  return bytes;
}

struct Task {
  std::size_t job = 0;
  double bytes = 0;
  std::int64_t done = 0;
  std::int64_t total = 0;  ///< 0 until it is known.
};

/// Adds up the progress of the tasks, from many threads.
class Ledger {
 public:
  Ledger(std::span<const Task> tasks, int ended, const std::function<bool(const Tally&)>& keep_going)
      : keep_going_(keep_going), tally_{.ended = ended} {
    for (const Task& task : tasks) all_bytes_ += task.bytes;
  }

  /// Counts never fall. Returns whether to go on.
  bool advance(Task& task, std::int64_t done, std::int64_t total) {
    const std::scoped_lock lock(mutex_);
    done = std::max(done, task.done);
    total = std::max({total, done, task.total});
    if (task.total == 0 && total > 0) known_bytes_ += task.bytes;
    tally_.frames += done - std::exchange(task.done, done);
    known_frames_ += total - std::exchange(task.total, total);
    if (known_bytes_ > 0) tally_.expected_frames = std::llround(known_frames_ * (all_bytes_ / known_bytes_));
    return going_ = going_ && keep_going_(tally_);
  }

  /// What it has not done by now is no longer expected.
  void end(const Task& task, const Outcome& outcome) {
    const std::scoped_lock lock(mutex_);
    known_frames_ -= task.total - task.done;
    if (task.total == 0) all_bytes_ -= task.bytes;
    ++tally_.ended;
    if (outcome.state == Outcome::State::failed) ++tally_.failed;
  }

 private:
  const std::function<bool(const Tally&)>& keep_going_;
  std::mutex mutex_;
  Tally tally_;
  double all_bytes_ = 0;
  double known_bytes_ = 0;
  std::int64_t known_frames_ = 0;
  bool going_ = true;
};

}  // namespace

std::vector<Outcome> run_all(std::span<const Job> jobs, const Runner& runner, int at_once,
                             const std::function<bool(const Tally&)>& keep_going) {
  std::vector<Outcome> outcomes(jobs.size());
  std::vector<Task> tasks;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (auto earlier = done_earlier(jobs[job], runner.options())) {
      outcomes[job] = std::move(*earlier);
    } else {
      tasks.push_back({job, bytes_of(jobs[job].source)});
    }
  }
  // The longest first, so that the cores finish together.
  std::ranges::stable_sort(tasks, std::greater(), &Task::bytes);
  Ledger ledger(tasks, static_cast<int>(jobs.size() - tasks.size()), keep_going);

  const int cores = cpu::usable_cores();
  const bool foveas_on_gpu = runner.has_fovea() && runner.backend() == Backend::cuda;
  if (at_once == 0) at_once = foveas_on_gpu ? std::min(cores, max_foveas_on_gpu) : cores;
  // Jobs that find the GPU's memory full wait for a second round, in which each has it alone.
  for (; !tasks.empty(); at_once = 1) {
    const int workers = std::min(at_once, static_cast<int>(tasks.size()));
    const int asked = runner.options().shared.settings.threads;
    const int threads = asked > 0 ? asked : (cores + workers - 1) / workers;
    std::mutex mutex;
    std::vector<Task> crowded_out;
    cpu::ThreadPool(workers).for_each(static_cast<int>(tasks.size()), [&](int index, int /*worker*/) {
      Task& task = tasks[index];
      const Progress progress = [&](std::int64_t done, std::int64_t total) {
        return ledger.advance(task, done, total);
      };
      if (!progress(0, 0)) return;
      try {
        outcomes[task.job] = runner.run(jobs[task.job], progress, threads);
      } catch (const DeviceMemoryError& error) {
        const std::scoped_lock lock(mutex);
        if (workers > 1) return crowded_out.push_back(task);
        outcomes[task.job] = {Outcome::State::failed, 0, {error.what()}};
      }
      ledger.end(task, outcomes[task.job]);
    });
    tasks = std::move(crowded_out);
  }
  return outcomes;
}

}  // namespace saccade::batch
