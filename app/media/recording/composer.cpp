#include "media/recording/composer.hpp"

#include <algorithm>
#include <saccade/errors.hpp>

#include "core/regions.hpp"
#include "media/recording/reframing.hpp"

namespace saccade {
namespace {

constexpr double trail_s = 1;
constexpr double glide_s = 0.8;

/// Within a limit, since frames wait in memory for those ahead.
int frames_in(double seconds, const SourceInfo& source) {
  constexpr double most = 120;
  return cvCeil(std::min(seconds * (source.fps > 0 ? source.fps : 30), most));
}

void make_opaque(const Matte& matte, cv::Mat& alpha) {
  if (matte.area.empty()) return;
  cv::Mat part = alpha(matte.area);
  if (matte.opacity.empty()) {
    part = 255;
  } else {
    cv::max(part, static_cast<const cv::Mat&>(matte.opacity), part);
  }
}

}  // namespace

void require_pin_images(const Styling& styling) {
  if (styling.any_effect([](const Effect& effect) { return is_pin(effect) && effect.image.empty(); }))
    throw InputError("the pin style needs an image");
}

Composer::Composer(Styling styling, const SourceInfo& source, bool with_alpha)
    : styling_(std::move(styling)),
      source_(source),
      with_alpha_(with_alpha),
      retoucher_(source.colour_tags),
      boxes_(source),
      pins_(styling_, source),
      motion_(source),
      captions_(as_framed(source, styling_)) {
  if (styling_.effect.style == RecordStyle::follow) pan_reach_ = frames_in(styling_.framing.smoothing_s, source);
  const bool has_trails = styling_.any_effect([](const Effect& effect) { return effect.style == RecordStyle::boxes; });
  const int blur_reach = styling_.any_effect(is_pin) ? 1 : 0;
  behind_ = std::max({pan_reach_, blur_reach, has_trails ? frames_in(trail_s, source) : 0});
  ahead_ = source.live ? 0 : std::max(pan_reach_, blur_reach);
}

void Composer::start_from(const SurePlaces& before, const SurePlaces& origin) {
  moments_.clear();
  stand_in_.reset();
  sure_ = before;
  origin_ = origin;
}

void Composer::direct(const Framing& framing) {
  styling_.framing.target = framing.target;
  styling_.framing.handovers = framing.handovers;
}

void Composer::see(double time_s, std::span<const Observation> tracks) {
  if (std::ssize(moments_) > behind_ + ahead_) moments_.pop_front();
  Moment& moment = moments_.emplace_back(Moment{time_s, {tracks.begin(), tracks.end()}, {}, {}});
  const bool frames = styling_.kind() == StyleKind::framing;
  for (const Observation& track : tracks) {
    const SurePlace here = SurePlace::of(track, time_s);
    origin_.try_emplace(track.id, here);
    SurePlace& sure = sure_.try_emplace(track.id, here).first->second;
    sure.follow(track, time_s);
    moment.sure.push_back(sure);
    if (frames) moment.framed[track.id] = track.state == TrackState::lost ? sure : here;
  }
  if (!frames) return;
  // Where a followed target has no row, the found one with the least id is followed, and then its last place.
  const Framing& framing = styling_.framing;
  const auto found = std::ranges::find_if(tracks, &Observation::is_found);
  if (found != tracks.end() && styling_.effect.style == RecordStyle::follow) stand_in_ = moment.framed.at(found->id);
  const bool is_in_view = moment.framed.contains(framing.target_at(time_s));
  const auto keep = [&](TargetId id) { moment.framed.try_emplace(id, stand_in_.value_or(framed_place(moment, id))); };
  keep(framing.target);
  for (const Handover& handover : framing.handovers) keep(handover.target);
  if (is_in_view) stand_in_.reset();
}

SurePlace Composer::framed_place(const Moment& moment, TargetId id) const {
  if (moment.framed.contains(id)) return moment.framed.at(id);
  if (sure_.contains(id)) return sure_.at(id);
  return {picture_of(source_)};
}

bool Composer::paints() const {
  return styling_.is_outside() || std::ranges::any_of(moments_.back().tracks, [&](const Observation& track) {
           const RecordStyle style = styling_.effect_of(track.id).style;
           if (entry_of(style).kind == StyleKind::framing) return false;
           return style != RecordStyle::clean || !styling_.label_on(track).empty();
         });
}

YuvPicture Composer::compose(YuvPicture canvas, std::size_t later, const MotionMarks& marks) {
  const std::size_t now = moments_.size() - 1 - later;
  const Moment& moment = moments_.at(now);
  const std::vector<Layer> pins = pins_on(canvas, now);
  if (entry_of(styling_.effect.style).has_shape()) lay_backdrop(canvas, moment);
  for (std::size_t i = 0; i < moment.tracks.size(); ++i) {
    const TargetId id = moment.tracks[i].id;
    if (!styling_.hides(id)) continue;
    for (const Matte& matte : mattes_of(moment, i, canvas)) {
      retoucher_.inside(canvas, styling_.effect_of(id), matte);
    }
  }
  if (source_.live) cover_lost_targets(canvas, moment);
  if (!marks.empty()) motion_.paint(canvas, marks, moment.tracks);
  for (const auto& [ink, at] : pins) press_ink(ink, at, canvas);
  for (const Observation& track : moment.tracks) {
    const Effect& effect = styling_.effect_of(track.id);
    if (effect.style != RecordStyle::boxes) continue;
    // A trail lies on the picture and a path on the ground, so the two would part when the camera moves.
    const bool has_path =
        std::ranges::any_of(marks, [&](const TargetMarks& one) { return one.id == track.id && !one.path.empty(); });
    boxes_.paint(canvas, track, effect, has_path ? std::vector<cv::Point2d>() : trail_of(track.id, now));
  }
  const Viewpoint view = view_on(now);
  if (styling_.kind() == StyleKind::framing) canvas = reframed(canvas, view);
  std::vector<Limbs> limbs;
  for (const TargetMarks& target : marks) std::ranges::copy(target.limbs, std::back_inserter(limbs));
  captions_.paint(canvas, view, moment.tracks, styling_, limbs);
  return canvas;
}

const Observation* Composer::seen_on(std::size_t moment, TargetId id) const {
  if (moment >= moments_.size()) return nullptr;
  const std::vector<Observation>& tracks = moments_[moment].tracks;
  const auto track = std::ranges::find(tracks, id, &Observation::id);
  return track != tracks.end() && track->state != TrackState::lost ? &*track : nullptr;
}

std::vector<Layer> Composer::pins_on(const YuvPicture& canvas, std::size_t now) {
  const Moment& moment = moments_[now];
  std::vector<Layer> layers;
  for (const Observation& track : moment.tracks) {
    const Effect& effect = styling_.effect_of(track.id);
    if (!is_pin(effect)) continue;
    layers.push_back(pins_.layer(canvas, effect,
                                 {track, moment.tracks, now > 0 ? seen_on(now - 1, track.id) : nullptr,
                                  seen_on(now + 1, track.id), moment.time_s - origin_.at(track.id).time_s}));
  }
  return layers;
}

std::vector<Matte> Composer::mattes_of(const Moment& moment, std::size_t target, const YuvPicture& canvas) const {
  const cv::Size picture = canvas.planes[0].size();
  const Observation& track = moment.tracks[target];
  const Effect& effect = styling_.effect_of(track.id);
  const bool sure = track.state == TrackState::tracking;
  const bool is_quad = track.geometry.kind() == TargetKind::quad, hides = styling_.hides(track.id);
  const bool outlined = is_quad || (effect.shape == Shape::mask && !track.mask.empty());
  std::vector<Box> places;
  if (hides) {
    places = places_to_cover(track, moment.time_s, moment.sure[target], effect.margin, picture_of(source_));
  } else if (styling_.kind() == StyleKind::cover
                 ? sure && !is_disputed(track.box(), track.second)
                 : sure || (track.state == TrackState::uncertain && (outlined || effect.shape != Shape::mask))) {
    // A doubtful or disputed box opens no hole in a cover, and a doubtful one none where an outline was wanted.
    places = {with_margin(track.box(), effect.margin)};
  }
  const float side = std::max(track.box().width, track.box().height);
  if (outlined && !is_quad && !places.empty() && effect.style == RecordStyle::cutout && effect.margin == 0)
    return {fitted_matte(track.mask.unpacked(), effect.feather * side, canvas, !styling_.invert)};
  std::vector<Matte> mattes;
  for (const Box& place : places) {
    if (!outlined || !mattes.empty() || (hides && !sure)) {
      mattes.push_back(box_matte(place, is_quad ? Shape::box : effect.shape, effect.feather * side, picture));
    } else if (is_quad) {
      // A cover takes in the whole of each pixel that the quad touches, with its colour, which four pixels share.
      const float margin = margin_of(track.box(), effect.margin) + (hides ? 3.0F : 0);
      mattes.push_back(quad_matte(track.geometry.quad(), margin, effect.feather * side, picture));
    } else {
      mattes.push_back(mask_matte(track.mask.unpacked(), effect.margin * side, effect.feather * side, picture));
    }
  }
  return mattes;
}

/// The cover spreads from the last sure place faster than people move, and lies on the whole picture within a second.
void Composer::cover_lost_targets(const YuvPicture& canvas, const Moment& moment) {
  const cv::Size picture = canvas.planes[0].size();
  const cv::Rect whole({}, picture);
  for (std::size_t i = 0; i < moment.tracks.size(); ++i) {
    const Observation& track = moment.tracks[i];
    if (track.state != TrackState::lost || !styling_.hides(track.id)) continue;
    const double lost_s = std::abs(moment.time_s - moment.sure[i].time_s);
    const Box& last = moment.sure[i].box;
    // A detector looks for a found target everywhere else.
    const float pace = track.is_found ? 3 * std::max(last.width, last.height)
                                      : static_cast<float>(std::max(picture.width, picture.height));
    const auto reach = static_cast<float>(lost_s) * pace;
    const Box spread = lost_s >= 1 && !track.is_found
                           ? picture_of(picture)
                           : Box{last.x - reach, last.y - reach, last.width + 2 * reach, last.height + 2 * reach};
    const Matte matte = box_matte(spread, Shape::box, 0, picture);
    retoucher_.inside(canvas, styling_.effect_of(track.id), matte);
    if (matte.area == whole) return;
  }
}

void Composer::lay_backdrop(YuvPicture& canvas, const Moment& moment) {
  const cv::Size size = canvas.planes[0].size();
  std::vector<Matte> mattes;
  for (std::size_t i = 0; i < moment.tracks.size(); ++i) {
    const TargetId id = moment.tracks[i].id;
    if (styling_.own.contains(id) || styling_.hides(id)) continue;
    std::ranges::move(mattes_of(moment, i, canvas), std::back_inserter(mattes));
  }
  if (with_alpha_) {
    canvas.alpha = cv::Mat::zeros(size, CV_8U);
    for (Matte& matte : mattes) {
      make_opaque(matte, canvas.alpha);
      // What shows at all keeps its own colour, or the edge would have a fringe. What does not show is wiped.
      if (!matte.opacity.empty()) matte.opacity = matte.opacity > (styling_.invert ? 254 : 0);
    }
    if (styling_.invert) canvas.alpha = ~canvas.alpha;
    if (canvas.is_deep()) canvas.alpha.convertTo(canvas.alpha, CV_16U, 1023.0 / 255);
  }
  if (styling_.is_outside()) return retoucher_.outside(canvas, styling_.effect, mattes);
  for (const Matte& matte : mattes) retoucher_.inside(canvas, styling_.effect, matte);
}

std::vector<cv::Point2d> Composer::trail_of(TargetId id, std::size_t now) const {
  std::vector<cv::Point2d> trail;
  for (std::size_t back = 0; back <= std::min<std::size_t>(now, behind_); ++back) {
    const Observation* track = seen_on(now - back, id);
    if (!track || moments_[now - back].time_s < moments_[now].time_s - trail_s) break;
    trail.emplace_back(track->geometry.centre().x, track->geometry.centre().y);
  }
  std::ranges::reverse(trail);
  return trail;
}

Viewpoint Composer::view_on(std::size_t now) const {
  if (styling_.kind() != StyleKind::framing) return Viewpoint::eye();
  if (styling_.effect.style == RecordStyle::stabilise) {
    const SurePlace place = framed_place(moments_[now], styling_.framing.target);
    const auto origin = origin_.find(styling_.framing.target);
    return holding(place, origin == origin_.end() ? place : origin->second, styling_, source_);
  }
  // A handover that comes during a glide starts from wherever that has got to.
  const Framing& framing = styling_.framing;
  const double now_s = moments_[now].time_s;
  Viewpoint view = view_following(framing.target_at(now_s - glide_s), now);
  for (auto handover = std::ranges::upper_bound(framing.handovers, now_s - glide_s, {}, &Handover::time_s);
       handover != framing.handovers.end() && handover->time_s < now_s; ++handover) {
    const double share = (now_s - handover->time_s) / glide_s;
    view += (view_following(handover->target, now) - view) * (share * share * (3 - 2 * share));
  }
  return view;
}

Viewpoint Composer::view_following(TargetId id, std::size_t now) const {
  std::vector<Box> path(moments_.size());
  std::ranges::transform(moments_, path.begin(), [&](const Moment& moment) { return framed_place(moment, id).box; });
  return following(path, now, pan_reach_, styling_, source_);
}

YuvPicture Composer::reframed(const YuvPicture& canvas, const Viewpoint& view) const {
  const SourceInfo recorded = as_framed(source_, styling_);
  YuvPicture result = canvas.blank({recorded.width, recorded.height}, pool_);
  const bool has_border = styling_.effect.style == RecordStyle::stabilise;
  resample(canvas, view,
           has_border ? std::optional(retoucher_.samples_of(styling_.effect.colour, canvas)) : std::nullopt, result);
  return result;
}

}  // namespace saccade
