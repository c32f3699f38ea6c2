#include "bench/benchmark.hpp"

#include <fmt/format.h>

namespace saccade::bench {

void verify(bool right, std::string_view expectation) {
  if (!right) throw Error(fmt::format("wrong result: {}", expectation));
}

void add_peer(BenchRow& row, const std::string& name, const std::function<Figure()>& measure) {
  try {
    row.peers.push_back({name, measure()});
  } catch (const Unavailable& reason) {
    row.note += fmt::format("{}no {}: {}", row.note.empty() ? "" : "; ", name, reason.what());
  }
}

}  // namespace saccade::bench
