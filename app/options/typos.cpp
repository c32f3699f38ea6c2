#include "options/typos.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace saccade::cli {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string likely_meant(std::string_view typed, std::span<const std::string> words) {
  constexpr std::size_t most_slips = 2;
  constexpr std::size_t least_shared_start = 5;
  std::string best;
  std::size_t least = std::string::npos;
  for (const std::string& word : words) {
    const std::size_t distance = edit_distance(typed, word);
    const bool same_start = std::min(typed.size(), word.size()) >= least_shared_start &&
                            (typed.starts_with(word) || word.starts_with(typed));
    if (distance < least && (distance <= most_slips || same_start)) {
      least = distance;
      best = word;
    }
  }
  return best;
}

}  // namespace saccade::cli
