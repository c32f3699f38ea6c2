#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace saccade {

/// The printable text, fit to stand in an element or a double-quoted attribute of HTML.
[[nodiscard]] std::string escape_markup(std::string_view text);

/// Writes an indented XML document from start to end, so that a long one needs no tree. Text is made printable.
class XmlWriter {
 public:
  XmlWriter();
  ~XmlWriter();

  /// `content` writes the element's attributes, and then its children.
  void element(const char* name, const std::function<void()>& content);
  /// The same, with the children on the element's own line.
  void line(const char* name, const std::function<void()>& content);
  void text_element(const char* name, std::string_view text);
  void attribute(const char* name, std::string_view value);

  [[nodiscard]] std::string finish();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace saccade
