#pragma once

#include "document/commands.hpp"

namespace saccade::project {

/// How far the last Find among a project's commands has come through a file.
struct Searched {
  const Find* find = nullptr;  ///< Null if there is none, or it ended the finding.
  bool is_forgotten = false;   ///< The executor has restarted since, and not resumed it.
  std::vector<Range> left{};   ///< Those of the frames that it has not looked at.
};

[[nodiscard]] Searched searched_in(std::span<const Command> commands, Range frames);

}  // namespace saccade::project
