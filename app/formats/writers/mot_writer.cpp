#include <fmt/format.h>

#include "common/output_file.hpp"
#include "formats/track_formats.hpp"

namespace saccade {
namespace {

class MotWriter final : public TrackWriter {
 public:
  explicit MotWriter(const TrackFileOptions& options) : file_(options.path, {options.may_replace}) {}

  void write(std::int64_t frame, double /*time_s*/, std::span<const NamedTrack> tracks) override {
    rows_.clear();
    for (const NamedTrack& track : tracks) {
      if (track.state == TrackState::lost) continue;
      const Box& box = track.box;
      fmt::format_to(std::back_inserter(rows_), "{},{},{:.2f},{:.2f},{:.2f},{:.2f},{:.3f},-1,-1,-1\n", frame + 1,
                     track.id + 1, box.x + 1, box.y + 1, box.width, box.height, track.confidence);
    }
    file_.add_rows(rows_);
  }

  void finish(bool /*video_goes_on*/) override { file_.close(); }

 private:
  OutputFile file_;
  std::string rows_;
};

}  // namespace

std::unique_ptr<TrackWriter> open_mot_writer(const TrackFileOptions& options) {
  return std::make_unique<MotWriter>(options);
}

}  // namespace saccade
