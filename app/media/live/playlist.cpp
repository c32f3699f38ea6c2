#include "media/live/playlist.hpp"

#include <algorithm>
#include <string_view>

#include "core/image_layout.hpp"

namespace saccade {

bool RecentFrames::add(const Image& image, std::int64_t stamp) {
  std::size_t mark = std::hash<std::int64_t>()(stamp);
  const auto [row_bytes, rows] = plane_size(image, 0);
  for (int y = 0; y < rows; ++y) {
    const std::string_view row(reinterpret_cast<const char*>(writable(image, 0, y)), row_bytes);
    mark = 31 * mark + std::hash<std::string_view>()(row);
  }
  if (std::ranges::count(marks_, mark) > 0) return false;
  constexpr std::size_t remembered = 4096;
  if (marks_.size() == remembered) marks_.pop_front();
  marks_.push_back(mark);
  return true;
}

double Pacer::delay_s(double time_s, double wall_s) {
  if (!last_) last_ = {wall_s - time_s, time_s, wall_s};
  const double due_s = std::max({wall_s, last_->origin_s + time_s, last_->wall_s + (time_s - last_->time_s) / 2});
  constexpr double longest_catching_up_s = 10;
  last_ = {std::max(last_->origin_s, due_s - time_s - longest_catching_up_s), time_s, due_s};
  return due_s - wall_s;
}

}  // namespace saccade
