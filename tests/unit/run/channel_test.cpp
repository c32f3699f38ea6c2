#include "io/channel.hpp"

#include <gtest/gtest.h>

#include <thread>

namespace saccade::test {
namespace {

TEST(Channels, ThatWaitDeliverEverythingInOrder) {
  Channel<int> channel(3, WhenFull::wait);
  const std::jthread sender([&] {
    for (int i = 0; i < 1000; ++i) channel.push(i);
    channel.close();
  });
  int expected = 0;
  while (const std::optional<int> item = channel.pop()) EXPECT_EQ(*item, expected++);
  EXPECT_EQ(expected, 1000);
  EXPECT_EQ(channel.dropped(), 0);
}

TEST(Channels, ThatDropKeepTheNewest) {
  Channel<int> channel(2, WhenFull::drop_oldest);
  for (int i = 0; i < 5; ++i) channel.push(i);
  EXPECT_EQ(channel.dropped(), 3);
  EXPECT_EQ(channel.peek(), 3);
  EXPECT_EQ(channel.pop(), 3);
  EXPECT_EQ(channel.try_pop(), 4);
  EXPECT_FALSE(channel.peek());
  EXPECT_FALSE(channel.try_pop());
  EXPECT_FALSE(channel.wait(std::chrono::milliseconds(1)));
}

TEST(Channels, ReleaseASenderWhenClosed) {
  Channel<int> channel(1, WhenFull::wait);
  channel.push(1);
  const std::jthread sender([&] { EXPECT_FALSE(channel.push(2)); });
  channel.close();
}

}  // namespace
}  // namespace saccade::test
