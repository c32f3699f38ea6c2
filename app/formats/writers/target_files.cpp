#include <fmt/format.h>

#include <map>
#include <saccade/errors.hpp>

#include "common/output_file.hpp"
#include "formats/track_formats.hpp"

namespace saccade {
namespace {

/// The formats that have a file for each target.
class TargetFiles : public TrackWriter {
 public:
  explicit TargetFiles(const TrackFileOptions& options) {
    const std::vector<std::filesystem::path> paths = track_files(options);
    for (std::size_t i = 0; i < options.targets.size(); ++i) {
      targets_.try_emplace(options.targets[i], paths.empty() ? options.path : paths[i], options.may_replace);
    }
  }

  void write(std::int64_t frame, double /*time_s*/, std::span<const NamedTrack> tracks) override {
    for (const NamedTrack& track : tracks) {
      const auto found = targets_.find(track.id);
      if (found == targets_.end()) throw Error(fmt::format("{} has no file of its own", label_of(track)));
      add(found->second, frame, track);
    }
  }

  void finish(bool /*video_goes_on*/) override {
    for (auto& [id, target] : targets_) target.file.close();
  }

 protected:
  struct Target {
    Target(const std::filesystem::path& path, const MayReplace& may_replace) : file(path, {may_replace}) {}
    OutputFile file;
    std::optional<std::int64_t> last_frame;
  };

 private:
  virtual void add(Target& target, std::int64_t frame, const Track& track) = 0;

  std::map<TargetId, Target> targets_;
};

class OtbWriter final : public TargetFiles {
 public:
  using TargetFiles::TargetFiles;

 private:
  void add(Target& target, std::int64_t frame, const Track& track) override {
    for (std::int64_t gap = target.last_frame.value_or(frame) + 1; gap < frame; ++gap) {
      target.file.add_rows("NaN,NaN,NaN,NaN\n");
    }
    const Box& box = track.box;
    target.file.add_rows(fmt::format("{:.2f},{:.2f},{:.2f},{:.2f}\n", box.x + 1, box.y + 1, box.width, box.height));
    target.last_frame = frame;
  }
};

class MltWriter final : public TargetFiles {
 public:
  using TargetFiles::TargetFiles;

 private:
  void add(Target& target, std::int64_t frame, const Track& track) override {
    if (track.state == TrackState::lost) return;
    const Box& box = track.box;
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
