#include "options/run_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <saccade/errors.hpp>

#include "formats/track_formats.hpp"
#include "io/table.hpp"
#include "io/text.hpp"
#include "options/output_names.hpp"
#include "run/detectors.hpp"

namespace saccade::cli {
namespace {

/// The names in a table that is in the order of `Enum`.
template <class Value, class Enum = Value>
std::vector<std::pair<std::string, Value>> choices_of(const auto& table) {
  std::vector<std::pair<std::string, Value>> choices;
  choices.reserve(table.size());
  for (const auto& entry : table) choices.emplace_back(entry.name, static_cast<Enum>(choices.size()));
  return choices;
}

void add_source_options(const Command& command, RunSpec& options) {
  SourceOptions& source = options.source_options;
  command.parsed(
      "--start", "POSITION", [&](const std::string& text) { options.start = parse_position(text); },
      "Start at a frame (120) or a time (4.5s, 1:30)");
  command.parsed(
      "--end", "POSITION", [&](const std::string& text) { options.end = parse_position(text); },
      "Stop after this frame, or before this time");
  command.option("--fps", "RATE", source.fps,
                 "The rate of a folder or a TIFF stack (30), of raw video, or to ask of a camera");
  command.parsed(
      "--camera-size", "WxH",
      [&](const std::string& text) {
        const Size size = parse_size(text);
        source.camera_width = size.width;
        source.camera_height = size.height;
      },
      "The size to ask of a camera; 'saccade info' lists them");
  command.choice("--decoder", source.decoder, {{"cpu", Decoder::cpu}, {"nvdec", Decoder::nvdec}},
                 "What decodes a video (cpu); nvdec keeps the frames on the GPU");
}

std::vector<CsvColumn> parse_columns(std::string_view names) {
  std::vector<CsvColumn> columns;
  for (const std::string_view name : split(names, ",")) {
    const auto* found = std::ranges::find(csv_column_names, trimmed(name));
    if (found == csv_column_names.end())
      throw InputError(fmt::format("'{}' is not one of {}", name, fmt::join(csv_column_names, ", ")));
    const auto column = static_cast<CsvColumn>(found - csv_column_names.begin());
    if (std::ranges::count(columns, column) == 0) columns.push_back(column);
  }
  return columns;
}

void add_output_options(const Command& command, RunSpec& options) {
  command.option("-o,--out", "FILE", options.out.path, "Write the tracks here");
  command.choice("--format", options.out.format, choices_of<std::optional<TrackFormat>, TrackFormat>(track_formats),
                 "Of the tracks (by the extension, and else csv)");
  command.parsed(
      "--columns", "NAME,NAME", [&](const std::string& names) { options.out.columns = parse_columns(names); },
      fmt::format("More columns for csv: {}", fmt::join(csv_column_names, ", ")));
  command.option("--every", "N", options.out.every, "For yolo and coco: take one frame in this many (1)");
  command.option("--masks", "FOLDER", options.masks, "Write the outlines as 00000.png and so on; it needs the fovea");
  command.flag("--mattes", options.mattes, "With --masks, also write each target's soft alpha, into matte-ID there");
  command.option("--save", "PROJECT", options.save, "Write a project; its name ends in .saccade");
  command.repeated(
      "--osc", "HOST:PORT", [&](const std::string& text) { options.osc.push_back(parse_host_and_port(text)); },
      "Send each frame's targets there as Open Sound Control; repeat for more");
}

void add_recording(RunSpec& spec, const std::string& text) {
  if (text.empty()) throw InputError("the name is empty");
  if (const std::optional<Receiver> receiver = parse_receiver(text)) {
    if (std::ranges::count(spec.receivers, *receiver) > 0)
      throw InputError(fmt::format("{} is given twice", receiver->name));
    return spec.receivers.push_back(*receiver);
  }
  if (!spec.record.path.empty()) throw InputError("give one file at most, beside any streams and cameras");
  spec.record.path = text;
}

void add_record_options(const Command& command, RunOptions& options) {
  RecordOptions& record = options.spec.record;
  command.repeated(
      "--record", "FILE|URL", [&options](const std::string& text) { add_recording(options.spec, text); },
      "Write a video (.mp4, .mov, .mkv), or send it to -, udp://, srt://, rtmp:// or /dev/videoN; repeat for more");
  options.style.add_to(command);
  command.option("--review", "FILE", record.review, "Write the spans in which a hidden target may show, as CSV");

  command.option("--encoder", "NAME", record.encoder, "One of libav's video encoders (libx264)");
  command.option("--encoder-options", "K=V:K=V", record.encoder_options,
                 fmt::format("For the encoder (libx264 has {})", default_x264_options));
}

}  // namespace

RunSpec RunOptions::to_spec() const {
  if (spec.both_ways && spec.one_way)
    throw OptionError("give ", Option{"--both-ways"}, " or ", Option{"--one-way"}, ", not both");
  check_detect_options(spec);
  RunSpec whole = spec;
  whole.styling_point = style.point();
  if (!style.empty()) whole.styling = std::bind_front(&StyleOptions::applied_to, style, !spec.detect.empty());
  whole.styling_needs_masks = style.masks_needed_by(spec.targets);
  whole.styling_hides = style.hides();
  whole.measuring = measure.change();
  whole.measures = measure.files;
  whole.lens = measure.lens;
  check_output_names(whole);
  return whole;
}

RunSpec RunOptions::to_track_spec(bool is_previewed) const {
  const RunSpec whole = to_spec();
  if (whole.track_on && whole.import.empty())
    throw OptionError(Option{"--continue"}, " needs ", Option{"--import"}, " FILE");
  const RecordOptions& record = whole.record;
  if (whole.records()) return whole;
  const Message needed(Option{"--record"}, " FILE, or ", Option{"--save"});
  if (!style.empty() && whole.save.empty() && !is_previewed) {
    throw OptionError(Option{"--style"}, " and its options need ", needed, " to keep them",
                      measure.empty() ? Message() : Message("; measures are smoothed by ", Option{"--smooth"}));
  }
  if (measure.draws() && whole.save.empty()) throw OptionError(Option{"--draw"}, " needs ", needed, " to keep it");

  if (record.encoder != RecordOptions{}.encoder || !record.encoder_options.empty()) {
    throw OptionError(Option{"--encoder"}, " and ", Option{"--encoder-options"}, " need ", Option{"--record"}, " FILE");
  }
  return whole;
}

void add_model_option(const Command& command, ModelLocation& model) {
  command.parsed(
      "--model", "FOLDER",
      [&model](const std::string& folder) {
        if (folder.empty()) throw InputError("the name is empty");
        model = ModelLocation(folder);
      },
      "The folder of the fovea's model.safetensors, and of the other models' folders (under $XDG_CACHE_HOME/saccade)");
}

void add_settings_options(const Command& command, Settings& settings, FoveaOptions& fovea) {
  const Command group = command.group("Tracker");
  const Tuning usual;
  Tuning& tuning = settings.tuning;
  group.choice("--backend", settings.backend,
               {{"auto", Backend::automatic}, {"cuda", Backend::cuda}, {"cpu", Backend::cpu}},
               "auto falls back to the CPU and says so; cuda fails instead");
  group.choice(
      "--fovea", fovea.mode,
      {{"auto", FoveaMode::automatic}, {"on", FoveaMode::on}, {"sparse", FoveaMode::sparse}, {"off", FoveaMode::off}},
      "The network that outlines targets; sparse runs it on some frames; with the model, auto is sparse on the CPU "
      "or for many targets, and else on");
  add_model_option(group, fovea.model);
  group.option("--threads", "N", settings.threads, "CPU threads for tracking and for decoding (0: one a core)");
  group.option("--seed", "N", settings.seed, "The same seed gives the same tracks on a backend (0)");
  group.option("--particles", "N", tuning.particles,
               fmt::format("For each target, {} to {} ({})", min_particles, max_particles, usual.particles));
  group.option("--motion", "SCALE", tuning.motion,
               fmt::format("How far targets may move in a frame, 0.1 to 4 ({})", usual.motion));
  group.option("--learning-rate", "SCALE", tuning.learning_rate,
               fmt::format("How fast appearance is learned, 0 to 4 ({})", usual.learning_rate));
  group.option("--prefilter", "SCALE", tuning.prefilter,
               fmt::format("How readily the search skips flat places, 0 to 4 ({})", usual.prefilter));
}

void add_detect_options(const Command& command, RunSpec& spec) {
  command.parsed(
      "--detect", "CLASS,CLASS", [&](const std::string& list) { spec.detect = parse_classes(list); },
      "Find and follow every face, person, car or other of COCO's classes");
  command.parsed(
      "--detect-every", "N",
      [&](const std::string& text) {
        constexpr int most = 60;
        spec.detect_every = number<int>(text);
        if (spec.detect_every < 1 || spec.detect_every > most)
          throw InputError(fmt::format("'{}' is not a whole number from 1 to {}", text, most));
      },
      "Run the detector on one frame in this many (6 times a second, or 10 with CUDA)");
  command.parsed(
      "--min-score", "SCORE", [&](const std::string& text) { spec.min_score = number_in(text, "the score"); },
      "What a detection needs to start a target (set by the detector's scores; 0.5 if the style hides)");
}

void check_detect_options(const RunSpec& spec) {
  if (!spec.detect.empty() && !spec.detections.empty())
    throw OptionError("give ", Option{"--detect"}, " or ", Option{"--detections"}, ", not both");
  if (spec.min_score && !spec.finds())
    throw OptionError(Option{"--min-score"}, " needs ", Option{"--detections"}, " or ", Option{"--detect"});
  if (spec.detect_every && spec.detect.empty())
    throw OptionError(Option{"--detect-every"}, " needs ", Option{"--detect"});
}

void add_both_ways_option(const Command& command, RunSpec& spec) {
  command.flag("--both-ways", spec.both_ways, "Track backwards too: before each box, and as a check of the rest");
  command.flag("--one-way", spec.one_way, "Do not, although the style hides and the source is a file");
}

void add_track_options(const Command& command, RunOptions& options) {
  add_run_options(command, options);
  command.flag("--continue", options.spec.track_on, "Track the imported targets through their gaps and to the end");
  add_both_ways_option(command, options.spec);
  command.option("--detections", "FILE", options.spec.detections,
                 "Start and end targets by a detector's output, in MOT's format");
}

void add_run_options(const Command& command, RunOptions& all) {
  RunSpec& options = all.spec;
  command.option("SOURCE", "", options.source,
                 "A video, a folder of images, camera:N, a stream's URL, a .saccade project, or demo");
  const auto add_target = [&options](TargetRequest target) {
    if (std::ssize(options.targets) == max_targets)
      throw InputError(fmt::format("the limit is {} targets", max_targets));
    options.targets.push_back(std::move(target));
  };
  command.repeated(
      "-b,--box", "[NAME=]X,Y,W,H[@POSITION]",
      [add_target](const std::string& text) { add_target(parse_target(text)); },
      "A target, and the frame or time that it starts on; repeat for more");
  command.repeated(
      "-p,--point", "[NAME=]X,Y[@POSITION]", [add_target](const std::string& text) { add_target(parse_point(text)); },
      "Likewise, the whole thing under a point; it needs the fovea");
  command.repeated(
      "--quad", "[NAME=]X1,Y1,X2,Y2,X3,Y3,X4,Y4[@POSITION]",
      [add_target](const std::string& text) { add_target(parse_target(text, TargetKind::quad)); },
      "Likewise, a flat surface by its corners, clockwise from its top left");
  command.repeated(
      "--marker", "[NAME=]X,Y[@POSITION]",
      [add_target](const std::string& text) { add_target(parse_target(text, TargetKind::marker)); },
      "Likewise, one spot on a surface, such as a knee");
  command.option("--import", "FILE", options.import, "Take targets and their rows from CSV, MOT, CVAT or ground truth");
  add_detect_options(command, options);
  add_source_options(command.group("Source"), options);
  add_output_options(command.group("Tracks"), options);
  add_record_options(command.group("Recording"), all);
  all.measure.add_to(command.group("Measuring"));
  add_settings_options(command, options.settings, options.fovea);
}

}  // namespace saccade::cli
