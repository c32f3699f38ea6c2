#include <utility>

#include "formats/csv_rows.hpp"
#include "formats/track_formats.hpp"

namespace saccade {
namespace {

class CsvWriter final : public TrackWriter {
 public:
  explicit CsvWriter(const TrackFileOptions& options) : file_(options.path, {options.may_replace}), rows_(options) {}

  void write(std::int64_t frame, double time_s, std::span<const Observation> tracks) override {
    for (const Observation& track : tracks) rows_.append(text_, frame, time_s, track, track.name);
    flush();
  }

  void finish(bool /*video_goes_on*/, std::span<const TargetId> /*targets*/) override {
    flush();
    file_.close();
  }

 private:
  void flush() { file_.add_rows(std::exchange(text_, {})); }

  OutputFile file_;
  CsvRows rows_;
  std::string text_ = rows_.header();  ///< The header waits for a frame or the end.
};

}  // namespace

std::unique_ptr<TrackWriter> open_csv_writer(const TrackFileOptions& options) {
  return std::make_unique<CsvWriter>(options);
}

}  // namespace saccade
