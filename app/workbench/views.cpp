#include "workbench/views.hpp"

#include <utility>

#include "core/regions.hpp"
#include "document/gaps.hpp"

namespace saccade::workbench {
namespace {

Styling covering_all(const Effect& cover, const project::Document& document) {
  Styling whole{cover, true};
  for (const TargetId id : document.ids()) whole.own[id] = cover;
  return whole;
}

}  // namespace

void Views::handle(const Inspect& inspect) {
  work_.inspect = inspect;
  work_.executor.time_stages(inspect.stages);
  work_.insight.reset();
}

bool Views::work() {
  const bool reviews = work_.inspect.review && reviewing_.valid();
  work_.changed |= reviews && is_at_hand(reviewing_);
  return thumbnails_.work() || reviews || (work_.wants_measures() && work_.measurer.is_measuring());
}

void Views::describe_frame(Snapshot& snapshot) {
  if (std::exchange(inspected_edits_, editing_.row_edits()) != editing_.row_edits()) inspector_.reset();
  if (!work_.insight) {
    // Set first, so that a view that throws is not tried again on the same frame.
    work_.insight = std::make_shared<Insight>();
    if (work_.footage.offline().empty()) {
      work_.insight =
          std::make_shared<Insight>(inspector_.inspect(work_.inspect, work_.picture, work_.footage.frames()));
    }
  }
  snapshot.insight = work_.insight;
  snapshot.masks = mask_painter_.layer(work_.document().observations_at(work_.shown()), work_.preview, *work_.memory);
}

std::shared_ptr<const Snapshot> Views::preview(StylePreview& maker, const SourceInfo& source, const Styling& styling,
                                               PreviewOptions options) {
  const bool has_pictures = work_.footage.offline().empty(), draws = options.draws && has_pictures;
  const auto marks = [&] {
    return draws ? work_.measurer.marks_at(work_.shown(), false, work_.footage.job_frames()) : MotionMarks{};
  };
  const FrameDetails details = work_.details();
  return maker.of(work_.picture, source, work_.document(), styling, marks,
                  options.has_close_ups && has_pictures ? details.close_up : nullptr, details.picture,
                  {options.shows_rows ? work_.executor.revision() : 0, draws ? work_.measurer.revision() + 1 : 0});
}

void Views::describe_style(Snapshot& snapshot) {
  const project::Document& document = work_.document();
  const Inspect& wanted = work_.inspect;
  const bool draws = wanted.composed || (wanted.measures && document.measuring.draws());
  const auto styled = [&](StylePreview& maker, const Styling& styling, bool shows_rows = true) {
    return preview(maker, work_.footage.info(), styling, {draws, !work_.playing && !snapshot.job, shows_rows});
  };
  if (const Effect* cover = wanted.lifts_covers ? nullptr : work_.whole_cover(work_.shown())) {
    snapshot.composed = styled(in_place_, covering_all(*cover, document), false);
    snapshot.is_covered = snapshot.composed != nullptr;
    return;
  }
  const bool moves = document.styling.kind() == StyleKind::framing;
  if (wanted.composed && moves) snapshot.reframed = styled(reframed_, document.styling);
  const bool covers = document.styling.any_effect(is_cover) && !wanted.lifts_covers;
  if (wanted.composed && !moves) {
    snapshot.composed = styled(in_place_, document.styling);
  } else if (covers || (draws && !wanted.composed)) {
    snapshot.composed = styled(in_place_, covers ? covers_of(document.styling) : usual_styling(RecordStyle::clean));
  }
  snapshot.is_covered = covers && snapshot.composed;
}

void Views::describe_output(Snapshot& snapshot) {
  const project::Document& document = work_.document();
  const Styling& styling = document.styling;
  const bool is_unmarked = document.targets.empty() && snapshot.search.classes.empty();
  const Effect* cover = styling.hides_new_targets() && (is_unmarked || work_.search.leaves_bare(work_.shown()))
                            ? &styling.effect
                            : project::cover_without_place(document, work_.shown());
  // Nobody reviews it before it is seen, so its covers go as far as a live source's.
  SourceInfo source = work_.footage.info();
  source.live = true;
  snapshot.output =
      preview(output_, source, cover ? covering_all(*cover, document) : styling, {.draws = document.measuring.draws()});
}

void Views::describe_rows(Snapshot& snapshot) {
  const Inspect& wanted = work_.inspect;
  Measurer& measurer = work_.measurer;
  if (work_.wants_measures()) snapshot.measurements = measurer.recent();
  if (work_.wants_measures() && measurer.is_measuring()) snapshot.catching_up = "Measuring";
  snapshot.reading_camera = work_.is_scanning();
  if (snapshot.reading_camera && !work_.playing) snapshot.job = {"Measuring", measurer.scan().share_done()};

  describe_style(snapshot);
  if (wanted.output) describe_output(snapshot);
  thumbnails_.describe(snapshot);
  if (wanted.review) describe_review(snapshot);
}

void Views::describe_review(Snapshot& snapshot) {
  const auto take = [this] {
    if (is_at_hand(reviewing_)) review_ = std::make_shared<std::vector<ReviewSpan>>(reviewing_.get());
  };
  take();
  // The review reads every row, which is too slow to do for each frame that is tracked.
  const std::pair now(work_.executor.revision(), work_.footage.info().frame_count);
  if (!reviewing_.valid() && (!review_ || (!work_.playing && !snapshot.job && reviewed_ != now))) {
    const Box picture = picture_of(work_.picture.frame.image);
    reviewing_ =
        read_aside(work_.document(), [last = snapshot.last_frame(), picture](const project::Document& document) {
          return project::review_of(document, last, picture);
        });
    reviewed_ = now;
    take();
  }
  if (reviewing_.valid()) snapshot.catching_up = "Reviewing";
  snapshot.review = review_;
}

}  // namespace saccade::workbench
