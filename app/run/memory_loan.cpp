#include "run/memory_loan.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <string>

namespace saccade {
namespace {

std::int64_t memory_allowed() {
  std::int64_t bytes = std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  const auto obey = [&](const std::filesystem::path& file) {
    if (std::int64_t limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
  };
  obey("/sys/fs/cgroup/memory/memory.limit_in_bytes");
  // With the second version of control groups, the process's own group and each one above it may set a limit.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::")) continue;
    std::filesystem::path folder = "/sys/fs";
    for (const std::filesystem::path& part : std::filesystem::path("cgroup" + line.substr(3)))
      obey((folder /= part) / "memory.max");
  }
  return bytes;
}

std::atomic<std::int64_t>& bytes_to_lend() {
  constexpr std::int64_t most = std::int64_t{2} << 30;
  static std::atomic<std::int64_t> left = std::clamp<std::int64_t>(memory_allowed() / 8, 0, most);
  return left;
}

}  // namespace

MemoryLoan::~MemoryLoan() {
  if (bytes_ > 0) bytes_to_lend() += bytes_;
}

int MemoryLoan::borrow(int count, std::int64_t size) {
  std::int64_t left = bytes_to_lend(), granted = 0;
  do {
    granted = std::min<std::int64_t>(count, left / size);
  } while (!bytes_to_lend().compare_exchange_weak(left, left - granted * size));
  bytes_ += granted * size;
  return static_cast<int>(granted);
}

}  // namespace saccade
