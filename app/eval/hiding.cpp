#include "eval/hiding.hpp"

#include <fmt/format.h>

#include <mutex>

#include "core/regions.hpp"
#include "document/gaps.hpp"
#include "run/run.hpp"

namespace saccade::eval {
namespace {

/// Keeps a run's rows for scoring.
struct AllRows final : Sink {
  [[nodiscard]] bool needs_all_rows() const override { return true; }
};

HidingScores hide_in(const AnnotatedClip& clip, const Plan& plan, bool both_ways) {
  if (!clip.problem.empty()) throw InputError(clip.problem);
  if (!clip.is_scored) throw InputError("its ground truth has only the first box");
  RunSpec spec = plan.contenders.front().spec();
  spec.source = clip.source;
  spec.start = {.frame = clip.frame_of(0)};
  spec.end = {.frame = clip.frame_of(clip.truth.size() - 1)};
  spec.targets = {
      {{}, box_of(clip.truth[clip.first_line()].value()), true, {.frame = clip.frame_of(clip.first_line())}}};
  spec.both_ways = both_ways;
  spec.one_way = !both_ways;
  spec.styling = [](const Styling&, const TargetNames&) { return usual_styling(RecordStyle::blur); };
  if (!plan.out.empty()) spec.save = plan.out / (clip.name + ".saccade");
  spec.warn = plan.warn;
  Run run(spec, [&](const RunSpec&, Clip& opened) {
    Source& source = opened.source();
    source.seek(project::last_frame);
    static_cast<void>(source.read());  // That teaches it its true length.
    const std::int64_t count = source.info().frame_count, needed = spec.end->frame + 1;
    if (count < needed || (count > needed && !clip.is_excerpt)) {
      throw InputError(fmt::format("it has {} frames for {} lines of ground truth", count, clip.truth.size()));
    }
  });
  AllRows rows;
  run.add_sink(rows);
  run.execute();
  const project::Project& done = run.executor().project();
  return score_hiding(done.document, clip.truth, picture_of(done.source));
}

std::string hiding_line(const std::string& name, const HidingScores& scores) {
  const double percent = 100.0 / static_cast<double>(scores.frames);
  return fmt::format("{:<24}{:>8}{:>9}{:>7}{:>8.1f}%{:>8.1f}%\n", name, scores.frames, scores.quarter_shown,
                     scores.half_shown, percent * static_cast<double>(scores.listed), percent * scores.covered);
}

}  // namespace

HidingScores& HidingScores::operator+=(const HidingScores& other) {
  frames += other.frames;
  listed += other.listed;
  quarter_shown += other.quarter_shown;
  half_shown += other.half_shown;
  covered += other.covered;
  return *this;
}

HidingScores score_hiding(const project::Document& document, const GroundTruth& truth, const Box& picture) {
  const int first = document.range.first;
  std::vector<bool> listed(truth.size());
  for (const ReviewSpan& span : project::review_of(document, first + static_cast<int>(truth.size()) - 1, picture)) {
    std::fill(listed.begin() + (span.first - first), listed.begin() + (span.last + 1 - first), true);
  }
  HidingScores scores{std::ssize(truth), std::ranges::count(listed, true)};
  SurePlace sure = document.sure_places(first).at(0);
  for (int line = 0; line < std::ssize(truth); ++line) {
    const Observation* row = document.row(0, first + line);
    if (!row) continue;
    sure.follow(*row, row->time_s);
    const std::vector<Box> covers =
        places_to_cover(document.observations_at(first + line).front(), row->time_s, sure, Effect().margin, picture);
    scores.covered += 1 - area_outside(covers, picture) / area_of(picture);
    if (!truth[line] || listed[line]) continue;
    const Box target = part_within(box_of(*truth[line]), picture);
    const float shown = area_outside(covers, target);
    scores.quarter_shown += shown > area_of(target) / 4 ? 1 : 0;
    scores.half_shown += shown > area_of(target) / 2 ? 1 : 0;
  }
  return scores;
}

std::string evaluate_hiding(std::span<const AnnotatedClip> clips, const Plan& plan, bool both_ways) {
  std::vector<HidingScores> scores(clips.size());
  std::mutex mutex;
  std::int64_t done = 0;
  in_parallel(clips.size(), plan.jobs, [&](int index) {
    try {
      scores[index] = hide_in(clips[index], plan, both_ways);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", clips[index].name, error.what()));
    }
    const std::scoped_lock lock(mutex);
    plan.progress(++done, std::ssize(clips));
  });
  std::string table =
      fmt::format("{:<24}{:>8}{:>9}{:>7}{:>9}{:>9}\n", "clip", "frames", "quarter", "half", "listed", "covered");
  HidingScores all;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    table += hiding_line(clips[i].name, scores[i]);
    all += scores[i];
  }
  return clips.empty() ? "" : table + hiding_line("all", all);
}

}  // namespace saccade::eval
