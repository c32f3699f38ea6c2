#include "core/cpu/thread_pool.hpp"

#include <gtest/gtest.h>
#include <sched.h>

#include <algorithm>
#include <latch>
#include <numeric>
#include <random>

namespace saccade::test {
namespace {

using namespace std::chrono_literals;

TEST(ThreadPools, HaveAThreadForEachCoreThatTheyMayUse) {
  std::jthread([] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(cpu::ThreadPool(0).threads(), 1);
    EXPECT_EQ(cpu::ThreadPool(3).threads(), 3);
  }).join();
}

TEST(ThreadPools, RunEachIterationOnceWhetherTheirThreadsSleepOrNot) {
  constexpr int threads = 5;
  for (const std::chrono::microseconds patience : {0us, 20us}) {
    cpu::ThreadPool pool(threads, patience);
    std::mt19937 random(3);
    for (int loop = 0; loop < 300; ++loop) {
      const int count = static_cast<int>(random() % 12);
      std::vector<int> visits(count);
      std::vector<int> calls_of_worker(threads);
      pool.for_each(count, [&](int index, int worker) {
        ++visits[index];
        ++calls_of_worker[worker];
      });
      ASSERT_EQ(std::ranges::count(visits, 1), count);
      ASSERT_EQ(std::reduce(calls_of_worker.begin(), calls_of_worker.begin() + std::min(count, threads)), count);
    }
  }
}

TEST(ThreadPools, RunIterationsSideBySideOnWorkersOfTheirOwn) {
  cpu::ThreadPool pool(4);
  for (const int count : {2, 4, 3}) {
    std::latch all_running(count);
    std::vector<int> workers(count);
    pool.for_each(count, [&](int index, int worker) {
      workers[index] = worker;
      all_running.arrive_and_wait();
    });
    std::ranges::sort(workers);
    for (int index = 0; index < count; ++index) EXPECT_EQ(workers[index], index);
  }
}

}  // namespace
}  // namespace saccade::test
