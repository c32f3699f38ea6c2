#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <saccade/errors.hpp>

#include "formats/readers/track_builder.hpp"
#include "io/markup.hpp"

namespace saccade {
namespace {

class CvatReader {
 public:
  explicit CvatReader(TrackBuilder& builder) : builder_(builder) {}

  void element(std::string_view name, int depth, const XmlAttributes& attributes) {
    attributes_ = &attributes;
    if (depth == 1) id_.reset();
    if (depth == 1 && name == "image")
      throw InputError("it is CVAT for images, which has no tracks; export CVAT for video");
    if (depth == 1 && name == "track") start_track();
    if (depth == 2 && name == "box" && id_) add_box();
  }

 private:
  [[nodiscard]] std::string_view text_of(const char* name) const {
    const auto found = attributes_->find(name);
    return found == attributes_->end() ? std::string_view() : found->second;
  }

  void start_track() {
    id_ = whole_number_in(text_of("id"), "id", 0, project::max_target_id);
    const std::string label = name_in(text_of("label"));
    builder_.target(*id_).name = label == label_of(*id_, {}) ? "" : label;
    previous_ = {};
  }

  /// A turned box becomes the upright one round it.
  [[nodiscard]] Observation row() const {
    const auto value = [&](const char* name) { return number_in(text_of(name), name); };
    const float angle = text_of("rotation").empty() ? 0 : value("rotation");
    Box box{value("xtl"), value("ytl"), value("xbr") - value("xtl"), value("ybr") - value("ytl")};
    if (angle != 0) {
      const float radians = angle * std::numbers::pi_v<float> / 180;
      const float along = std::abs(std::cos(radians)), across = std::abs(std::sin(radians));
      const float width = box.width * along + box.height * across, height = box.width * across + box.height * along;
      box = {box.x + (box.width - width) / 2, box.y + (box.height - height) / 2, width, height};
    }
    return {.geometry = {box, angle},
            .state = text_of("occluded") == "1" ? TrackState::uncertain : TrackState::tracking};
  }

  void add_box() {
    const int frame = whole_number_in(text_of("frame"), "frame", previous_.frame + 1, project::last_frame - 1);
    const bool outside = text_of("outside") == "1", is_key = text_of("keyframe") == "1";
    const Observation now = row();
    // CVAT fills the frames between two boxes in a straight line.
    for (int between = previous_.frame + 1; previous_.visible && between < frame; ++between) {
      const float share = static_cast<float>(between - previous_.frame) / static_cast<float>(frame - previous_.frame);
      Box box = previous_.row.box();
      for (float Box::* side : {&Box::x, &Box::y, &Box::width, &Box::height}) {
        box.*side = std::lerp(box.*side, now.box().*side, share);
      }
      builder_.add(*id_, between, {.geometry = {box, previous_.row.angle()}, .state = previous_.row.state});
    }
    std::map<int, project::Keyframe>& keyframes = builder_.target(*id_).keyframes;
    if (outside) {
      if (previous_.visible) keyframes[frame] = project::Keyframe::absent;
    } else {
      builder_.add(*id_, frame, now);
      // Where every box is a keyframe, none says more than the others, and a correction could not spread.
      if (is_key && !(previous_.is_key && previous_.frame + 1 == frame)) keyframes[frame] = project::Keyframe::box;
    }
    previous_ = {frame, now, !outside, is_key};
  }

  struct Shape {
    int frame = -1;
    Observation row;
    bool visible = false;
    bool is_key = false;
  };

  TrackBuilder& builder_;
  const XmlAttributes* attributes_ = nullptr;
  std::optional<TargetId> id_;
  Shape previous_;
};

}  // namespace

void read_cvat(std::string_view text, TrackBuilder& builder) {
  CvatReader reader(builder);
  read_xml(text, std::bind_front(&CvatReader::element, &reader));
}

}  // namespace saccade
