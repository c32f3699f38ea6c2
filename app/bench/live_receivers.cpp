#include "bench/live_receivers.hpp"

#include <arpa/inet.h>
#include <poll.h>
#include <sys/mman.h>

#include <array>

#include "bench/benchmark.hpp"
#include "media/live/live_source.hpp"

namespace saccade::bench {
namespace {

/// Its pages are touched, and so are resident already.
template <class T>
std::vector<T> with_room_for(std::size_t count) {
  std::vector<T> items(count);
  items.clear();
  return items;
}

std::vector<double> times_heard(int socket, std::size_t expected, const std::atomic<bool>& is_over) {
  std::vector<double> times = with_room_for<double>(expected);
  std::array<char, 8192> bytes{};
  for (pollfd waiting{socket, POLLIN, 0}; poll(&waiting, 1, 200) > 0 || !is_over;) {
    if (recv(socket, bytes.data(), bytes.size(), MSG_DONTWAIT) > 0) times.push_back(wall_time_s());
  }
  return times;
}

}  // namespace

DatagramTimer::DatagramTimer(std::size_t expected) : socket_(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in place{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t size = sizeof place;
  if (bind(socket_.get(), reinterpret_cast<sockaddr*>(&place), size) != 0 ||
      getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&place), &size) != 0) {
    throw Unavailable("there is no loopback network");
  }
  address_ = {"127.0.0.1", ntohs(place.sin_port)};
  times_ = std::async(std::launch::async, times_heard, socket_.get(), expected, std::cref(is_over_));
}

PictureTimer::PictureTimer(std::size_t expected, std::size_t sampled)
    : buffer_(memfd_create("picture", MFD_CLOEXEC)), sampled_(sampled), taken_(with_room_for<Taken>(expected)) {
  if (!buffer_) throw Unavailable("there are no files in memory");
}

bool PictureTimer::take(std::span<const std::uint8_t> picture) {
  if (pwrite(buffer_.get(), picture.data(), picture.size(), 0) < 0) return false;
  taken_.push_back({wall_time_s(), sampled_ < picture.size() ? picture[sampled_] : -1});
  return true;
}

}  // namespace saccade::bench
