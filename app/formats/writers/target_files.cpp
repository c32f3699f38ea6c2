#include <fmt/format.h>

#include <map>
#include <saccade/errors.hpp>

#include "formats/track_formats.hpp"
#include "io/output_file.hpp"

namespace saccade {
namespace {

/// The formats that have a file for each target.
class TargetFiles : public TrackWriter {
 public:
  explicit TargetFiles(TrackFileOptions options) : options_(std::move(options)) {
    if (!options_.several_targets) target_of(0);  // So that a name that cannot be written is refused at once.
  }

  void write(std::int64_t frame, double /*time_s*/, std::span<const Observation> tracks) override {
    for (const Observation& track : tracks) add(target_of(track.id), frame, track);
  }

  void finish(bool /*video_goes_on*/, std::span<const TargetId> targets) override {
    for (const TargetId id : targets) target_of(id);
    for (auto& [path, target] : targets_) target.file.close();
  }

 protected:
  struct TargetFile {
    TargetFile(const std::filesystem::path& path, const MayReplace& may_replace) : file(path, {may_replace}) {}
    OutputFile file;
    std::optional<std::int64_t> last_frame;
  };

 private:
  virtual void add(TargetFile& target, std::int64_t frame, const Observation& track) = 0;

  TargetFile& target_of(TargetId id) {
    const std::filesystem::path path = file_of(id, options_);
    return targets_.try_emplace(path, path, options_.may_replace).first->second;
  }

  TrackFileOptions options_;
  std::map<std::filesystem::path, TargetFile> targets_;
};

class OtbWriter final : public TargetFiles {
 public:
  using TargetFiles::TargetFiles;

 private:
  void add(TargetFile& target, std::int64_t frame, const Observation& track) override {
    for (std::int64_t gap = target.last_frame.value_or(frame) + 1; gap < frame; ++gap) {
      target.file.add_rows("NaN,NaN,NaN,NaN\n");
    }
    const Box& box = track.box();
    target.file.add_rows(fmt::format("{:.2f},{:.2f},{:.2f},{:.2f}\n", box.x + 1, box.y + 1, box.width, box.height));
    target.last_frame = frame;
  }
};

class MltWriter final : public TargetFiles {
 public:
  using TargetFiles::TargetFiles;

 private:
  void add(TargetFile& target, std::int64_t frame, const Observation& track) override {
    if (track.state == TrackState::lost) return;
    const Box& box = track.box();
    target.file.add_rows(fmt::format("{}{}={:.2f} {:.2f} {:.2f} {:.2f} 1", target.last_frame ? ";" : "", frame, box.x,
                                     box.y, box.width, box.height));
    target.last_frame = frame;
  }
};

}  // namespace

std::unique_ptr<TrackWriter> open_otb_writer(const TrackFileOptions& options) {
  return std::make_unique<OtbWriter>(options);
}

std::unique_ptr<TrackWriter> open_mlt_writer(const TrackFileOptions& options) {
  return std::make_unique<MltWriter>(options);
}

}  // namespace saccade
