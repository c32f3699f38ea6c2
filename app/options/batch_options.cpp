#include "options/batch_options.hpp"

#include "options/output_names.hpp"

namespace saccade::cli {

void BatchOptions::add_to(const Command& command) {
  command.option("-o,--out", "FOLDER", own_.folder, "Write STEM.csv here for each source; resume from there");
  command.flag("--both-ways", own_.both_ways, "Track backwards too: before each box, and as a check of the rest");
  command.choice("--record", own_.recording, {{"mp4", ".mp4"}, {"mov", ".mov"}, {"mkv", ".mkv"}},
                 "Also write a video, as recordings/STEM.mp4 or the like");
  command.flag("--review", own_.review, "Also write the spans in which a hidden target may show, as reviews/STEM.csv");
  command.flag("--masks", own_.masks, "Also write the outlines, into masks/STEM/; it needs the fovea");
  command.flag("--save", own_.project, "Also write a project, as STEM.saccade");
  command.flag("--measures", own_.measures, "Also write positions and their derivatives, as measures/STEM.csv");
  command.flag("--summary", own_.summary, "Also write the totals and the fits, as summaries/STEM.csv");
  command.choice("--plot", own_.plot, {{"svg", ".svg"}, {"png", ".png"}}, "Also write a plot, into plots/");
  add_job_options(
      command.leaving_out({"SOURCE", "-b,--box", "-p,--point", "--import", "--camera-size", "-o,--out", "--record",
                           "--review", "--masks", "--save", "--measures", "--summary", "--plot", "--draw"}),
      track_);
}

jobs::Options BatchOptions::for_jobs() const {
  jobs::Options options = own_;
  JobOptions track = track_;
  check_output_names(track);
  const bool encodes = track.record.encoder != RecordOptions{}.encoder || !track.record.encoder_options.empty();
  if (options.recording.empty() && (options.review || encodes || (!track.look.empty() && !options.project))) {
    throw InputError("--style, --review, --encoder and their options need --record mp4, mov or mkv");
  }
  options.settings = track.settings;
  options.fovea = track.fovea;
  options.source = track.source_options;
  options.start = track.start;
  options.end = track.end;
  options.tracks = track.out;
  options.record = track.record;
  options.measuring = track.measure.change();
  options.measuring_text = track.measure.text();
  options.fovea_needed_by = options.masks ? "--masks" : track.fovea_needed_by();
  // chosen_look asks only whether there are such files.
  track.record.path = options.recording;
  track.record.review = options.review ? ".csv" : "";
  options.look = [track](std::span<const TargetRequest> targets) { return chosen_look(track, targets); };
  return options;
}

}  // namespace saccade::cli
