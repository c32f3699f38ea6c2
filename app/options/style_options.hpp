#pragma once

#include <functional>
#include <span>

#include "core/message.hpp"
#include "document/styling.hpp"
#include "formats/arguments.hpp"
#include "formats/target_names.hpp"
#include "options/command.hpp"

namespace saccade::cli {

/// The options that choose a recording's style. They count only once the style and the targets are known.
class StyleOptions {
 public:
  void add_to(const Command& command);

  [[nodiscard]] bool empty() const { return !style_ && !shape_ && changes_.empty(); }

  /// Whether the style that it chooses, if any, hides targets.
  [[nodiscard]] std::optional<bool> hides() const;

  /// The point, such as "610,340@120", by which --only or --except names a target.
  [[nodiscard]] const std::optional<TargetRequest>& point() const { return point_; }

  /// The option that asks for masks, if one does. A quad is its own outline.
  [[nodiscard]] Message masks_needed_by(std::span<const TargetRequest> targets) const;

  /// --style starts afresh, and the others change `styling`. Throws InputError if one does not suit the style, or names
  /// no target. `detects` says that the run has --detect.
  [[nodiscard]] Styling applied_to(bool detects, Styling styling, const TargetNames& targets) const;

 private:
  using Apply = std::function<void(Styling&, const TargetNames&)>;
  using Suits = bool (*)(RecordStyle);

  struct Change {
    std::string option;
    Suits suits;
    Apply apply;
  };

  std::optional<RecordStyle> style_;
  std::optional<Shape> shape_;
  std::optional<TargetRequest> point_;
  std::vector<Change> changes_;
};

}  // namespace saccade::cli
