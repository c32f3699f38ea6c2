// libFuzzer's entry points, which have the names that it gives them. The first byte of an input picks the parser.
// NOLINTBEGIN(readability-identifier-naming)
#include <filesystem>
#include <saccade/errors.hpp>

#include "../parser_checks.hpp"
#include "io/output_file.hpp"

using saccade::test::parser_checks;

/// Seeds the corpus, if the last argument is its folder.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const std::filesystem::path corpus = (*argv)[*argc - 1];
  if (!std::filesystem::is_directory(corpus)) return 0;
  char selector = 0;
  int files = 0;
  for (const auto& parser : parser_checks()) {
    for (const std::string& sample : parser.samples) {
      saccade::replace_file(corpus / std::to_string(++files), selector + sample);
    }
    ++selector;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto parsers = parser_checks();
  if (size == 0) return -1;
  try {
    parsers[data[0] % parsers.size()].check({reinterpret_cast<const char*>(data) + 1, size - 1});
  } catch (const saccade::InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
