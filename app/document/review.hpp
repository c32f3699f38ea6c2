#pragma once

#include <map>
#include <span>
#include <vector>

#include "document/document.hpp"
#include "document/visit.hpp"

// Which frames a person should look at before sharing a video in which targets are hidden.
namespace saccade {

/// From the slightest to the gravest.
enum class Doubt : std::uint8_t { none, still, disputed, uncertain, lost, missing, uncovered };
inline constexpr auto doubt_names =
    std::to_array<std::string_view>({"", "still", "disputed", "uncertain", "lost", "missing", "uncovered"});

struct ReviewSpan {
  TargetId target = 0;     ///< project::no_target for detections that are uncovered.
  std::int64_t first = 0;  ///< Among the frames that were added, from 0.
  std::int64_t last = 0;
  Doubt reason = Doubt::none;                          ///< The gravest in it.
  std::multimap<std::int64_t, Box> uncovered_boxes{};  ///< By the source's frames.

  friend bool operator==(const ReviewSpan&, const ReviewSpan&) = default;
};

/// Gathers the spans. They are known only at the end, since a target may start at any time.
class ReviewLog {
 public:
  /// It reviews the targets that are at stake under `styling`, or with `takes_all`, every one.
  ReviewLog(Styling styling, const Box& picture, bool takes_all = false)
      : styling_(std::move(styling)), picture_(picture), takes_all_(takes_all) {}

  /// Takes all the rows and the detections of each frame, in order. `frame` is the source's number for it.
  void add(int frame, std::span<const Observation> tracks, std::span<const Detection> detections = {});

  /// The gravest first, and of those the longest. Those of `expected` that no frame had are missing from all. A target
  /// that is a hole in the cover gives nobody away by being missing, and a found one is never missing. `document` tells
  /// where the person has called a target absent.
  [[nodiscard]] std::vector<ReviewSpan> spans(std::span<const TargetId> expected = {},
                                              const project::Document& document = {}) const;

 private:
  /// Notices a target that was found again after a long loss or elsewhere, and has not moved since, as background would
  /// not.
  class Return {
   public:
    [[nodiscard]] bool is_still(const Observation& track);

   private:
    std::optional<Box> last_sure_;
    std::optional<Box> found_at_;
    int lost_for_ = 0;  ///< In frames.
  };

  struct History {
    std::vector<ReviewSpan> runs;  ///< Of frames that share one reason, or have none.
    Visit visit;                   ///< Of a drawn target.
    Return comeback;
    bool is_found = false;
  };

  [[nodiscard]] bool takes(TargetId id) const { return takes_all_ || styling_.is_at_stake(id); }
  void look_for_uncovered(std::span<const Observation> tracks, std::span<const Detection> detections);
  [[nodiscard]] std::vector<ReviewSpan> runs_in_view(const History& history, TargetId id,
                                                     const project::Target* target) const;

  Styling styling_;
  Box picture_;
  bool takes_all_;
  std::map<TargetId, History> histories_;
  SurePlaces sure_;
  std::vector<ReviewSpan> uncovered_;
  std::vector<int> frames_;  ///< The source's number for each.
};

}  // namespace saccade
