#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace saccade::test {

/// What must hold of a parser on any bytes at all. libFuzzer and the seeded property tests share these.
struct ParserCheck {
  std::string_view name;
  /// Throws InputError if the parser refuses the text, and std::logic_error if what it returns breaks a promise.
  void (*check)(std::string_view text);
  std::vector<std::string> samples;  ///< Valid texts, for mutation to start from.
};

[[nodiscard]] std::vector<ParserCheck> parser_checks();

}  // namespace saccade::test
