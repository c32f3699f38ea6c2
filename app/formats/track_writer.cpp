#include "formats/track_writer.hpp"

#include <fmt/format.h>

#include <map>
#include <saccade/errors.hpp>

#include "common/file_names.hpp"
#include "common/output_file.hpp"
#include "formats/csv_writer.hpp"
#include "formats/cvat_writer.hpp"

namespace saccade {
namespace {

TrackFormat format_of(const TrackFileOptions& options) {
  return options.format.value_or(format_named_by(options.path).value_or(TrackFormat::csv));
}

class MotWriter final : public TrackWriter {
 public:
  explicit MotWriter(const std::filesystem::path& path) : file_(path) {}

  void write(std::int64_t frame, double /*time_s*/, std::span<const NamedTrack> tracks) override {
    rows_.clear();
    for (const NamedTrack& track : tracks) {
      if (track.state == TrackState::lost) continue;
      const Box& box = track.box;
      fmt::format_to(std::back_inserter(rows_), "{},{},{:.2f},{:.2f},{:.2f},{:.2f},{:.3f},-1,-1,-1\n", frame + 1,
                     track.id + 1, box.x + 1, box.y + 1, box.width, box.height, track.confidence);
    }
    file_.write(rows_);
  }

  void finish(bool /*video_goes_on*/) override { file_.close(); }

 private:
  OutputFile file_;
  std::string rows_;
};

/// The formats that have a file for each target.
class TargetFiles : public TrackWriter {
 public:
  explicit TargetFiles(const TrackFileOptions& options) {
    const std::vector<std::filesystem::path> paths = track_files(options);
    for (std::size_t i = 0; i < options.targets.size(); ++i) {
      targets_.try_emplace(options.targets[i], paths.empty() ? options.path : paths[i]);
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
    explicit Target(const std::filesystem::path& path) : file(path) {}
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
      target.file.write("NaN,NaN,NaN,NaN\n");
    }
    const Box& box = track.box;
    target.file.write(fmt::format("{:.2f},{:.2f},{:.2f},{:.2f}\n", box.x + 1, box.y + 1, box.width, box.height));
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
    target.file.write(fmt::format("{}{}={:.2f} {:.2f} {:.2f} {:.2f} 1", target.last_frame ? ";" : "", frame, box.x,
                                  box.y, box.width, box.height));
    target.last_frame = frame;
  }
};

}  // namespace

std::optional<TrackFormat> format_named_by(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".csv") return TrackFormat::csv;
  if (extension == ".txt" || extension == ".mot") return TrackFormat::mot;
  if (extension == ".otb") return TrackFormat::otb;
  if (extension == ".xml") return TrackFormat::cvat;
  if (extension == ".mlt") return TrackFormat::mlt;
  return std::nullopt;
}

std::vector<std::filesystem::path> track_files(const TrackFileOptions& options) {
  const TrackFormat format = format_of(options);
  const bool several = (format == TrackFormat::otb || format == TrackFormat::mlt) && options.targets.size() > 1;
  if (is_standard_output(options.path)) {
    if (several) throw InputError("otb and mlt have a file for each target, so several targets need --out");
    return {};
  }
  if (!several) return {options.path};
  std::vector<std::filesystem::path> paths(options.targets.size(), options.path);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    paths[i].replace_extension(fmt::format(".{}{}", options.targets[i], options.path.extension().string()));
  }
  return paths;
}

std::unique_ptr<TrackWriter> open_track_writer(const TrackFileOptions& options) {
  switch (format_of(options)) {
    case TrackFormat::mot:
      return std::make_unique<MotWriter>(options.path);
    case TrackFormat::otb:
      return std::make_unique<OtbWriter>(options);
    case TrackFormat::mlt:
      return std::make_unique<MltWriter>(options);
    case TrackFormat::cvat:
      return open_cvat_writer(options);
    default:
      return open_csv_writer(options);
  }
}

}  // namespace saccade
