#pragma once

#include "core/maths/scalars.hpp"

namespace saccade::tracking {

struct RandomWords {
  std::uint32_t a, b, c, d;
};

/// Philox4x32-10 (Salmon et al., 2011): a pure function of key and counter, so that no draw depends on another.
SACCADE_HD RandomWords philox(std::uint64_t key, RandomWords counter) {
  auto key_low = static_cast<std::uint32_t>(key);
  auto key_high = static_cast<std::uint32_t>(key >> 32);
  unrolled<10>([&](auto) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * counter.a;
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * counter.c;
    counter = {static_cast<std::uint32_t>(second >> 32) ^ counter.b ^ key_low, static_cast<std::uint32_t>(second),
               static_cast<std::uint32_t>(first >> 32) ^ counter.d ^ key_high, static_cast<std::uint32_t>(first)};
    key_low += 0x9E3779B9;
    key_high += 0xBB67AE85;
  });
  return counter;
}

/// In [0, 1).
SACCADE_HD float uniform(std::uint32_t word) { return static_cast<float>(static_cast<int>(word >> 8)) / (1 << 24); }

/// Nearly normal, with mean 0 and variance 1: the sum of the word's four bytes.
SACCADE_HD float bell(std::uint32_t word) {
  const std::uint32_t pairs = (word & 0x00FF00FF) + ((word >> 8) & 0x00FF00FF);
  return static_cast<float>(static_cast<int>((pairs & 0xFFFF) + (pairs >> 16)) - 510) * (1 / 147.8F);
}

/// Triangular, with mean 0 and variance 1: the sum of the word's two low bytes.
SACCADE_HD float triangle(std::uint32_t word) {
  return static_cast<float>(static_cast<int>((word & 255) + ((word >> 8) & 255)) - 255) * (1 / 104.5F);
}

}  // namespace saccade::tracking
