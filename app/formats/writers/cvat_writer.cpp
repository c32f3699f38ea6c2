#include "formats/track_formats.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "formats/writers/whole_file.hpp"
#include "io/markup.hpp"
#include "io/text.hpp"

namespace saccade {
namespace {

/// CVAT groups boxes by target, so rows cannot be appended as they come.
class CvatWriter final : public TrackWriter {
 public:
  explicit CvatWriter(const TrackFileOptions& options)
      : file_(options.path, options.may_replace, [this] { return document(); }),
        width_(options.frame_width),
        height_(options.frame_height) {}

  void write(std::int64_t frame, double /*time_s*/, std::span<const Observation> tracks) override {
    for (const Observation& track : tracks) {
      if (track.state == TrackState::lost) continue;
      const auto [place, is_new] = targets_.try_emplace(track.id);
      CvatTrack& target = place->second;
      if (is_new) target.label = printable(label_of(track));
      target.rows.push_back({frame, track.box(), track.state == TrackState::uncertain});
    }
    frames_ = frame + 1;
    file_.update();
  }

  void finish(bool video_goes_on, std::span<const TargetId> /*targets*/) override {
    if (video_goes_on) ++frames_;
    file_.close();
  }

 private:
  struct CvatBox {
    std::int64_t frame;
    Box box;
    bool occluded;
  };

  struct CvatTrack {
    std::string label;
    std::vector<CvatBox> rows;  ///< Of the frames on which it was seen.
  };

  static void write_box(XmlWriter& xml, const CvatBox& row, bool outside) {
    const auto coordinate = [&](const char* name, float value) { xml.attribute(name, fmt::format("{:.2f}", value)); };
    xml.element("box", [&] {
      xml.attribute("frame", std::to_string(row.frame));
      coordinate("xtl", row.box.x);
      coordinate("ytl", row.box.y);
      coordinate("xbr", row.box.x + row.box.width);
      coordinate("ybr", row.box.y + row.box.height);
      xml.attribute("outside", outside ? "1" : "0");
      xml.attribute("occluded", row.occluded ? "1" : "0");
      xml.attribute("keyframe", "1");
    });
  }

  void write_track(XmlWriter& xml, TargetId id, const CvatTrack& target) const {
    xml.attribute("id", std::to_string(id));
    xml.attribute("label", target.label);
    for (auto row = target.rows.begin(); row != target.rows.end(); ++row) {
      write_box(xml, *row, false);
      const std::int64_t next = row + 1 == target.rows.end() ? frames_ : row[1].frame;
      if (row->frame + 1 < next) write_box(xml, {row->frame + 1, row->box, false}, true);
    }
  }

  void write_task(XmlWriter& xml) const {
    xml.text_element("mode", "interpolation");
    xml.line("original_size", [&] {
      xml.text_element("width", std::to_string(width_));
      xml.text_element("height", std::to_string(height_));
    });
    std::set<std::string> labels;
    for (const auto& [id, target] : targets_) labels.insert(target.label);
    xml.element("labels", [&] {
      for (const std::string& label : labels) xml.line("label", [&] { xml.text_element("name", label); });
    });
  }

  [[nodiscard]] std::string document() const {
    XmlWriter xml;
    xml.element("annotations", [&] {
      xml.text_element("version", "1.1");
      xml.element("meta", [&] { xml.element("task", [&] { write_task(xml); }); });
      for (const auto& entry : targets_) xml.element("track", [&] { write_track(xml, entry.first, entry.second); });
    });
    return xml.finish();
  }

  WholeFile file_;
  int width_;
  int height_;
  std::map<TargetId, CvatTrack> targets_;
  std::int64_t frames_ = 0;  ///< That the video is known to have.
};

}  // namespace

std::unique_ptr<TrackWriter> open_cvat_writer(const TrackFileOptions& options) {
  return std::make_unique<CvatWriter>(options);
}

}  // namespace saccade
