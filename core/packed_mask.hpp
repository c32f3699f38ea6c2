#pragma once

#include <memory>
#include <saccade/mask.hpp>
#include <string>
#include <string_view>

namespace saccade {

/// A mask as the text of docs/projects.md, at about two bytes a run, so that an hour of them fits in memory. Copies
/// share the text.
class PackedMask {
 public:
  PackedMask() = default;
  explicit PackedMask(const Mask& mask);

  /// Throws InputError unless the text is that of a mask within a picture of this size.
  [[nodiscard]] static PackedMask parse(std::string text, int width, int height);

  [[nodiscard]] Mask unpacked() const;
  [[nodiscard]] std::string_view text() const { return text_ ? *text_ : std::string_view(); }
  [[nodiscard]] bool empty() const { return text().empty(); }

  friend bool operator==(const PackedMask& a, const PackedMask& b) { return a.text() == b.text(); }

 private:
  std::shared_ptr<const std::string> text_;
};

}  // namespace saccade
