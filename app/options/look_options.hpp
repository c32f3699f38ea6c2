#pragma once

#include <functional>

#include "common/video_look.hpp"
#include "formats/target_names.hpp"
#include "options/command.hpp"

namespace saccade::cli {

/// The options that choose a recording's look. They count only once the style and the targets are known.
class LookOptions {
 public:
  void add_to(const Command& command);

  [[nodiscard]] bool empty() const { return !style_ && !shape_ && changes_.empty(); }

  /// The option that asks for masks, if one does.
  [[nodiscard]] std::string_view masks_needed_by() const;

  /// --style starts afresh, and the others change `look`. Throws InputError if one does not suit the style, or names no
  /// target.
  [[nodiscard]] VideoLook applied_to(VideoLook look, const TargetNames& targets) const;

 private:
  using Apply = std::function<void(VideoLook&, const TargetNames&)>;
  using Suits = bool (*)(RecordStyle);

  struct Change {
    std::string option;
    Suits suits;
    Apply apply;
  };

  std::optional<RecordStyle> style_;
  std::optional<Shape> shape_;
  std::vector<Change> changes_;
};

}  // namespace saccade::cli
