#include "library/finding/roster.hpp"

#include <algorithm>
#include <functional>

#include "library/finding/assignment.hpp"
#include "library/finding/parameters.hpp"

namespace saccade::finding {

void Roster::advance(std::span<const Track> carried) {
  orders_ = {};
  hindsight_ = {};
  for (Member& member : members_) member.advance(*std::ranges::lower_bound(carried, member.id(), {}, &Track::id));
  for (Member& member : departed_) member.advance(std::nullopt);
  std::erase_if(departed_,
                [](const Member& member) { return member.lost_for() + parameters::memory_frames < member.unseen(); });
}

void Roster::take(const Report& report, tracking::Engine& frame, const Box& picture, std::span<const Box> drawn,
                  int room) {
  std::vector<Sighting> free = sieve_.sift(report, picture, drawn);
  if (!free.empty()) thumbnail_.load(frame);
  for (Sighting& sighting : free) sighting.signature = thumbnail_.signature_of(sighting.detection.box);
  match(free, [](const Member& member, const Sighting& one) { return !member.is_on_probation() && one.is_sure; });
  match(free, [](const Member& member, const Sighting& one) { return member.is_on_probation() && one.is_sure; });
  match(free, [](const Member&, const Sighting& one) { return !one.is_sure; });

  std::vector<Box> taken(drawn.begin(), drawn.end());
  for (const Member& member : members_) {
    if (member.unseen() == 0) taken.push_back(member.box());
  }
  for (Member& member : members_) {
    if (member.unseen() > 0) member.miss(taken);
  }
  const auto before = std::ssize(members_);
  TargetId next_id = report.next_id;
  const Haste haste = report.lacks_time ? Haste::glimpse : report.haste;
  confirm_passed(haste, next_id, picture);
  const auto most = before + room;
  TargetId id = 0;
  for (const Sighting& sighting : free) {
    if (!sighting.is_sure) break;
    hindsight_.lacked_room = std::ssize(members_) == most;
    if (hindsight_.lacked_room) break;
    if (Member newcomer(-1, sighting); newcomer.has_passed(haste)) {
      admit(std::move(newcomer), next_id, picture);
      continue;
    }
    while (find(--id) != nullptr) {
    }
    orders_.starts.push_back(members_.emplace_back(id, sighting).track());
  }
  end_gone();
}

void Roster::match(std::vector<Sighting>& free, bool (*suits)(const Member&, const Sighting&)) {
  std::vector<Member*> seekers;
  std::vector<float> gains;
  for (Member& member : members_) {
    if (member.unseen() == 0) continue;
    seekers.push_back(&member);
    for (const Sighting& sighting : free) gains.push_back(suits(member, sighting) ? member.affinity(sighting) : 0);
  }
  std::vector<int> pairs = best_pairs(gains, static_cast<int>(seekers.size()), static_cast<int>(free.size()));
  for (std::size_t seeker = 0; seeker < seekers.size(); ++seeker) {
    Member& member = *seekers[seeker];
    if (pairs[seeker] >= 0 && member.see(free[pairs[seeker]], hindsight_)) orders_.starts.push_back(member.track());
  }
  std::ranges::sort(pairs, std::greater());
  for (const int place : pairs) {
    if (place >= 0) free.erase(free.begin() + place);
  }
}

void Roster::confirm_passed(Haste haste, TargetId& next_id, const Box& picture) {
  const auto has_passed = [&](const Member& member) { return member.is_on_probation() && member.has_passed(haste); };
  for (auto passed = members_.begin(); (passed = std::ranges::find_if(members_, has_passed)) != members_.end();) {
    Member newcomer = *passed;
    dismiss(newcomer);
    members_.erase(passed);
    admit(std::move(newcomer), next_id, picture);
  }
}

void Roster::admit(Member newcomer, TargetId& next_id, const Box& picture) {
  const Member* former = nullptr;
  float best = 0;
  for (const std::vector<Member>* list : {&members_, &departed_}) {
    for (const Member& other : *list) {
      // A glimpse is too little to take the id, and so the cover, of a target that is still followed.
      const bool is_free = newcomer.is_established() || list == &departed_ || other.lost_for() > 0;
      const float kinship = other.is_on_probation() || !is_free ? 0 : other.kinship(newcomer);
      if (kinship <= best) continue;
      best = kinship;
      former = &other;
    }
  }
  newcomer.confirm(former != nullptr ? former->id() : next_id++, former, picture, hindsight_);
  forget(newcomer.id());
  orders_.starts.push_back(newcomer.track());
  members_.push_back(std::move(newcomer));
}

void Roster::end_gone() {
  for (const Member& member : members_) {
    if (!member.is_over()) continue;
    dismiss(member);
    if (member.is_on_probation()) continue;
    hindsight_.endings.push_back({member.id(), member.lost_for() + 1, member.unseen()});
    departed_.push_back(member);
  }
  std::erase_if(members_, std::mem_fn(&Member::is_over));
}

void Roster::dismiss(const Member& member) {
  std::erase_if(orders_.starts, [&](const Track& start) { return start.id == member.id(); });
  orders_.ends.push_back(member.id());
}

const Orders& Roster::conclude(const Box& picture) {
  for (Member& member : members_) member.conclude(picture);
  for (Track& start : orders_.starts) start = find(start.id)->track();
  return orders_;
}

void Roster::forget(TargetId id) {
  for (std::vector<Member>* list : {&members_, &departed_})
    std::erase_if(*list, [&](const Member& member) { return member.id() == id; });
}

const Member* Roster::find(TargetId id) const {
  const auto found = std::ranges::find(members_, id, &Member::id);
  return found == members_.end() ? nullptr : &*found;
}

}  // namespace saccade::finding
