#include "eval/mot_evaluation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <nlohmann/json.hpp>

#include "eval/annotations.hpp"
#include "eval/layouts.hpp"
#include "io/outputs.hpp"
#include "io/text.hpp"
#include "run/run.hpp"

namespace saccade::eval {
namespace {

namespace fs = std::filesystem;

/// Keeps what a track file in MOT's format would hold.
struct MotRowSink final : Sink {
  std::vector<MotRow> rows;

  void add(const Frame& frame, std::span<const Observation> tracks) override {
    for (const Observation& track : tracks) {
      if (track.state != TrackState::lost)
        rows.push_back({project::number_of(frame), track.id, as_written(track.box())});
    }
  }
};

fs::path first_there(const std::vector<fs::path>& places, std::string_view what) {
  std::error_code unknown;
  const auto found = std::ranges::find_if(places, [&](const fs::path& place) { return exists(place, unknown); });
  if (found != places.end()) return *found;
  throw InputError(fmt::format("its {} are neither in {} nor in {}", what, places[0].string(), places[1].string()));
}

std::vector<MotRow> track_crowd(const Annotation& clip, int true_frames, const MotPlan& trackers, const Plan& plan) {
  RunSpec spec = trackers.ours.value();
  spec.source = clip.source().string();
  if (!spec.detections.empty()) spec.detections = first_there(clip.paths("../det/det.txt|../det.txt"), "detections");
  if (!plan.out.empty()) spec.out.path = plan.out / (clip.clip_name + ".txt");
  check_outputs({&spec.out.path, 1}, clip.truth);
  spec.all_or_nothing = true;
  spec.warn = [&](const std::string& text) { plan.warn(fmt::format("{}: {}", clip.clip_name, text)); };
  Run run(spec);
  MotRowSink sink;
  run.add_sink(sink);
  run.execute();
  if (const std::int64_t count = run.source().info().frame_count; count < true_frames)
    throw InputError(fmt::format("it has {} frames, but ground truth on MOT's frame {}", count, true_frames));
  return std::move(sink.rows);
}

std::vector<MotScores> score_crowd(const Annotation& clip, const MotPlan& trackers, const Plan& plan) {
  const std::vector<MotRow> truth = read_mot_rows(clip.truth, MotFile::truth);
  const bool is_mot20 = clip.variables.at("{name}").starts_with("MOT20");
  if (score_mot(truth, {}, is_mot20).true_boxes == 0)
    throw InputError(fmt::format("{} has no box that counts", clip.truth.string()));
  std::vector<MotScores> scores;
  for (const fs::path& folder : trackers.results) {
    const std::string file = clip.clip_name + ".txt";
    const fs::path path = first_there({folder / file, folder / "data" / file}, "results");
    scores.push_back(score_mot(truth, read_mot_rows(path, MotFile::results), is_mot20));
  }
  if (!trackers.ours) return scores;
  const int frames = std::ranges::max(truth, {}, &MotRow::frame).frame + 1;
  scores.insert(scores.begin(), score_mot(truth, track_crowd(clip, frames, trackers, plan), is_mot20));
  return scores;
}

/// Each is named after its folder, or by the whole path where that name is taken.
std::vector<std::string> tracker_names(const MotPlan& trackers, const fs::path& out) {
  std::vector<std::string> names(trackers.ours ? 1 : 0, "saccade");
  for (const fs::path& given : trackers.results) {
    std::error_code unknown;
    if (!is_directory(given, unknown))
      throw OptionError(Option{"--results"},
                        fmt::format(" takes a folder of CLIP.txt, which {} is not", given.string()));
    if (trackers.ours && (equivalent(given, out, unknown) || equivalent(given / "data", out, unknown)))
      throw OptionError(Option{"--out"}, " would replace the files of ", Option{"--results"},
                        "; give it another folder");
    const fs::path folder = (absolute(given) / "").lexically_normal().parent_path();
    const std::string name = (folder.filename() == "data" ? folder.parent_path() : folder).filename();
    names.push_back(std::ranges::count(names, name) > 0 ? folder.string() : name);
  }
  return names;
}

bool is_scored(const MotEvaluation::Clip& clip) { return clip.problem.empty(); }

}  // namespace

MotScores MotEvaluation::pooled(std::size_t tracker) const {
  MotScores all;
  for (const Clip& clip : clips) {
    if (is_scored(clip)) all += clip.scores.at(tracker);
  }
  return all;
}

MotEvaluation evaluate_mot(std::span<const fs::path> folders, const MotPlan& trackers, const Plan& plan) {
  std::vector<Annotation> clips = find_annotations(folders);
  const std::size_t others =
      std::erase_if(clips, [](const Annotation& clip) { return clip.layout->kind != TruthKind::mot; });
  if (clips.empty()) throw InputError("HOTA needs clips in MOT's layout, with gt/gt.txt beside img1 or seqinfo.ini");
  if (others > 0) plan.warn(fmt::format("left out {} in another layout than MOT's", counted(others, "clip")));
  std::ranges::sort(clips, {}, &Annotation::clip_name);
  MotEvaluation evaluation{tracker_names(trackers, plan.out), std::vector<MotEvaluation::Clip>(clips.size())};
  if (std::error_code error; !plan.out.empty() && !create_directories(plan.out, error) && error)
    throw InputError(fmt::format("cannot make the folder {}: {}", plan.out.string(), error.message()));
  std::mutex mutex;
  std::int64_t done = 0;
  in_parallel(clips.size(), plan.jobs, [&](int index) {
    MotEvaluation::Clip& result = evaluation.clips[index] = {clips[index].clip_name};
    try {
      result.scores = score_crowd(clips[index], trackers, plan);
    } catch (const InputError& error) {
      result.problem = error.what();
    }
    const std::scoped_lock lock(mutex);
    plan.progress(++done, std::ssize(clips));
  });
  return evaluation;
}

std::string text_table(const MotEvaluation& evaluation) {
  if (std::ranges::none_of(evaluation.clips, is_scored)) return "";
  std::size_t clip_width = 4, tracker_width = 7;
  for (const auto& clip : evaluation.clips) clip_width = std::max(clip_width, clip.name.size());
  for (const std::string& name : evaluation.trackers) tracker_width = std::max(tracker_width, name.size());
  const auto start = [&](const std::string& clip, const std::string& tracker) {
    return fmt::format("{:<{}}  {:<{}}", printable(clip), clip_width, printable(tracker), tracker_width);
  };
  std::string table = start("clip", "tracker") + "   hota   deta   assa   idf1 tracks   true\n";
  const auto add = [&](const std::string& clip, std::size_t tracker, const MotScores& scores) {
    table += fmt::format("{}{:7.3f}{:7.3f}{:7.3f}{:7.3f}{:7}{:7}\n", start(clip, evaluation.trackers[tracker]),
                         scores.hota(), scores.detection(), scores.association(), scores.idf1(), scores.tracks,
                         scores.true_tracks);
  };
  for (const auto& clip : evaluation.clips) {
    for (std::size_t tracker = 0; tracker < clip.scores.size(); ++tracker)
      add(clip.name, tracker, clip.scores[tracker]);
  }
  if (evaluation.clips.size() == 1) return table;
  for (std::size_t tracker = 0; tracker < evaluation.trackers.size(); ++tracker)
    add("all", tracker, evaluation.pooled(tracker));
  return table;
}

std::string json_summary(const MotEvaluation& evaluation) {
  using Tree = nlohmann::ordered_json;
  const auto columns = [](const MotScores& scores) {
    return Tree{{"hota", scores.hota()}, {"deta", scores.detection()}, {"assa", scores.association()},
                {"idf1", scores.idf1()}, {"tracks", scores.tracks},    {"true", scores.true_tracks}};
  };
  Tree json{{"all", Tree::object()}, {"clips", Tree::object()}, {"failed", Tree::object()}};
  for (const auto& clip : evaluation.clips) {
    if (!is_scored(clip)) json["failed"][clip.name] = clip.problem;
    for (std::size_t tracker = 0; tracker < clip.scores.size(); ++tracker)
      json["clips"][clip.name][evaluation.trackers[tracker]] = columns(clip.scores[tracker]);
  }
  for (std::size_t tracker = 0; tracker < evaluation.trackers.size() && !json["clips"].empty(); ++tracker)
    json["all"][evaluation.trackers[tracker]] = columns(evaluation.pooled(tracker));
  return json.dump(2, ' ', false, Tree::error_handler_t::replace) + "\n";
}

}  // namespace saccade::eval
