#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <gtest/gtest.h>

#include "gui/platform/window.hpp"
#include "screen.hpp"

namespace saccade::gui {
namespace {

TEST(Display, IsLostOnlyIfEveryPollAsksToClose) {
  const test::Screen screen;
  Window window({.scale = 1});
  const auto lost_when_asked_every = [&](int polls) {
    bool lost = false;
    for (int poll = 0; poll < 100; ++poll) {
      if (poll % polls == 0) glfwSetWindowShouldClose(window.handle(), GLFW_TRUE);
      lost |= window.has_lost_display();
    }
    return lost;
  };
  EXPECT_FALSE(lost_when_asked_every(2));
  EXPECT_TRUE(lost_when_asked_every(1));
}

}  // namespace
}  // namespace saccade::gui
