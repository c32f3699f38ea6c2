#include "engine/project/run_log.hpp"

#include "engine/project/frame_store.hpp"

namespace saccade::project {

Range range_of(const Clip& clip) {
  const auto within_limit = [](std::int64_t frame) {
    return static_cast<int>(std::min<std::int64_t>(frame, last_frame));
  };
  return {within_limit(clip.first_frame().value_or(0)), within_limit(clip.last_frame().value_or(last_frame))};
}

RunLog::RunLog(std::filesystem::path file, const Source& source, const Settings& settings, Backend backend, Range range,
               Warn warn)
    : file_(std::move(file)), source_(source), warn_(std::move(warn)) {
  if (!file_.empty()) watch_.emplace(link_to(source.info()));
  project_.settings = settings;
  project_.settings.backend = backend;
  project_.document.range = range;
  if (range != Range{}) project_.commands.emplace_back(SetRange{range});
}

void RunLog::use_fovea(std::span<const TargetRequest> targets) {
  project_.document.fovea = true;
  project_.commands.emplace_back(UseFovea{});
  for (TargetId id = 0; id < std::ssize(targets); ++id) {
    if (targets[id].prompt) prompts_[id] = *targets[id].prompt;
  }
}

void RunLog::use_look(const VideoLook& look) {
  if (look != VideoLook{}) project_.commands.emplace_back(SetLook{project_.document.look = look});
}

void RunLog::use_measuring(const Measuring& measuring) {
  if (measuring != Measuring{}) project_.commands.emplace_back(SetMeasuring{project_.document.measuring = measuring});
  project_.source = link_to(source_.info());
  scan_.emplace(project_.document, project_.document.camera);
}

void RunLog::add(const Frame& frame, std::span<const NamedTrack> tracks) {
  if (file_.empty() && !scan_) return;
  const int index = number_of(frame);
  for (const NamedTrack& track : tracks) {
    const auto [entry, is_new] = project_.document.targets.try_emplace(track.id);
    Target& target = entry->second;
    if (is_new) {
      target.name = track.name.substr(0, max_name_bytes);
      target.keyframes[index] = Keyframe::box;
      if (const auto prompt = prompts_.find(track.id); prompt != prompts_.end()) {
        project_.commands.emplace_back(Select{track.id, index, target.prompts[index] = prompt->second, target.name});
      } else {
        project_.commands.emplace_back(Place{track.id, index, track.box, target.name});
      }
    }
    target.rows.set(index, {frame.time_s, track.box, track.confidence, track.state, track.mask, track.angle});
  }
  if (scan_) scan_->take(frame, source_.info());
  if (!tracks.empty()) run_ = Follow{run_ ? run_->from : index, index};
}

void RunLog::save_after(const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    if (run_) save();
    throw;
  }
  if (run_) save();
}

void RunLog::save() {
  if (file_.empty()) return;
  project_.source = watch_->link_to_save(warn_);
  project_.source.frames = std::max(static_cast<int>(source_.info().frame_count), run_->to + 1);
  project_.commands.emplace_back(*run_);
  project::save(project_, file_);
}

}  // namespace saccade::project
