#include "options/batch_options.hpp"

namespace saccade::cli {

void BatchOptions::add_to(const Command& command) {
  command.option("-o,--out", "FOLDER", own_.folder, "Write STEM.csv here for each source; resume from there");
  add_both_ways_option(command, track_.spec);
  command.option("--detections", "FOLDER", track_.spec.detections,
                 "Find targets by STEM.txt there, in MOT's format; JOBS may then list sources alone");
  command.choice("--record", own_.recording, {{"mp4", ".mp4"}, {"mov", ".mov"}, {"mkv", ".mkv"}},
                 "Also write a video, as recordings/STEM.mp4 or the like");
  command.flag("--review", own_.review, "Also write the spans in which a hidden target may show, as reviews/STEM.csv");
  command.flag("--masks", own_.masks, "Also write the outlines, into masks/STEM/; it needs the fovea");
  command.flag("--save", own_.project, "Also write a project, as STEM.saccade");
  command.flag("--measures", own_.measures, "Also write positions and their derivatives, as measures/STEM.csv");
  command.flag("--summary", own_.summary, "Also write the totals and the fits, as summaries/STEM.csv");
  command.choice("--plot", own_.plot, {{"svg", ".svg"}, {"png", ".png"}}, "Also write a plot, into plots/");
  add_run_options(command.leaving_out({"SOURCE", "-b,--box", "-p,--point", "--quad", "--marker", "--import",
                                       "--camera-size", "-o,--out", "--record", "--review", "--masks", "--save",
                                       "--measures", "--summary", "--plot", "--draw", "--osc"}),
                  track_);
}

batch::Options BatchOptions::for_jobs() const {
  batch::Options options = own_;
  options.shared = track_.to_spec();
  options.measuring_text = track_.measure.text();
  if (options.shared.mattes && !options.masks) throw OptionError(Option{"--mattes"}, " needs ", Option{"--masks"});
  const RecordOptions& record = options.shared.record;
  const bool encodes = record.encoder != RecordOptions{}.encoder || !record.encoder_options.empty();
  if (options.recording.empty() && (options.review || encodes || (!track_.style.empty() && !options.project))) {
    throw OptionError(Option{"--style"}, ", ", Option{"--review"}, ", ", Option{"--encoder"},
                      " and their options need ", Option{"--record"}, " mp4, mov or mkv");
  }
  return options;
}

}  // namespace saccade::cli
