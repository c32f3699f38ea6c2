#include "formats/track_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "common/output_file.hpp"
#include "common/text.hpp"
#include "core/regions.hpp"

namespace saccade {
namespace {

/// Whether the word may stand in a number, a sum of money, a date or a time: 1e5, €5, mar 3, 5 pm.
bool is_part_of_value(std::string_view word, bool after_digit) {
  constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                    "may",       "june",     "july",     "august",
                                                    "september", "october",  "november", "december"};
  constexpr std::array<std::string_view, 3> currencies{"€", "£", "¥"};
  constexpr std::array<std::string_view, 7> suffixes{"e", "t", "z", "a", "p", "am", "pm"};
  const auto is_month = [&](std::string_view month) { return word.size() >= 3 && month.starts_with(word); };
  return std::ranges::any_of(months, is_month) || std::ranges::count(currencies, word) > 0 ||
         (after_digit && std::ranges::count(suffixes, word) > 0);
}

/// Whether a spreadsheet would turn the text into a value.
bool looks_like_value(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  if (text == "true" || text == "false" || text == "#n/a") return true;
  const std::size_t first_digit = text.find_first_of("0123456789");
  if (first_digit == std::string::npos) return false;
  return std::ranges::all_of(split(text, "0123456789 .,:/+-%$()'"), [&](std::string_view word) {
    return word.empty() || is_part_of_value(word, word.data() > &text[first_digit]);
  });
}

/// A spreadsheet runs a formula and converts a value, quoted or not, and may split cells at semicolons and tabs.
/// A leading apostrophe gets another, so that a script can always take one off.
std::string cell(std::string_view raw) {
  std::string text = printable(raw);
  if (const std::string_view bare = trimmed(text);
      bare.find_first_of("=+-@'") == 0 || looks_like_value(std::string(bare)))
    text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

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
        rows_ += ',' + cell(fmt::format(fmt::runtime(column), calibration_->unit));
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
                     cell(track.name));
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
