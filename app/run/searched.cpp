#include "run/searched.hpp"

#include <algorithm>
#include <iterator>

namespace saccade::project {

Searched::Searched(std::span<const Command> commands) {
  for (const Command& command : commands) add(command);
}

void Searched::add(const Command& command) {
  if (std::holds_alternative<Restart>(command)) is_forgotten_ = true;
  if (const auto* find = std::get_if<Find>(&command)) {
    is_forgotten_ = false;
    if (find->resumes) return;
    find_ = *find;
    runs_.clear();
  }
  const auto* run = std::get_if<Follow>(&command);
  if (run == nullptr || run->mode != Follow::Mode::find) return;
  const auto later = runs_.upper_bound(run->from);
  const bool continues = later != runs_.begin() && std::prev(later)->second >= run->from;
  int& last = continues ? std::prev(later)->second : runs_[run->from];
  last = std::max(last, run->to);
}

std::vector<Range> Searched::left_of(Range frames) const {
  if (find_.classes.empty()) return {};
  std::vector<Range> left;
  int next = frames.first;
  for (const auto& [first, last] : runs_) {
    if (next < first && next <= frames.last) left.push_back({next, std::min(first - 1, frames.last)});
    next = std::max(next, last + 1);
  }
  if (next <= frames.last) left.push_back({next, frames.last});
  return left;
}

}  // namespace saccade::project
