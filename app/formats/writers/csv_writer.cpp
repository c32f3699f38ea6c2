#include "formats/track_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "common/output_file.hpp"
#include "core/regions.hpp"
#include "formats/csv_cell.hpp"

namespace saccade {
namespace {

std::string value_in(CsvColumn column, const NamedTrack& track) {
  const Box& box = track.box;
  if (column == CsvColumn::mask_area) return track.mask.empty() ? "" : std::to_string(area_of(track.mask.unpacked()));
  if (column == CsvColumn::angle) return fmt::format("{:.2f}", track.angle);
  return fmt::format("{:.2f}", column == CsvColumn::centre_x ? box.x + box.width / 2 : box.y + box.height / 2);
}

class CsvWriter final : public TrackWriter {
 public:
  explicit CsvWriter(const TrackFileOptions& options)
      : file_(options.path, {options.may_replace}),
        calibration_(options.calibration),
        pixel_aspect_(options.pixel_aspect),
        columns_(options.columns) {
    rows_ = "frame,time_s,id,x,y,w,h,confidence,state,name";
    if (calibration_) {
      for (const char* column : {"centre_x_{}", "centre_y_{}", "w_{}", "h_{}", "speed_{}_per_s"}) {
        rows_ += ',' + csv_cell(fmt::format(fmt::runtime(column), calibration_->unit));
      }
    }
    for (const CsvColumn column : columns_) (rows_ += ',') += csv_column_names.at(static_cast<std::size_t>(column));
    rows_ += '\n';
  }

  void write(std::int64_t frame, double time_s, std::span<const NamedTrack> tracks) override {
    for (const NamedTrack& track : tracks) {
      const Box& box = track.box;
      fmt::format_to(std::back_inserter(rows_), "{},{:.6f},{},{:.2f},{:.2f},{:.2f},{:.2f},{:.3f},{},{}", frame, time_s,
                     track.id, box.x, box.y, box.width, box.height, track.confidence, state_name(track.state),
                     csv_cell(track.name));
      if (calibration_) add_real_units(frame, time_s, track);
      for (const CsvColumn column : columns_) (rows_ += ',') += value_in(column, track);
      rows_ += '\n';
    }
    flush();
  }

  void finish(bool /*video_goes_on*/) override {
    flush();
    file_.close();
  }

 private:
  struct Sighting {
    std::int64_t frame;
    double time_s, x, y;
  };

  void flush() { file_.add_rows(std::exchange(rows_, {})); }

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
  std::vector<CsvColumn> columns_;
  std::map<TargetId, Sighting> sightings_;
  std::string rows_;  ///< At first the header, which waits for a frame or the end.
};

}  // namespace

std::unique_ptr<TrackWriter> open_csv_writer(const TrackFileOptions& options) {
  return std::make_unique<CsvWriter>(options);
}

}  // namespace saccade
