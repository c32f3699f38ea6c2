#include "core/cpu/cpu_engine.hpp"

#include <array>
#include <chrono>
#include <saccade/errors.hpp>

#include "core/cpu/dispatch.hpp"
#include "core/cpu/pyramid_builder.hpp"
#include "core/cpu/serial_team.hpp"
#include "core/tracking/stage_times.hpp"
#include "core/tracking/stages.hpp"

namespace saccade::cpu {
namespace {

using namespace tracking;

/// Room for any stage's Scratch, which is too large for the stack of a small thread.
struct alignas(64) Workspace {
  std::array<std::byte, std::size_t{192} * 1024> bytes;
};

template <class Stage>
SACCADE_VECTORISED void run_stage(const Scene& scene, int slot, Workspace& workspace) {
  static_assert(sizeof(typename Stage::Scratch) <= sizeof(Workspace));
  auto& scratch = *new (workspace.bytes.data()) typename Stage::Scratch;
  SerialTeam team;
  for (int part = 0; part < Stage::parts; ++part)
    Stage::run(team, Job{scene, scene.targets[slot], slot, part}, scratch);
}

/// Does the work, and adds its duration to `times` if there are any.
template <class Work>
void timed(std::vector<StageTime>* times, std::string_view name, const Work& work) {
  if (times == nullptr) return work();
  const auto start = std::chrono::steady_clock::now();
  work();
  add_stage_time(*times,
                 {name, std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count()});
}

struct Runner {
  static constexpr int band_rows = 8;

  const Scene& scene;
  int slot;
  Workspace& workspace;
  std::vector<StageTime>* times;

  template <class... Stages>
  void operator()(Stages...) const {
    (timed(times, Stages::name, [&] { run_stage<Stages>(scene, slot, workspace); }), ...);
  }
};

class CpuEngine final : public Engine {
 public:
  explicit CpuEngine(int threads) : pool_(threads) {
    scene_.claims = claims_.data();
    scene_.tracks = tracks_.data();
  }

  void start(int slot, const Image& image, const TargetState& first, Stream) override {
    load(image);
    resize(std::max(slot + 1, scene_.target_count));
    std::memset(static_cast<void*>(&targets_[slot]), 0, sizeof(Target));
    targets_[slot].state = first;
    Runner run{scene_, slot, workspaces_[0], nullptr};
    start_target(run);
  }

  void remove(int slot) override {
    const int last = scene_.target_count - 1;
    if (slot != last) {
      targets_[slot] = targets_[last];
      std::copy_n(Particles(scene_, last).resting(0), Particles::floats(scene_.tuning.particles),
                  Particles(scene_, slot).resting(0));
    }
    resize(last);
  }

  std::span<const Track> update(const Image& image, Stream) override {
    times_.clear();
    std::vector<StageTime>* times = timing_ ? &times_ : nullptr;
    timed(times, "pyramid", [&] { load(image); });
    for (int slot = 0; slot < scene_.target_count; ++slot) {
      Runner run{scene_, slot, workspaces_[0], times};
      open_frame(run);
    }
    const auto track = [&](int slot, int worker) {
      Runner run{scene_, slot, workspaces_[worker], times};
      find_target(run);
      learn_target(run);
    };
    if (timing_) {
      for (int slot = 0; slot < scene_.target_count; ++slot) track(slot, 0);
    } else {
      pool_.for_each(scene_.target_count, track);
    }
    return {tracks_.data(), targets_.size()};
  }

  void configure(const Tuning& tuning, const Ablation& ablation) override {
    if (tuning.particles != scene_.tuning.particles) {
      particles_ = std::vector<float>(targets_.size() * Particles::floats(tuning.particles));
      scene_.particles = particles_.data();
      for (Target& target : targets_) target.state.scattered = true;
    }
    scene_.tuning = tuning;
    scene_.ablation = ablation;
  }

  const Scene& settled_scene() override { return scene_; }
  void read(void* host, const void* backend, std::size_t bytes) override { std::memcpy(host, backend, bytes); }
  void time_stages(bool on) override { timing_ = on; }
  [[nodiscard]] std::span<const StageTime> stage_times() const override { return times_; }

 private:
  void load(const Image& image) {
    if (image.memory == Memory::device) throw InputError("the CPU backend cannot read an image in device memory");
    Pyramid pyramid = Pyramid::for_size(image.width, image.height);
    pixels_.resize(pyramid.pixels_before(pyramid.levels));
    pyramid.pixels = pixels_.data();
    scene_.pyramid = pyramid;
    build_pyramid(image, pyramid, pool_);
  }

  void resize(int count) {
    workspaces_.resize(std::min(count, pool_.threads()));
    particles_.resize(count * Particles::floats(scene_.tuning.particles));
    scene_.particles = particles_.data();
    targets_.resize(count);
    scene_.targets = targets_.data();
    scene_.target_count = count;
  }

  ThreadPool pool_;
  Scene scene_;
  std::vector<Pixel> pixels_;
  std::vector<Target> targets_;
  std::vector<float> particles_;
  std::vector<Workspace> workspaces_;
  std::array<Claim, max_targets> claims_{};
  std::array<Track, max_targets> tracks_{};
  bool timing_ = false;
  std::vector<StageTime> times_;
};

}  // namespace

std::unique_ptr<Engine> make_engine(int threads) { return std::make_unique<CpuEngine>(threads); }

}  // namespace saccade::cpu
