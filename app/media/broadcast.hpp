#pragma once

#include "io/addresses.hpp"
#include "io/outlet.hpp"
#include "media/recorder.hpp"

namespace saccade {

/// How the frames of one unbroken run are drawn.
struct Take {
  Styling styling;
  SurePlaces sure{};  ///< At its first frame.
  std::vector<KeyView> views{};
};

/// Draws each frame once, on a thread of its own and without looking ahead, and sends it to streams and virtual
/// cameras. No receiver holds up the caller or another receiver.
class Broadcast {
 public:
  /// The pictures keep the size that the options' styling gives them. `by_wall_clock` is for frames that pause and
  /// jump: the last picture is then repeated, and there is no sound. It sends nothing yet. Throws InputError.
  Broadcast(std::span<const Receiver> receivers, const RecordOptions& options, const SourceInfo& source,
            bool by_wall_clock);
  ~Broadcast();

  /// Never waits. A frame with the same `take` as the one before follows on from that. `direction` says whom to
  /// follow, which may change within a take.
  void write(const Frame& frame, std::vector<Observation> tracks, MotionMarks marks, std::shared_ptr<const Take> take,
             const Framing& direction);

  /// Ends the streams, which takes a moment at most.
  void finish();

  [[nodiscard]] std::vector<OutletStatus> status() const;

 private:
  class Painter;
  std::unique_ptr<Painter> painter_;
};

}  // namespace saccade
