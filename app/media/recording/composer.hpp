#pragma once

#include <deque>

#include "document/cover.hpp"
#include "media/recording/box_painter.hpp"
#include "media/recording/caption_painter.hpp"
#include "media/recording/motion_painter.hpp"
#include "media/recording/pin_painter.hpp"
#include "media/recording/retoucher.hpp"

namespace saccade {

/// Throws InputError if a pin has none, which only a preview may do without.
void require_pin_images(const Styling& styling);

/// The one definition of a styling, for recordings and for previews. A picture depends on the rows within
/// frames_behind() and frames_ahead() of its own, and on the sure places before those, so a preview can start anywhere.
class Composer {
 public:
  /// `source` has the tags of the canvases. Throws InputError if a file to pin cannot be read.
  Composer(Styling styling, const SourceInfo& source, bool with_alpha);

  [[nodiscard]] int frames_behind() const { return behind_; }
  [[nodiscard]] int frames_ahead() const { return ahead_; }

  /// Forgets the rows. `before` holds for the next frame that it sees, and `origin` for the first of the recording.
  void start_from(const SurePlaces& before, const SurePlaces& origin);

  /// Takes a KeyView, whose frame has become a canvas.
  void keep_view(TargetId id, const YuvPicture& canvas, const Quad& quad) { pins_.keep_view(id, canvas, quad); }

  /// Takes whom to follow, and nothing else, from a framing that has changed meanwhile.
  void direct(const Framing& framing);

  /// Takes the rows of consecutive frames.
  void see(double time_s, std::span<const Observation> tracks);

  /// Whether compose() writes on the canvas of the frame last seen, even without marks.
  [[nodiscard]] bool paints() const;

  /// The picture of the frame after which it has seen `later` more. `canvas` is as CanvasMaker gives it.
  [[nodiscard]] YuvPicture compose(YuvPicture canvas, std::size_t later, const MotionMarks& marks);

 private:
  struct Moment {
    double time_s;
    std::vector<Observation> tracks;
    std::vector<SurePlace> sure;  ///< Of each track.
    SurePlaces framed;            ///< Where a framing takes each of its targets to be, and each of the tracks.
  };

  /// For a cutout, it takes the background's colour out of the outline's edge.
  [[nodiscard]] std::vector<Matte> mattes_of(const Moment& moment, std::size_t target, const YuvPicture& canvas) const;
  /// For a source that cannot wait for a review.
  void cover_lost_targets(const YuvPicture& canvas, const Moment& moment);
  void lay_backdrop(YuvPicture& canvas, const Moment& moment);
  [[nodiscard]] std::vector<cv::Point2d> trail_of(TargetId id, std::size_t now) const;
  [[nodiscard]] std::vector<Layer> pins_on(const YuvPicture& canvas, std::size_t now);
  /// Null if the target has no row on that moment, or is lost.
  [[nodiscard]] const Observation* seen_on(std::size_t moment, TargetId id) const;
  [[nodiscard]] SurePlace framed_place(const Moment& moment, TargetId id) const;
  [[nodiscard]] Viewpoint view_following(TargetId id, std::size_t now) const;
  [[nodiscard]] Viewpoint view_on(std::size_t now) const;
  [[nodiscard]] YuvPicture reframed(const YuvPicture& canvas, const Viewpoint& view) const;

  Styling styling_;
  SourceInfo source_;
  bool with_alpha_;
  int pan_reach_ = 0;
  int behind_ = 0;
  int ahead_ = 0;
  SurePlaces sure_;
  SurePlaces origin_;  ///< Where each target was as the recording began, or else first came.
  std::optional<SurePlace> stand_in_;
  std::deque<Moment> moments_;
  Retoucher retoucher_;
  BoxPainter boxes_;
  PinPainter pins_;
  MotionPainter motion_;
  CaptionPainter captions_;
  FramePool pool_;
};

}  // namespace saccade
