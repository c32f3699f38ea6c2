#include <fmt/format.h>

#include "formats/track_formats.hpp"
#include "io/output_file.hpp"

namespace saccade {
namespace {

class MotWriter final : public TrackWriter {
 public:
  explicit MotWriter(const TrackFileOptions& options) : file_(options.path, {options.may_replace}) {}

  void write(std::int64_t frame, double /*time_s*/, std::span<const Observation> tracks) override {
    rows_.clear();
    for (const Observation& track : tracks) {
      if (track.state == TrackState::lost) continue;
      const Box& box = track.box();
      fmt::format_to(std::back_inserter(rows_), "{},{},{:.2f},{:.2f},{:.2f},{:.2f},{:.3f},-1,-1,-1\n", frame + 1,
                     track.id + 1, box.x + 1, box.y + 1, box.width, box.height, track.confidence);
    }
    file_.add_rows(rows_);
  }

  void finish(bool /*video_goes_on*/, std::span<const TargetId> /*targets*/) override { file_.close(); }

 private:
  OutputFile file_;
  std::string rows_;
};

}  // namespace

std::unique_ptr<TrackWriter> open_mot_writer(const TrackFileOptions& options) {
  return std::make_unique<MotWriter>(options);
}

}  // namespace saccade
