#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace saccade {

/// The printable text, fit to stand in an element or a double-quoted attribute of HTML.
[[nodiscard]] std::string escape_markup(std::string_view text);

/// The attributes of an element, by name.
using XmlAttributes = std::map<std::string, std::string, std::less<>>;

/// Visits the start of each element of UTF-8 text, with its depth from 0. Text comes as an element
/// named "#text", with the attribute "value". Throws InputError, naming the line, if the
/// text is not XML, declares a document type, or is refused by `visit`.
void read_xml(std::string_view text,
              const std::function<void(std::string_view name, int depth, const XmlAttributes&)>& visit);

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
  void text(std::string_view text);
  void attribute(const char* name, std::string_view value);

  [[nodiscard]] std::string finish();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace saccade
