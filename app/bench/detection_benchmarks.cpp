#include <fmt/format.h>

#include "bench/catalogue.hpp"
#include "bench/files.hpp"
#include "bench/timing.hpp"
#include "io/plugin.hpp"
#include "io/scratch_folder.hpp"
#include "media/converter.hpp"
#include "media/plane_mat.hpp"
#include "run/detectors.hpp"
#include "run/run.hpp"
#include "run/source_options.hpp"

// The benchmarks of the whole job of --detect.
namespace saccade::bench {
namespace {

/// Runs a model that outlasts it. A generated scene has nothing that the model knows, so there it answers with the true
/// boxes, and the trackers have their work too.
class LentDetector final : public detection::Detector {
 public:
  LentDetector(detection::Detector& model, const Scene* scene, std::string name)
      : model_(model), scene_(scene), name_(std::move(name)) {}

  std::vector<Detection> detect(const Frame& frame) override {
    std::vector<Detection> detections = model_.detect(frame);
    if (scene_ == nullptr) return detections;
    detections.clear();
    for (int target = 0; target < scene_->targets(); ++target)
      detections.push_back({scene_->box(target, static_cast<int>(frame.index)), 1, name_});
    return detections;
  }

 private:
  detection::Detector& model_;
  const Scene* scene_;
  std::string name_;
};

struct DetectionJob {
  Backend backend;
  std::string name;  ///< Of the class.
  Scene::Options scene;
  int units;
};

double detecting_every_frame_ms(detection::Detector& detector, const std::string& path, Backend backend) {
  const auto source = open_source(path, suited_to(backend, 0, {}));
  int frames = 0;
  const double time_ms = milliseconds_of([&] {
    for (std::optional<Frame> frame; frames < Scene::period && (frame = source->read()); ++frames)
      static_cast<void>(detector.detect(*frame));
  });
  return time_ms / frames;
}

Figure time_opencv_yunet(const std::string& model_file, const std::string& path) {
  std::function<void(const cv::Mat&)> run;
  reinterpret_cast<void (*)(const std::string&, decltype(run)&)>(plugin_symbol("dnn", "saccade_open_yunet"))(model_file,
                                                                                                             run);
  const auto source = open_source(path);
  Converter converter;
  std::vector<double> times;
  for (std::optional<Frame> frame; times.size() < 8 && (frame = source->read());)
    times.push_back(milliseconds_of([&] { run(plane_mat(converter.to_bgr(*frame).image, 0)); }));
  return summarise(times);
}

std::vector<BenchRow> time_detection_job(const DetectionJob& job, const std::optional<Footage>& footage,
                                         const ModelLocation& model) {
  const std::vector classes{job.name};
  if (!has_models_for(classes, model))
    throw Unavailable(fmt::format("the model for '{}' has not been fetched", job.name));
  const ScratchFolder folder;
  const std::string path = footage ? footage->path : std::string(folder / "clip.mp4");
  std::optional<Scene> scene;
  if (!footage) write_clip(scene.emplace(job.scene), job.units, path);
  const Settings settings{.backend = job.backend, .tuning = {}};
  const auto detector = make_detector(classes, model, settings);
  static_cast<void>(detector->detect(open_source(path)->read().value()));  // Loads the kernels.

  // The two take turns, so that a change in the machine's load affects both alike.
  constexpr int rounds = 3;
  std::vector<double> ours, theirs;
  Summary summary;
  for (int round = 0; round < rounds; ++round) {
    theirs.push_back(detecting_every_frame_ms(*detector, path, job.backend));
    const double time_ms = milliseconds_of([&] {
      Run run(
          {.source = path,
           .settings = settings,
           .detect = classes,
           .detector = [&] { return std::make_unique<LentDetector>(*detector, scene ? &*scene : nullptr, job.name); },
           .out = {.path = folder / "tracks.csv"}});
      run.execute();
      summary = run.summary();
    });
    verify(summary.frames > 0 && (!scene || std::ssize(summary.targets) == scene->targets()),
           "each target must be found once");
    ours.push_back(time_ms / static_cast<double>(summary.last_frame + 1));
  }
  BenchRow row{summarise(ours),
               {{"the detector on every frame", summarise(theirs)}},
               fmt::format("{} frames, {} targets", summary.last_frame + 1, summary.targets.size())};
  if (job.name == "face")
    add_peer(row, "the same model in OpenCV, on every frame",
             [&] { return time_opencv_yunet(model.file(faces_model), path); });
  return {row};
}

}  // namespace

Benchmarks detection_benchmarks(Backend backend, const std::optional<Footage>& footage, const ModelLocation& model) {
  const auto timing = [&](const DetectionJob& job) { return [=] { return time_detection_job(job, footage, model); }; };
  if (backend == Backend::cuda) {
    return {{"cuda/detect/street", "A frame of --detect person, from a 1080p H.264 file with ten targets to CSV",
             timing({backend, "person", {.targets = 10}, 5})}};
  }
  return {{"cpu/detect/face", "A frame of --detect face, from a 1080p H.264 file with two targets to CSV",
           timing({backend, "face", {.targets = 2}, 1})}};
}

}  // namespace saccade::bench
