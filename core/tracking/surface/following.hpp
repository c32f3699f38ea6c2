#pragma once

#include "core/tracking/surface/alignment.hpp"
#include "core/tracking/surface/choice.hpp"
#include "core/tracking/surface/particles.hpp"

// The stages that align a surface: from its prediction, and if that is not convincing, from rival places.
namespace saccade::tracking::surface {

/// Opens the frame: looks where the last movement leads.
struct PredictShape {
  using Target = SurfaceTarget;
  static constexpr const char* name = "surface predict";
  static constexpr int parts = 1;
  static constexpr int threads = 32;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const SurfaceJob& job, Scratch&) {
    team.once([&] {
      SurfaceState& state = job.target.state;
      ++state.age;
      const Movement& last = state.movement;
      const Corners ahead =
          Movement{last.shift * parameters::kept_shift, last.swing * parameters::kept_turn}(state.corners);
      state.predicted = is_sound(ahead, state.start.corners, job.workspace.pyramid) ? ahead : state.corners;
      for (Finding& finding : job.target.findings) {
        finding.quality = 0;
        finding.patch_count = 0;
      }
      job.target.has_searched_widely = job.target.particles_used > near_particles;
      job.workspace.leads[job.slot] = {state.is_marker() && state.status.state == TrackState::tracking,
                                       state.start.cohort, state.start.corners, state.predicted};
    });
  }
};

/// Aligns from the prediction. One part goes by the edges. The other goes by the first view, and while that does not
/// settle it, by a marker's wider surroundings and by the later view.
struct FollowShape {
  using Target = SurfaceTarget;
  using Scratch = Aligner;
  static constexpr const char* name = "surface follow";
  static constexpr int parts = 2;
  static constexpr int threads = 256;
  static constexpr int largest_crew = most_patches / 4;

  SACCADE_HD static bool shares_out(const SurfaceJob& job) {
    return job.part != by_edges && !job.target.state.is_marker();
  }

  SACCADE_HD static bool has_work(const SurfaceJob& job) {
    return job.part == by_first_view || job.target.state.usable_sides() >= 3;
  }

  template <class Team>
  SACCADE_HD static void run(Team& team, const SurfaceJob& job, Aligner& aligner) {
    const SurfaceState& state = job.target.state;
    const int last = job.part == by_edges ? by_edges : state.trusts_texture() ? by_later_view : by_first_view;
    for (int slot = job.part; slot <= last; ++slot) {
      if (slot == by_wide_view && !state.is_marker()) continue;
      const Basis basis = slot == by_edges ? edges : slot == by_later_view ? later_view : first_view;
      Finding& finding = job.target.findings[slot];
      aligner.align(team, job, {state.predicted, basis, slot == by_wide_view}, finding);
      if (finding.quality >=
          (state.is_marker() && slot == by_first_view ? parameters::settled_narrowly : parameters::settled_quality))
        return;
    }
  }
};

/// Says whether the particles search, and how many. Few are needed near a prediction.
struct WeighDoubt {
  using Target = SurfaceTarget;
  static constexpr const char* name = "surface doubt";
  static constexpr int parts = 1;
  static constexpr int threads = 32;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const SurfaceJob& job, Scratch&) {
    team.once([&] {
      SurfaceTarget& target = job.target;
      const int best = target.state.trusts_texture() ? best_by_texture(target, by_recollection) : by_edges;
      target.is_searching = believed_quality(target, target.findings[best]) <
                            (target.state.is_marker() ? parameters::doubtful_marker : parameters::settled_quality);
      const bool is_far = target.state.lost() && !target.state.is_marker();
      const int particles = target.state.unanchored_frames() <= 2 ? near_particles
                            : is_far                              ? particle_count
                                                                  : wide_particles;
      target.particles_used = target.is_searching && !job.workspace.ablation.no_particles ? particles : 0;
    });
  }
};

/// Aligns from where a neighbour or the last sure frame would put the surface, and from each group's best particle.
struct TryRivals {
  using Target = SurfaceTarget;
  using Scratch = Aligner;
  static constexpr const char* name = "surface rivals";
  static constexpr int parts = finding_slots - by_recollection;
  static constexpr int threads = 256;
  static constexpr bool seldom = true;
  static constexpr int largest_crew = FollowShape::largest_crew;

  SACCADE_HD static bool shares_out(const SurfaceJob& job) { return !job.target.state.is_marker(); }

  SACCADE_HD static bool has_work(const SurfaceJob& job) {
    const SurfaceState& state = job.target.state;
    const int slot = by_recollection + job.part;
    if (slot == by_recollection)
      return job.target.is_searching &&
             ((state.is_marker() && job.workspace.surface_count > 1) || state.unanchored_frames() > 2);
    return job.target.particles_used > 0 && (slot != by_particle_edges || !state.trusts_texture());
  }

  template <class Team>
  SACCADE_HD static void run(Team& team, const SurfaceJob& job, Aligner& aligner) {
    const int slot = by_recollection + job.part;
    Attempt attempt{{}, first_view, true};
    if (slot == by_recollection) {
      if (!job.target.state.is_marker() || !follow_neighbour(job, attempt.corners))
        attempt.corners = job.target.state.last_sure;
    } else {
      const int group = lesser(slot - by_particle, particle_groups - 1);
      attempt.corners = best_particle(job.target, group);
      attempt.basis = slot == by_particle_edges ? edges : basis_of_group(group);
    }
    aligner.align(team, job, attempt, job.target.findings[slot]);
  }

 private:
  SACCADE_HD static Corners best_particle(const SurfaceTarget& target, int group) {
    const ShapeParticle* particles = target.particles[1];
    int best = group;
    for (int at = group; at < particles_in(target, 1); at += particle_groups)
      best = particles[at].match > particles[best].match ? at : best;
    return particles[best].corners;
  }

  /// Puts a marker where it would be if it had moved with the nearest sure one of its cohort.
  SACCADE_HD static bool follow_neighbour(const SurfaceJob& job, Corners& shape) {
    const SurfaceStart& start = job.target.state.start;
    const Lead* nearest = nullptr;
    const auto distance = [&](const Lead& lead) { return length(lead.first.mean() - start.corners.mean()); };
    for (int slot = 0; slot < job.workspace.surface_count; ++slot) {
      const Lead& lead = job.workspace.leads[slot];
      if (slot == job.slot || !lead.is_sure || lead.cohort != start.cohort) continue;
      if (nearest == nullptr || distance(lead) < distance(*nearest)) nearest = &lead;
    }
    if (nearest == nullptr) return false;
    const auto sides = [](const Corners& of) { return Linear{of.at[1] - of.at[0], of.at[3] - of.at[0]}; };
    const Linear back = sides(nearest->first).inverse();
    for (int corner = 0; corner < 4; ++corner) {
      shape.at[corner] =
          nearest->predicted.at[0] + sides(nearest->predicted)(back(start.corners.at[corner] - nearest->first.at[0]));
    }
    return true;
  }
};

}  // namespace saccade::tracking::surface
