#include "parser_checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <saccade/errors.hpp>

#include "core/checks.hpp"
#include "core/nn/weights.hpp"
#include "eval/summary.hpp"
#include "formats/arguments.hpp"
#include "formats/ground_truth.hpp"
#include "formats/job_table.hpp"
#include "formats/measure_arguments.hpp"
#include "formats/project/project.hpp"
#include "formats/readers/detections.hpp"
#include "formats/readers/imported_tracks.hpp"
#include "io/addresses.hpp"
#include "io/text_file.hpp"
#include "measure/lens_file.hpp"

namespace saccade::test {
namespace {

void promise(bool kept, const char* what) {
  if (!kept) throw std::logic_error(what);
}

/// Parses what the program itself wrote, which it must never refuse.
template <class Parse>
auto read_back(const Parse& parse) {
  try {
    return parse();
  } catch (const InputError& error) {
    throw std::logic_error(fmt::format("its own output is refused: {}", error.what()));
  }
}

void check_in_range(const Position& position) {
  promise(position.frame >= 0 && position.time_s >= 0 && std::isfinite(position.time_s), "a position is out of range");
}

void check_time(std::string_view text) {
  const Position position = parse_position(text);
  check_in_range(position);
  const Position again = read_back([&] {
    return parse_position(position.is_time ? fmt::format("{}s", position.time_s) : std::to_string(position.frame));
  });
  promise(again.frame == position.frame && again.time_s == position.time_s, "a position changes when read back");
}

void check_host_and_port(std::string_view text) {
  const HostAndPort place = parse_host_and_port(text);
  promise(!place.host.empty() && place.port >= 1 && place.port <= 65535, "a host or a port is out of range");
  promise(read_back([&] { return parse_host_and_port(place.text()); }) == place, "a place changes when read back");
}

void check_receiver(std::string_view text) {
  const std::optional<Receiver> receiver = parse_receiver(text);
  if (!receiver) return;
  promise(read_back([&] { return parse_receiver(receiver->address); }) == receiver,
          "a receiver changes when read back");
  if (const std::size_t marker = receiver->name.find("://"); marker != std::string::npos)
    promise(receiver->name.find_first_of("/?#@", marker + 3) == std::string::npos, "a name shows more than its host");
}

template <TargetKind kind>
void check_target(std::string_view text) {
  const TargetRequest target = parse_target(text, kind);
  promise(target.geometry.kind() == kind, "a target is of another kind");
  check_in_range(target.start);
  const auto spelling = [](const TargetRequest& of) {
    return fmt::format("{}={}", of.name, fmt::join(of.geometry.numbers(), ","));
  };
  const TargetRequest again = read_back([&] { return parse_target(spelling(target), kind); });
  promise(spelling(again) == spelling(target), "a target changes when read back");
}

void check_summary(std::string_view text) {
  for (const eval::ClipSummary& clip : eval::parse_summary(text).clips)
    promise(clip.score >= 0 && clip.score < 1.01, "a score is out of range");
}

template <TruthConvention convention>
void check_truth(std::string_view bytes) {
  for (const std::optional<Region>& box : parse_ground_truth(normalised_text(bytes), convention)) {
    if (!box) continue;
    promise(box->width > 0 && box->height > 0, "a box is empty");
    promise(std::isfinite(box->x * box->y * box->width * box->height), "a box is not finite");
  }
}

void check_corner_truth(std::string_view bytes) {
  for (const std::optional<Region>& box : boxes_of(parse_corner_truth(normalised_text(bytes))))
    promise(!box || std::isfinite(box->x * box->y * box->width * box->height), "a quad is not finite");
}

void check_flat(const Geometry& geometry) {
  promise(geometry.kind() != TargetKind::quad || quad_fault(geometry.quad()).empty(), "a quad is no flat surface");
}

void check_mot_truth(std::string_view bytes) {
  for (const auto& [id, span] : parse_mot_truth(normalised_text(bytes))) {
    promise(id >= 0 && span.first_frame >= 0 && span.truth.front() && span.truth.back(), "a span has loose ends");
  }
}

void check_flags(std::string_view bytes) {
  GroundTruth truth(4, Region{1, 2, 3, 4});
  apply_absence_flags(normalised_text(bytes), truth, FlagKind::cover);
  promise(truth.size() == 4, "flags change the length");
}

void check_project(std::string_view bytes) {
  const std::string saved = project::to_text(project::parse(bytes));
  promise(project::to_text(read_back([&] { return project::parse(saved); })) == saved, "a project changes when saved");
}

void check_point(std::string_view text) {
  const TargetRequest target = parse_point(text);
  check_in_range(target.start);
  promise(target.prompt && target.prompt->clicks.size() == 1, "a point has no click");
}

void check_mask(std::string_view text) {
  const Mask mask = PackedMask::parse(std::string(text), 320, 240).unpacked();
  for (const Mask::Run& run : mask.runs) {
    promise(run.y >= 0 && run.y < 240 && run.left >= 0 && run.left < run.right && run.right <= 320,
            "a run leaves the picture");
  }
  promise(read_back([&] { return PackedMask(mask).unpacked(); }) == mask, "a mask changes when saved");
}

void check_model(std::string_view header) {
  constexpr std::uint64_t data_bytes = 1000;
  for (const auto& [name, tensor] : nn::parse_tensor_index(header, data_bytes)) {
    promise(tensor.offset <= data_bytes && tensor.bytes <= data_bytes - tensor.offset, "a tensor leaves the file");
    std::uint64_t bytes = tensor.half ? 2 : 4;
    for (const int extent : tensor.shape) bytes *= extent;
    promise(bytes == tensor.bytes, "a tensor does not fit its shape");
  }
}

void check_tracks(std::string_view text) {
  for (const auto& [id, track] :
       parse_tracks(normalised_text(text), {.name = text.size() % 2 == 0 ? "" : "groundtruth.txt"})) {
    promise(id >= 0 && track.name.size() <= project::max_name_bytes, "a target would not fit a project");
    promise(!track.rows.empty() && track.keyframes.begin()->first == track.rows.begin()->first,
            "a track does not start on a keyframe");
    for (const auto& [frame, row] : track.rows) {
      promise(frame >= 0 && std::isfinite(row.box().x + row.box().y + row.angle()) && row.box().width > 0 &&
                  row.box().height > 0 && row.confidence >= 0 && row.confidence <= 1,
              "a row is out of range");
      promise(row.geometry.kind() == track.rows.begin()->second.geometry.kind(), "a target changes its kind");
      check_flat(row.geometry);
    }
  }
}

void check_detections(std::string_view text) {
  const DetectionTable table = parse_detections(normalised_text(text));
  promise(interval_of(table) >= 1, "the detector has no interval");
  for (const auto& [frame, detections] : table) {
    promise(frame >= 0 && !detections.empty() && std::ssize(detections) <= max_detections, "a frame is out of range");
    for (const auto& [box, score, name] : detections) {
      promise(std::isfinite(box.x + box.y + box.width + box.height + score) && box.width >= 0 && box.height >= 0 &&
                  name.size() <= project::max_name_bytes,
              "a detection would not fit a project");
    }
  }
}

/// What an option or a lens file is allowed to set, a project must be able to keep.
void check_kept(const Measuring& measuring) {
  check_measuring(measuring);
  project::Project sample{
      {.name = {}, .fingerprint = {}, .width = 320, .height = 240}, {}, {project::SetMeasuring{}}, {}};
  sample.document.measuring = measuring;
  promise(read_back([&] { return project::parse(to_text(sample)); }).document.measuring == measuring,
          "measuring changes when saved");
}

template <MeasureChange (*parse)(std::string_view)>
void check_measure_option(std::string_view text) {
  Measuring measuring;
  parse(text)(measuring, {{320, 240}, {{0, "hip"}, {1, "knee"}}, 0, [](const Position& position) {
                            return static_cast<int>(position.frame % 1000);
                          }});
  check_kept(measuring);
}

void check_lens(std::string_view bytes) {
  check_kept({.lens = measure::parse_lens(normalised_text(bytes), {320, 240})});
}

void check_jobs(std::string_view text) {
  for (const auto& [line, source, target] : parse_job_table(normalised_text(text)).rows) {
    check_in_range(target.start);
    promise(line > 0 && !source.empty() && source.find('\0') == std::string::npos, "a job has no source");
    promise(std::isfinite(target.geometry.box().x + target.geometry.box().y) &&
                (target.prompt || (target.geometry.box().width > 0 && target.geometry.box().height > 0)),
            "a job's box is out of range");
    check_flat(target.geometry);
  }
}

std::string sample_project() {
  using namespace project;
  const Box box{20, 96.5F, 48, 48};
  Project sample;
  sample.source = {SourceKind::file, "clip.mp4", "1f", 320, 240, 1, 30, 120};
  sample.commands = {Place{0, 0, box, "car"}, Follow{0, 2}, MarkAbsent{0, 3},
                     Rename{0, "van"},        Undo{},       Tune{},
                     SetRange{{0, 100}},      UseFovea{},   Select{0, 0, {{{30, 100}}}}};
  sample.commands.emplace_back(Import{1, "bus", {{0, Keyframe::box}}, {{0, {0, box}}}});
  sample.commands.emplace_back(Place{2, 0, Geometry(box).quad()});
  sample.commands.emplace_back(Import{3, "", {{0, Keyframe::box}}, {{0, {0, Marker{4, 5}}}}});
  sample.commands.emplace_back(SetStyling{{.own = {{0, {}}}}});
  sample.commands.insert(sample.commands.end(), {Start{0, 1}, Split{0, 2, 4}, Swap{0, 2, 4}, Merge{0, 4}});
  sample.commands.insert(
      sample.commands.end(),
      {Find{{"car"}, 2}, Detect{2, 0.5F, {{0, {box, 0.9F, "car"}}}, true, {2}}, Follow{0, 2, {}, Follow::Mode::find}});
  sample.commands.emplace_back(
      SetMeasuring{{.ruler = Ruler{0, {1, 2}, {30, 4}}, .relations = {{{0, 1}}}, .fits = {{}}}});
  sample.document.camera.set(1, {30, Footing::sure});
  sample.document.camera.set(2, {.change = 30, .moves = true});
  Target& target = sample.document.targets[0];
  target.name = "car";
  target.keyframes = {{0, Keyframe::box}, {3, Keyframe::absent}};
  for (int frame = 0; frame < 3; ++frame)
    target.rows.set(frame,
                    {0, box, 1, TrackState::tracking, PackedMask(Mask{{{96, 20, 60}, {97, 21, 66}}}), frame / 30.0});
  target.prompts[0] = {{{30, 100}, {9, 9, false}}};
  return to_text(sample);
}

}  // namespace

std::vector<ParserCheck> parser_checks() {
  using enum TruthConvention;
  return {
      {"time", check_time, {"120", "4.5s", "1:02:03.5"}},
      {"osc", check_host_and_port, {"127.0.0.1:9000", "stage-left.local:57120"}},
      {"receiver",
       check_receiver,
       {"rtmp://me:word@127.0.0.1/live/key", "srt://[::1]:9000?passphrase=word", "camera:10"}},
      {"quad", check_target<TargetKind::quad>, {"sign=10,10,90.5,12,88,70,9,66@1:30"}},
      {"marker", check_target<TargetKind::marker>, {"knee=(20.5; 96)@7"}},
      {"box", check_target<TargetKind::box>, {"20,96,48,48", "car=(20.5; 96; 48; 48)@1:30", "-10 96 48 48@60"}},
      {"truth",
       check_truth<zero_based>,
       {"x,y,w,h\r\n1,2,3,4\r\nnan,nan,nan,nan\r\n", "1 2 5 2 5 6 1 6\n\"1,5\";2;3;4"}},
      {"corners", check_truth<inclusive_corners>, {"\xEF\xBB\xBF# TLD\n1\t2\t30.5\t40\nNaN\n"}},
      {"vot",
       check_truth<vot>,
       {"m1,2,3,2,1,3\nm0,0,0,0,0\n0\n1,1,9,1,5,8\n", "frame,cx,cy,w,h\n0,5,5,2,2\n1,6,5,2,2\n"}},
      {"nfs", check_truth<nfs>, {"0 1 2 30 40 1 0 0 1 \"car\"\n"}},
      {"planes",
       check_corner_truth,
       {"1,1,9,1,9,9,1,9,0.5\n0 0 0 0 0 0 0 0\n",
        "frame ulx\tuly\turx\tury\tlrx\tlry\tllx\tlly\nframe00001.jpg\t1\t1\t9\t1\t9\t9\t1\t9\n"}},
      {"mot", check_mot_truth, {"1,1,5,5,9,9,1,1,1\n3,1,6,5,9,9,1,1,0.5\n1,2,5,5,9,9,0,7,1\n"}},
      {"summary",
       check_summary,
       {R"({"settings": {"backend": "cpu", "motion": 2, "without": ["particles"]}, "against": {"folder": "a"},
            "clips": {"bolt": {"frames": 9, "saccade": {"auc": 0.5}, "truth": "demo"}}})"}},
      {"flags", check_flags, {"8\n0\n3\n8\n", "0,0,1,0"}},
      {"point", check_point, {"20,96", "car=(20.5; 96)@1:30"}},
      {"mask", check_mask, {"6DKwBEBkBKBABAECBABABCHABABABAHCBAECBA"}},
      {"model",
       check_model,
       {R"({"__metadata__": {"format": "pt"}, "a.weight": {"dtype": "F32", "shape": [2, 3], "data_offsets": [0, 24]}, "b": {"dtype": "F16", "shape": [7], "data_offsets": [24, 38]}})"}},
      {"table",
       check_tracks,
       {"frame,id,x,y,w,h,state,name\n0,0,1.5,2,3,4,lost,\"a,b\"\n1,0,1,2,3,4,,\n", "1,1,5,5,9,9,1,-1,-1,-1\n",
        "frame,id,x,y,w,h,x1,y1,x2,y2,x3,y3,x4,y4\n0,0,1,1,8,8,1,1,9,1,9,9,1,9\n0,1,1,2,3,4,,,,,,,,\n",
        "frame,id,marker_x,marker_y\n0,0,4,5\n"}},
      {"detections",
       check_detections,
       {"1,-1,5,5,9,9,0.5,-1,-1,-1\n4,-1,6,5,9,9,0.9,2\n", "frame;id;x;y;w;h;score;class\n1;-1;5,5;5;9;9;1;car\n"}},
      {"cvat",
       check_tracks,
       {R"(<annotations><track id="0" label="a car, or else a van"><box frame="0" xtl="1" ytl="1" xbr="9" ybr="9" rotation="5"/><box frame="3" xtl="2" ytl="1" xbr="9" ybr="9" outside="1"/></track></annotations>)",
        R"(<annotations><track id="0"><polygon frame="0" points="1,1;9,1;9,9;1,9"><attribute name="kind">quad</attribute></polygon><polygon frame="3" points="2,1;9,2;9,9;1,9"/></track><track id="1"><points frame="0" points="4,5"><attribute name="kind">marker</attribute></points></track></annotations>)"}},
      {"ruler", check_measure_option<parse_ruler>, {"10,20,110,20=2,5 m@1:30", "(1 2) (30 40)=5'11\""}},
      {"plane", check_measure_option<parse_plane>, {"10,10 90,10 99,80 0,80=4m × 60cm@3"}},
      {"origin", check_measure_option<parse_origin>, {"10,20.5@7"}},
      {"between", check_measure_option<parse_relation>, {"hip,1"}},
      {"fit", check_measure_option<parse_fit>, {"knee:y=parabola@10-40", "x=sine"}},
      {"lens",
       check_lens,
       {"K: [300, 0, 160, 0, 300, 120, 0, 0, 1]\nD:\n  data: [-0.2, 0.1, 0, 0]\nimage_size: [640, 480]\n",
        R"({"K": [[300, 0, 160], [0, 300, 120], [0, 0, 1]], "D": [0.1, 0, 0, 0], "fisheye": 1})",
        "<?xml version=\"1.0\"?>\n<opencv_storage><K>300 0 160 0 300 120 0 0 1</K><D>0 0 0 0</D></opencv_storage>"}},
      {"project", check_project, {sample_project()}},
      {"jobs",
       check_jobs,
       {"source,x,y,w,h,frame,name\na.mp4,1,2,3,4,1:30,\"a,b\"\n", "Title\n# note\nv/b.mp4;1,5;2;3;4;12\n",
        "source,x1,y1,x2,y2,x3,y3,x4,y4,marker_x,marker_y\na.mp4,1,1,9,1,9,9,1,9\na.mp4,,,,,,,,,4,5\n"}},
  };
}

}  // namespace saccade::test
