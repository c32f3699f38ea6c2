#pragma once

#include <functional>
#include <optional>
#include <saccade/errors.hpp>
#include <string>
#include <vector>

namespace saccade::bench {

/// A cost, so that less is better. A single measurement is its own median and has no p99.
struct Figure {
  double median = 0;
  std::optional<double> p99{};
};

/// Another program's cost for the same work, or a floor.
struct Peer {
  std::string name;
  Figure figure;
};

/// Saccade's own cost for a part of a row's work. It shows how the cost grows, and is no peer.
struct Growth {
  std::string name;
  Figure figure;
  int work = 1;  ///< How many times as much the row does.
};

struct BenchRow {
  Figure figure;
  std::vector<Peer> peers{};
  std::string note{};
  std::string unit = "ms";
  std::string part{};  ///< Tells the rows of one benchmark apart.
  std::optional<Growth> growth{};
};

/// This machine or this build lacks something that a benchmark or a peer needs.
class Unavailable : public Error {
 public:
  using Error::Error;
};

struct Benchmark {
  std::string name;  ///< Words joined by slashes.
  std::string summary;
  std::function<std::vector<BenchRow>()> run;  ///< Throws Unavailable, or Error if a result is wrong.
};

using Benchmarks = std::vector<Benchmark>;

/// Throws Error unless a result is right: the time of a wrong one means nothing.
void verify(bool right, std::string_view expectation);

/// Measures a peer and adds it to the row, or notes why it is unavailable.
void add_peer(BenchRow& row, const std::string& name, const std::function<Figure()>& measure);

}  // namespace saccade::bench
