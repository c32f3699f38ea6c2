#pragma once

#include <map>
#include <span>
#include <vector>

#include "document/commands.hpp"

namespace saccade::project {

/// How far the last Find among a project's commands has come through a file.
class Searched {
 public:
  explicit Searched(std::span<const Command> commands);

  /// Takes the project's next command.
  void add(const Command& command);

  /// It has no classes if there is none, or if it ended the finding.
  [[nodiscard]] const Find& find() const { return find_; }
  /// Whether the executor has restarted since, and not resumed it.
  [[nodiscard]] bool is_forgotten() const { return is_forgotten_; }
  /// Those of the frames that it has yet to look at.
  [[nodiscard]] std::vector<Range> left_of(Range frames) const;

 private:
  Find find_;
  bool is_forgotten_ = false;
  std::map<int, int> runs_;  ///< The last frame of each, by its first. They may overlap.
};

}  // namespace saccade::project
