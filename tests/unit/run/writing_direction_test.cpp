#include "io/writing_direction.hpp"

#include <gtest/gtest.h>

namespace saccade::test {
namespace {

TEST(WritingDirection, LeavesOtherScriptsAsTheyAre) {
  for (const char* line : {"", "Anna (7)", "Zo\u00eb \u6771\u4eac \U0001F600"}) EXPECT_EQ(in_drawing_order(line), line);
}

TEST(WritingDirection, TurnsHebrewRoundButNotItsNumbers) {
  EXPECT_EQ(in_drawing_order("\u05d3\u05df (12)"), "(12) \u05df\u05d3");
  EXPECT_EQ(in_drawing_order("Dan \u05d3\u05df"), "Dan \u05df\u05d3");
}

TEST(WritingDirection, JoinsArabicLetters) {
  // Seen, lam, alef and meem become an initial seen, a final lam with alef, and a lone meem.
  EXPECT_EQ(in_drawing_order("\u0633\u0644\u0627\u0645"), "\ufee1\ufefc\ufeb3");
}

}  // namespace
}  // namespace saccade::test
