#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "io/descriptor.hpp"

namespace saccade {

/// Keeps other runs on this machine from writing some files, for as long as it exists. It leaves nothing on disk, and
/// holds for names that have no file yet. One run may claim a name many times.
class OutputClaim {
 public:
  OutputClaim() = default;

  /// Throws InputError if another run has one of them. Empty paths, pipes and devices are left out.
  explicit OutputClaim(std::span<const std::filesystem::path> outputs);

  /// Adds one more, and returns false if another run has it too.
  bool share(const std::filesystem::path& output);

 private:
  std::vector<Descriptor> locks_;
};

}  // namespace saccade
