#include "eval/replay.hpp"

#include <fmt/format.h>

#include <chrono>
#include <opencv2/video/tracking.hpp>

#include "common/plugin.hpp"
#include "engine/backend.hpp"
#include "engine/driver.hpp"
#include "eval/clip_reader.hpp"
#include "media/converter.hpp"
#include "media/plane_mat.hpp"

namespace saccade::eval {
namespace {

/// Finds one target in the next frame.
using Follower = std::function<NamedTrack(const Frame&)>;

/// Gives the first row its mask.
Follower start_saccade(const Contender& contender, const Frame& first, NamedTrack& row) {
  const auto driver = std::make_shared<Driver>(contender.settings, contender.model);
  driver->diagnostics().ablate(contender.ablation);
  driver->start(first, std::array{TargetStart{0, driver->select(first, row.box)}});
  row.mask = driver->mask(0);
  return [driver](const Frame& frame) { return NamedTrack{driver->step(frame).front(), {}, driver->mask(0)}; };
}

/// It takes BGR. A frame that CSRT gives up on is lost, with the last box that it found.
Follower start_csrt(const Image& first, const Box& box) {
  cv::Ptr<cv::Tracker> tracker;
  reinterpret_cast<void (*)(cv::Ptr<cv::Tracker>&)>(plugin_symbol("csrt", "saccade_create_csrt"))(tracker);
  cv::Rect last = cv::Rect2f(box.x, box.y, box.width, box.height);
  try {
    tracker->init(plane_mat(first, 0), last);
  } catch (const cv::Exception& error) {
    throw InputError("CSRT refuses the first box: " + error.err);
  }
  return [tracker, last](const Frame& frame) mutable {
    bool found = false;
    try {
      cv::Rect next;
      found = tracker->update(plane_mat(frame.image, 0), next);
      if (found) last = next;
    } catch (const cv::Exception&) {
      found = false;  // It fails an assertion when its box leaves the picture.
    }
    const cv::Rect2f place = last;
    return NamedTrack{{0,
                       {place.x, place.y, place.width, place.height},
                       found ? 1.F : 0.F,
                       found ? TrackState::tracking : TrackState::lost},
                      {}};
  };
}

/// Writes and scores a clip's masks, as far as either is wanted.
class MaskSink {
 public:
  MaskSink(const AnnotatedClip& clip, const Contender& contender)
      : clip_(clip), has_truth_(contender.model && clip.is_scored && !clip.masks.empty()) {
    if (contender.masks.empty()) return;
    out_ = contender.masks / clip.name;
    prepare_mask_folder(out_, clip.source);
    prepare_mask_folder(out_, clip.masks);
  }

  /// As in DAVIS, the frame of the first box and the last frame are not `scored`.
  void add(const Frame& frame, const NamedTrack& row, bool scored) {
    scored =
        scored && has_truth_ && (clip_.mask_label != 0 || std::filesystem::exists(mask_file(clip_.masks, frame.index)));
    if (!scored && out_.empty()) return;
    const LabelPicture found = label_picture({&row, 1}, frame.image.width, frame.image.height);
    if (!out_.empty()) write_mask_file(mask_file(out_, frame.index), found);
    if (scored) scores_.push_back(score_mask(found, true_mask(frame)));
  }

  [[nodiscard]] std::optional<MaskScores> scores() const { return mean_of(scores_); }

 private:
  [[nodiscard]] LabelPicture true_mask(const Frame& frame) const {
    const int width = frame.image.width, height = frame.image.height;
    if (clip_.mask_label == 0) return read_mask_file(mask_file(clip_.masks, frame.index), width, height);
    const std::filesystem::path file = clip_.masks / clip_.mask_names.at(frame.index);
    LabelPicture picture = read_label_file(file);
    if (picture.width != width || picture.height != height) {
      throw InputError(fmt::format("{} is not {}x{}, as the frames are", file.string(), width, height));
    }
    for (std::uint8_t& label : picture.labels) label = label == clip_.mask_label ? 1 : 0;
    return picture;
  }

  const AnnotatedClip& clip_;
  bool has_truth_;
  std::filesystem::path out_;
  std::vector<MaskScores> scores_;
};

Box box_of(const Region& region) {
  return {static_cast<float>(region.x), static_cast<float>(region.y), static_cast<float>(region.width),
          static_cast<float>(region.height)};
}

}  // namespace

Replay replay(const AnnotatedClip& clip, const Contender& contender, const Warn& warn,
              const std::function<void()>& frame_done) {
  using Clock = std::chrono::steady_clock;
  const Settings& settings = contender.settings;
  ClipReader reader(clip, suited_to(settings.backend, settings.threads, {.warn = warn}));
  const bool is_csrt = contender.kind == Contender::Kind::csrt;
  Converter converter;
  Replay result;
  Follower follow;
  MaskSink masks(clip, contender);
  for (const std::optional<Region>& truth : clip.truth) {
    Frame frame = reader.read(result.trajectory.size());
    if (is_csrt) frame = converter.to_bgr(frame);
    std::optional<Track>& track = result.trajectory.emplace_back();
    result.width = frame.image.width;
    result.height = frame.image.height;
    result.times_s.push_back(frame.time_s);
    if (follow) {
      const Clock::time_point start = Clock::now();
      const NamedTrack row = follow(frame);
      result.tracking_s += std::chrono::duration<double>(Clock::now() - start).count();
      track = row;
      masks.add(frame, row, &truth != &clip.truth.back());
    } else if (truth) {
      NamedTrack row{{.box = box_of(clip.variation.first_box.value_or(*truth)), .confidence = 1}, {}};
      follow = is_csrt ? start_csrt(frame.image, row.box) : start_saccade(contender, frame, row);
      track = row;
      masks.add(frame, row, false);
    }
    frame_done();
  }
  reader.finish();
  result.masks = masks.scores();
  return result;
}

}  // namespace saccade::eval
