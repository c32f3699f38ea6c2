#pragma once

#include <deque>

#include "document/commands.hpp"

namespace saccade::project {

/// Changes a document, and takes the changes back. An edit touches one or two targets, the styling or the measuring,
/// and so does its undoing: the tracks that the others have gained in the meantime stay. A refused edit throws
/// InputError and changes nothing.
class Editor {
 public:
  static constexpr std::size_t undo_depth = 100;

  explicit Editor(Document& document) : document_(document) {}

  void place(const Place& place, double time_s, const std::optional<Prompt>& prompt);
  void apply(const Import& edit);
  void apply(const MarkAbsent& edit);
  void apply(const End& edit);
  void apply(const RemoveKeyframe& edit);
  void apply(const Rename& edit);
  void apply(const Delete& edit);
  void apply(const Start& edit);
  void apply(const Merge& edit);
  void apply(const Split& edit);
  void apply(const Swap& edit);
  void apply(const SetMeasuring& edit);

  /// Adjustments that follow each other within the same styles are undone together. Returns whether this one has joined
  /// the one before.
  bool apply(const SetStyling& edit);

  /// These return the targets whose rows were replaced.
  std::vector<TargetId> undo() { return move_between(undo_, redo_); }
  std::vector<TargetId> redo() { return move_between(redo_, undo_); }

  [[nodiscard]] bool can_undo() const { return !undo_.empty(); }
  [[nodiscard]] bool can_redo() const { return !redo_.empty(); }
  void forget_history();

 private:
  /// Doing, undoing and redoing all swap this with the document.
  struct Change {
    std::map<TargetId, std::optional<Target>> targets{};  ///< Empty for one that does not exist.
    bool name_only = false;
    std::optional<Measuring> measuring{};
    std::optional<Styling> styling{};
    bool keeps_styles = false;
  };

  [[nodiscard]] Target copy_of(TargetId id) const;
  void require_room(TargetId id) const;
  void commit(TargetId id, std::optional<Target> target) { commit({{{id, std::move(target)}}}); }
  void commit(Change change);
  void swap_in(Change& change);
  std::vector<TargetId> move_between(std::deque<Change>& from, std::deque<Change>& to);

  Document& document_;
  std::deque<Change> undo_;
  std::deque<Change> redo_;
};

}  // namespace saccade::project
