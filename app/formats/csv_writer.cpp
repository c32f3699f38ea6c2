#include "formats/csv_writer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "common/output_file.hpp"
#include "common/text.hpp"

namespace saccade {
namespace {

/// A spreadsheet runs a cell that starts like a formula, quoted or not, and may split cells at semicolons and tabs.
std::string cell(std::string_view raw) {
  std::string text = printable(raw);
  if (trimmed(text).find_first_of("=+-@") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

class CsvWriter final : public TrackWriter {
 public:
  explicit CsvWriter(const TrackFileOptions& options)
      : file_(options.path), calibration_(options.calibration), pixel_aspect_(options.pixel_aspect) {
    rows_ = "frame,time_s,id,x,y,w,h,confidence,state,name";
    if (calibration_) {
      for (const char* column : {"centre_x_{}", "centre_y_{}", "w_{}", "h_{}", "speed_{}_per_s"}) {
        rows_ += ',' + cell(fmt::format(fmt::runtime(column), calibration_->unit));
      }
    }
    file_.write(rows_ + '\n');
  }

  void write(std::int64_t frame, double time_s, std::span<const NamedTrack> tracks) override {
    rows_.clear();
    for (const NamedTrack& track : tracks) {
      const Box& box = track.box;
      fmt::format_to(std::back_inserter(rows_), "{},{:.6f},{},{:.2f},{:.2f},{:.2f},{:.2f},{:.3f},{},{}", frame, time_s,
                     track.id, box.x, box.y, box.width, box.height, track.confidence, state_name(track.state),
                     cell(track.name));
      if (calibration_) add_real_units(frame, time_s, track);
      rows_ += '\n';
    }
    file_.write(rows_);
  }

  void finish(bool /*video_goes_on*/) override { file_.close(); }

 private:
  struct Sighting {
    std::int64_t frame;
    double time_s, x, y;
  };

  void add_real_units(std::int64_t frame, double time_s, const Track& track) {
    const double down = calibration_->units_per_pixel;
    const double across = down * pixel_aspect_;
    const Box& box = track.box;
    const Sighting now{frame, time_s, (box.x + box.width / 2.0) * across, (box.y + box.height / 2.0) * down};
    fmt::format_to(std::back_inserter(rows_), ",{:.7g},{:.7g},{:.7g},{:.7g},", now.x, now.y, box.width * across,
                   box.height * down);
    if (track.state == TrackState::lost) return;
    Sighting& before = sightings_.try_emplace(track.id, now).first->second;
    if (before.frame == frame - 1 && time_s > before.time_s) {
      const double speed = std::hypot(now.x - before.x, now.y - before.y) / (time_s - before.time_s);
      fmt::format_to(std::back_inserter(rows_), "{:.6g}", speed);
    }
    before = now;
  }

  OutputFile file_;
  std::optional<Calibration> calibration_;
  double pixel_aspect_;
  std::map<TargetId, Sighting> sightings_;
  std::string rows_;
};

}  // namespace

std::unique_ptr<TrackWriter> open_csv_writer(const TrackFileOptions& options) {
  return std::make_unique<CsvWriter>(options);
}

}  // namespace saccade
