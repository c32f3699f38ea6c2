#include "run/searched.hpp"

#include <algorithm>
#include <set>

namespace saccade::project {

Searched searched_in(std::span<const Command> commands, Range frames) {
  Searched searched;
  std::set<Range> runs;
  bool is_resumed = false;
  for (auto command = commands.rbegin(); command != commands.rend() && searched.find == nullptr; ++command) {
    const auto* find = std::get_if<Find>(&*command);
    if (find != nullptr && !find->resumes) searched.find = find;
    is_resumed |= find != nullptr;
    searched.is_forgotten |= !is_resumed && std::holds_alternative<Restart>(*command);
    const auto* run = std::get_if<Follow>(&*command);
    if (run != nullptr && run->mode == Follow::Mode::find) runs.insert({run->from, run->to});
  }
  if (searched.find == nullptr || searched.find->classes.empty()) return {};
  int next = frames.first;
  for (const auto& [first, last] : runs) {
    if (next < first && next <= frames.last) searched.left.push_back({next, std::min(first - 1, frames.last)});
    next = std::max(next, last + 1);
  }
  if (next <= frames.last) searched.left.push_back({next, frames.last});
  return searched;
}

}  // namespace saccade::project
