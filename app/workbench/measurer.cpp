#include "workbench/measurer.hpp"

namespace saccade::workbench {

void Measurer::review(bool at_rest) {
  scan_.drop_if_unfit();
  if (at_rest && std::exchange(reviewed_, executor_.revision()) != executor_.revision()) scan_.drop_if_rows_changed();
}

const std::shared_ptr<const measure::Measurements>& Measurer::recent() {
  catch_up();
  makings_told_ = makings_;
  return made_.measurements;
}

const measure::Measurements& Measurer::exact() {
  while (made_.revisions != revisions()) {
    if (!is_measuring()) start();
    take();
  }
  return *made_.measurements;
}

void Measurer::start() {
  making_ = read_aside(executor_.document(), [source = source_, of = revisions()](const project::Document& document) {
    constexpr int rest_over_work = 4;
    const Clock::time_point began = Clock::now();
    auto measurements = std::make_shared<measure::Measurements>(measure::measure(document, source));
    return Making{std::move(measurements), of, Clock::now() + rest_over_work * (Clock::now() - began)};
  });
}

void Measurer::take() {
  made_ = making_.get();
  ++makings_;
}

void Measurer::catch_up() {
  if (is_due()) start();
  if (is_at_hand(making_)) take();
}

MotionMarks Measurer::marks_at(int frame, bool exactly, project::FrameStore& frames) {
  if (!executor_.document().measuring.draws()) return {};
  const auto picture = [&](int index) {
    // A pipe cannot go back, and a live source has only its last few frames.
    const SourceInfo info = frames.source().info();
    return info.seekable || info.live ? frames.at(index) : frames.kept_after(index - 1);
  };
  catch_up();
  return marks_.marks_at(frame, exactly || !made_.measurements ? exact() : *made_.measurements, executor_.document(),
                         [&](int index) {
                           const std::optional<Frame> found = picture(index);
                           return found && found->index == index ? found : std::nullopt;
                         });
}

}  // namespace saccade::workbench
