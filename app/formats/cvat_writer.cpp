#include "formats/cvat_writer.hpp"

#include <fmt/format.h>

#include <chrono>
#include <map>
#include <set>

#include "common/output_file.hpp"
#include "common/text.hpp"
#include "common/text_file.hpp"

namespace saccade {
namespace {

/// CVAT groups boxes by target, so rows cannot be appended as they come. Instead a file is replaced by a whole, valid
/// document several times a second, and a pipe gets one at the end.
class CvatWriter final : public TrackWriter {
 public:
  explicit CvatWriter(const TrackFileOptions& options)
      : file_(options.path), width_(options.frame_width), height_(options.frame_height) {
    const std::filesystem::path& path = options.path;
    std::error_code unknown;
    if (is_standard_output(path) || !std::filesystem::is_regular_file(path, unknown)) return;
    replaceable_ = std::filesystem::canonical(path);
    replace_file(*replaceable_, document());
  }

  void write(std::int64_t frame, double /*time_s*/, std::span<const NamedTrack> tracks) override {
    for (const NamedTrack& track : tracks) {
      if (track.state == TrackState::lost) continue;
      const auto [place, is_new] = targets_.try_emplace(track.id);
      Target& target = place->second;
      if (is_new) target.label = escape_markup(label_of(track));
      if (!is_new && target.frame + 1 < frame) target.boxes += run_end(target);
      target.frame = frame;
      target.box = track.box;
      target.boxes += element(frame, track.box, false, track.state == TrackState::uncertain);
    }
    frames_ = frame + 1;
    if (replaceable_ && Clock::now() >= next_save_) save();
  }

  void finish(bool video_goes_on) override {
    if (video_goes_on) ++frames_;
    if (replaceable_) {
      save();
    } else {
      file_.write(document());
    }
    file_.close();
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct Target {
    std::string label;
    std::string boxes;
    std::int64_t frame = 0;  ///< The last one on which it was seen.
    Box box;
  };

  static std::string element(std::int64_t frame, const Box& box, bool outside, bool occluded) {
    return fmt::format(R"(    <box frame="{}" xtl="{:.2f}" ytl="{:.2f}" xbr="{:.2f}" ybr="{:.2f}" )"
                       "outside=\"{:d}\" occluded=\"{:d}\" keyframe=\"1\"/>\n",
                       frame, box.x, box.y, box.x + box.width, box.y + box.height, outside, occluded);
  }

  static std::string run_end(const Target& target) { return element(target.frame + 1, target.box, true, false); }

  [[nodiscard]] std::string document() const {
    std::string text = "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<annotations>\n  <version>1.1</version>\n";
    text += "  <meta>\n    <task>\n      <mode>interpolation</mode>\n";
    text += fmt::format("      <original_size><width>{}</width><height>{}</height></original_size>\n", width_, height_);
    text += "      <labels>\n";
    std::set<std::string> labels;
    for (const auto& [id, target] : targets_) labels.insert(target.label);
    for (const std::string& label : labels) text += fmt::format("        <label><name>{}</name></label>\n", label);
    text += "      </labels>\n    </task>\n  </meta>\n";
    for (const auto& [id, target] : targets_) {
      text += fmt::format("  <track id=\"{}\" label=\"{}\">\n", id, target.label);
      text += target.boxes;
      if (target.frame + 1 < frames_) text += run_end(target);
      text += "  </track>\n";
    }
    return text += "</annotations>\n";
  }

  /// Takes a twentieth of the time at most, however long the document grows.
  void save() {
    const Clock::time_point start = Clock::now();
    replace_file(*replaceable_, document());
    next_save_ = start + std::max<Clock::duration>(std::chrono::milliseconds(200), 20 * (Clock::now() - start));
  }

  OutputFile file_;
  int width_;
  int height_;
  std::optional<std::filesystem::path> replaceable_;
  std::map<TargetId, Target> targets_;
  std::int64_t frames_ = 0;  ///< That the video is known to have.
  Clock::time_point next_save_;
};

}  // namespace

std::unique_ptr<TrackWriter> open_cvat_writer(const TrackFileOptions& options) {
  return std::make_unique<CvatWriter>(options);
}

}  // namespace saccade
