#pragma once

#include <optional>
#include <span>
#include <variant>

#include "core/primitives/rules.hpp"

namespace saccade {

struct BlockMatching {
  Bytes from;
  Bytes to;
  int channels;
  int patch_radius;
  int search_radius;
  Grid<Motion> motion;
};

struct BoxFiltering {
  Bytes image;
  int channels;
  int radius;
  Grid<std::uint8_t> blurred;
};

using AnyIntegrals = std::variant<Integrals<std::uint64_t>, Integrals<double>>;

/// The operations of Primitives, on arguments that have been checked.
class PrimitiveBackend {
 public:
  virtual ~PrimitiveBackend() = default;

  virtual void ssd_map(const Bytes& image, const Bytes& pattern, const Grid<std::uint32_t>& costs, Stream stream) = 0;
  virtual std::optional<Match> best_match(const Bytes& image, const Bytes& pattern, int min_variance,
                                          Stream stream) = 0;
  virtual void integrate(const Bytes& image, const Grid<std::uint32_t>& sums, const Grid<std::uint64_t>& squares,
                         Stream stream) = 0;
  virtual void filter_variance(const AnyIntegrals& integrals, std::span<const Rectangle> windows, int min_variance,
                               std::span<std::uint8_t> keep, Stream stream) = 0;
  virtual void match_blocks(const BlockMatching& job, Stream stream) = 0;
  virtual void box_filter(const BoxFiltering& job, Stream stream) = 0;
};

}  // namespace saccade
