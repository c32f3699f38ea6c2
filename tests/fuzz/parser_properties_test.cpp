#include <gtest/gtest.h>

#include <array>
#include <random>
#include <saccade/errors.hpp>

#include "parser_checks.hpp"

namespace saccade::test {
namespace {

void mutate(std::string& text, std::mt19937& random) {
  constexpr std::array awkward{"nan", "inf", "-",    "-0",   "1e308", "1e-320", "99999999999999999999",
                               "0",   "7",   ".",    ",",    ":",     "@",      "=",
                               "\"",  "\n",  "\xFF", "null", "[",     "}",      " ",
                               "s"};
  const std::size_t at = random() % (text.size() + 1), length = random() % 4;
  switch (random() % 3) {
    case 0:
      text.replace(at, length, awkward.at(random() % awkward.size()));
      break;
    case 1:
      text.replace(at, length, 1, static_cast<char>(random()));
      break;
    default:
      text.insert(at, text.substr(random() % (text.size() + 1), 4 * length));
  }
}

class Parser : public testing::TestWithParam<ParserCheck> {};
INSTANTIATE_TEST_SUITE_P(, Parser, testing::ValuesIn(parser_checks()),
                         [](const auto& run) { return std::string(run.param.name); });

TEST_P(Parser, RefusesDamagedTextOrKeepsItsPromises) {
  constexpr int trials = 3000;
  const ParserCheck& parser = GetParam();
  for (const std::string& sample : parser.samples) ASSERT_NO_THROW(parser.check(sample)) << sample;
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::string text = parser.samples[trial % parser.samples.size()];
    for (int change = 0; change <= trial % 3; ++change) mutate(text, random);
    try {
      parser.check(text);
    } catch (const InputError&) {
      ++refused;
    } catch (const std::exception& error) {
      FAIL() << error.what() << ": " << testing::PrintToString(text);
    }
  }
  EXPECT_GT(refused, trials / 50);
  EXPECT_LT(refused, trials - trials / 50);
}

}  // namespace
}  // namespace saccade::test
