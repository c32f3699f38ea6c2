#include "workbench/views.hpp"

#include <utility>

#include "document/gaps.hpp"
#include "library/finding/report.hpp"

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

void Views::describe_style(Snapshot& snapshot) {
  const project::Document& document = work_.document();
  const Inspect& wanted = work_.inspect;
  Footage& footage = work_.footage;
  const bool draws = wanted.composed || (wanted.measures && document.measuring.draws());
  const auto preview = [&](StylePreview& maker, const Styling& styling, bool shows_rows = true) {
    const auto marks = [&] {
      return draws && footage.offline().empty() ? work_.measurer.marks_at(work_.shown(), false, footage.job_frames())
                                                : MotionMarks{};
    };
    const bool has_time = !work_.playing && !snapshot.job && footage.offline().empty();
    return maker.of(work_.picture, footage.info(), document, styling, marks,
                    has_time ? work_.details().close_up : nullptr, work_.details().picture,
                    {shows_rows ? work_.executor.revision() : 0, draws ? work_.measurer.revision() + 1 : 0});
  };
  if (const Effect* cover = wanted.lifts_covers ? nullptr : work_.whole_cover(work_.shown())) {
    snapshot.composed = preview(in_place_, covering_all(*cover, document), false);
    snapshot.is_covered = snapshot.composed != nullptr;
    return;
  }
  const bool moves = document.styling.kind() == StyleKind::framing;
  if (wanted.composed && moves) snapshot.reframed = preview(reframed_, document.styling);
  const bool covers = document.styling.any_effect(is_cover) && !wanted.lifts_covers;
  if (wanted.composed && !moves) {
    snapshot.composed = preview(in_place_, document.styling);
  } else if (covers || (draws && !wanted.composed)) {
    snapshot.composed = preview(in_place_, covers ? covers_of(document.styling) : usual_styling(RecordStyle::clean));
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
  const bool draws = document.measuring.draws() && work_.footage.offline().empty();
  const auto marks = [&] {
    return draws ? work_.measurer.marks_at(work_.shown(), false, work_.footage.job_frames()) : MotionMarks{};
  };
  snapshot.output =
      output_.of(work_.picture, source, document, cover ? covering_all(*cover, document) : styling, marks, nullptr,
                 work_.details().picture, {work_.executor.revision(), draws ? work_.measurer.revision() + 1 : 0});
}

void Views::describe_rows(Snapshot& snapshot) {
  const project::Document& document = work_.document();
  const Inspect& wanted = work_.inspect;
  Measurer& measurer = work_.measurer;
  if (work_.wants_measures()) snapshot.measurements = measurer.recent();
  snapshot.reading_camera = work_.is_scanning();
  if (snapshot.reading_camera && !work_.playing) snapshot.job = {"Measuring", measurer.scan().share_done()};

  describe_style(snapshot);
  if (wanted.output) describe_output(snapshot);
  thumbnails_.describe(snapshot);
  if (!wanted.review) return;
  // The review reads every row, which is too slow to do for each frame that is tracked.
  const std::pair now(work_.executor.revision(), work_.footage.info().frame_count);
  if (!review_ || (!work_.playing && !snapshot.job && reviewed_ != now)) {
    const Box picture = finding::picture_of(work_.picture.frame.image);
    review_ = std::make_shared<std::vector<ReviewSpan>>(project::review_of(document, snapshot.last_frame(), picture));
    reviewed_ = now;
  }
  snapshot.review = review_;
}

}  // namespace saccade::workbench
