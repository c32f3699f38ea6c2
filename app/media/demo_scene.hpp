#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <saccade/track.hpp>

namespace saccade {

/// Balloons over a lake at dawn. Each frame depends on its number alone, and the last leads back into the first.
class DemoScene {
 public:
  static constexpr int frame_count = 900;
  static constexpr int frames_per_second = 30;
  static constexpr int target_count = 3;
  static constexpr std::array<const char*, target_count> target_names{"Rainbow", "Chequers", "Stripes"};
  static constexpr int default_height = 720;

  /// The picture is 16:9.
  explicit DemoScene(int height = default_height);
  ~DemoScene();

  [[nodiscard]] int width() const;
  [[nodiscard]] int height() const;

  /// Writes a frame as rows of BGR that lie `pitch` bytes apart.
  void render(int frame, std::uint8_t* pixels, std::ptrdiff_t pitch) const;

  /// Where a target is, hidden or not.
  [[nodiscard]] static Box true_box(int target, int frame, int height = default_height);

  /// How much of a target can be seen, from 0 to 1.
  [[nodiscard]] float visible_share(int target, int frame) const;

 private:
  struct Stage;
  std::unique_ptr<const Stage> stage_;
};

}  // namespace saccade
