#include "cuda/tracking/cuda_engine.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <tuple>

#include "core/tracking/particles.hpp"
#include "cuda/context.hpp"
#include "cuda/image/device_image.hpp"
#include "cuda/image/pyramid_builder.hpp"
#include "cuda/tracking/stage_kernels.hpp"

namespace saccade::cuda {
namespace {

using namespace tracking;

/// In this process.
std::atomic<int> engines = 0;
/// Spinning for a result is quickest, but many engines that spin take the cores from their decoders.
constexpr int most_spinning = 4;
/// The id of a track that has not arrived.
constexpr TargetId awaited = -1;

/// Everything that a graph has frozen in its kernels' arguments.
auto graph_key(const Workspace& workspace, const Image& frame, cudaEvent_t found) {
  return std::tuple(workspace, found, frame.planes[0].data, frame.format, frame.matrix, frame.range);
}

/// A frame is uploaded on the caller's stream, and tracked by one graph on the engine's own. The tracks are
/// collected in the middle of that graph, when they have reached the host, so that learning overlaps the next upload.
class CudaEngine final : public Engine {
 public:
  CudaEngine() {
    ++engines;
    workspace_.claims = claims_.get();
    workspace_.estimates = estimates_.get();
    workspace_.starts = starts_.get();
  }

  ~CudaEngine() override {
    cudaStreamSynchronize(stream());
    cudaStreamSynchronize(upload_stream_.get());
    --engines;
  }

  /// The copy of the last frame is free by now: only the pyramid reads it, and learning reads only the pyramid.
  void load(const Image& image, Stream caller) override {
    const Context::Scope scope(context_);
    Pyramid pyramid = Pyramid::for_size(image.width, image.height);
    const int pixels = pyramid.pixels_before(pyramid.levels);
    if (pixels > pixel_capacity_) {
      wait();
      pixels_ = make_device_array<Pixel>(pixels);
      pixel_capacity_ = pixels;
    }
    pyramid.pixels = pixels_.get();
    workspace_.pyramid = pyramid;
    if (timing_) clock_.restart(stream());
    frame_.copy_from(image, native(caller));
    check(cudaEventRecord(uploaded_.get(), native(caller)));
    pyramid_built_ = false;
  }

  Stream own_stream() override { return {upload_stream_.get()}; }

  /// Loading it is a copy within the device, which hides behind learning and lets one graph serve every frame.
  Image fetch_ahead(const Image& image) override {
    const Context::Scope scope(context_);
    return image.memory == Memory::host ? next_frame_.copy_from(image, upload_stream_.get()) : image;
  }

  void start(int slot, std::span<const TargetState> targets) override {
    const Context::Scope scope(context_);
    const int count = static_cast<int>(targets.size());
    frame();
    if (slot + count > capacity_) reallocate(std::clamp(capacity_ + capacity_ / 8 + 1, slot + count, max_targets));
    check(cudaMemsetAsync(workspace_.targets + slot, 0, count * sizeof(BoxTarget), stream()));
    queue_copy(starts_.get() + slot, targets.data(), count);
    queue_start({workspace_, slot, count, at_once_, nullptr});
    wait();
    workspace_.target_count = std::max(workspace_.target_count, slot + count);
  }

  void start_surfaces(int slot, std::span<const surface::SurfaceStart> surfaces) override {
    const Context::Scope scope(context_);
    const int count = static_cast<int>(surfaces.size());
    frame();
    if (!surfaces_) allocate_surfaces();
    // All memory is had before any surface changes, so that they stay as they were if it runs out.
    std::vector<surface::SurfaceStart> starts(surfaces.begin(), surfaces.end());
    std::vector<DeviceArray<surface::Block>> blocks(count);
    for (int index = 0; index < count; ++index) {
      blocks[index] = make_device_array<surface::Block>(2 * surface::view_capacity(starts[index].is_marker));
      starts[index].blocks = blocks[index].get();
    }
    check(cudaMemsetAsync(workspace_.surfaces + slot, 0, count * sizeof(surface::SurfaceTarget), stream()));
    queue_copy(surface_starts_.get() + slot, starts.data(), count);
    queue_surface_start({workspace_, slot, count, at_once_, nullptr});
    wait();
    workspace_.surface_count = std::max(workspace_.surface_count, slot + count);
    view_blocks_.resize(workspace_.surface_count);
    std::ranges::move(blocks, view_blocks_.begin() + slot);
  }

  void submit() override {
    const Context::Scope scope(context_);
    times_.clear();
    crowded_ = engines > most_spinning;
    for (int slot = 0; slot < estimate_count(); ++slot) estimates_.get()[slot].id = awaited;
    queue_opening({workspace_, 0, workspace_.target_count, at_once_, nullptr});  // These need no pixels.
    queue_surface_opening({workspace_, 0, workspace_.surface_count, at_once_, nullptr});
    await_upload();
    if (timing_) {
      if (pyramid_built_) clock_.restart(stream());
      clock_.mark("upload");
      queue_frame(at_once_, &clock_);
      clock_.collect(times_);
    } else {
      if (!graph_ || graph_key(workspace_, frame_.view(), found()) != graph_key_) {
        KernelChain chain;
        queue_frame(chain, nullptr);
        graph_ = chain.graph();
        graph_key_ = graph_key(workspace_, frame_.view(), found());
      }
      check(cudaGraphLaunch(graph_.get(), stream()));
    }
    pyramid_built_ = true;
  }

  std::span<const Estimate> collect() override {
    if (crowded_ || !watch_tracks()) check(cudaEventSynchronize(found()));
    return {estimates_.get(), static_cast<std::size_t>(estimate_count())};
  }

  /// A submitted frame's graph builds the pyramid, which saves a launch. Any other frame's is built here.
  LoadedFrame frame() override {
    const Context::Scope scope(context_);
    if (!std::exchange(pyramid_built_, true)) {
      await_upload();
      build_pyramid(frame_.view(), workspace_.pyramid, at_once_);
    }
    return {workspace_.pyramid, {stream()}};
  }

  void remove(int slot) override {
    const Context::Scope scope(context_);
    const int last = workspace_.target_count - 1;
    if (slot != last) {
      queue_copy(workspace_.targets + slot, workspace_.targets + last, 1);
      queue_copy(Particles(workspace_, slot).resting(0), Particles(workspace_, last).resting(0),
                 Particles::floats(workspace_.tuning.particles));
    }
    workspace_.target_count = last;
  }

  void remove_surface(int slot) override {
    const Context::Scope scope(context_);
    const int last = workspace_.surface_count - 1;
    if (slot != last) queue_copy(workspace_.surfaces + slot, workspace_.surfaces + last, 1);
    wait();  // Learning may still be writing the views that are freed.
    std::swap(view_blocks_[slot], view_blocks_.back());
    view_blocks_.pop_back();
    workspace_.surface_count = last;
  }

  void configure(const Tuning& tuning, const Ablation& ablation) override {
    const Context::Scope scope(context_);
    if (tuning.particles != workspace_.tuning.particles && capacity_ > 0) {
      wait();
      particles_ = make_particles(capacity_, tuning.particles);
      workspace_.particles = particles_.get();
      for (int slot = 0; slot < workspace_.target_count; ++slot) {
        check(cudaMemsetAsync(&workspace_.targets[slot].state.scattered, 1, sizeof(bool), stream()));
      }
    }
    workspace_.tuning = tuning;
    workspace_.ablation = ablation;
  }

  const Workspace& settled() override {
    check(cudaEventSynchronize(uploaded_.get()));
    wait();
    return workspace_;
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    const Context::Scope scope(context_);
    queue_copy(static_cast<std::byte*>(to), static_cast<const std::byte*>(from), bytes);
    wait();
  }

  std::string_view run_step(int step) override {
    const Context::Scope scope(context_);
    frame();
    return queue_step({workspace_, 0, workspace_.target_count, at_once_, nullptr}, step);
  }

  void time_stages(bool on) override {
    const Context::Scope scope(context_);
    if (on && !timing_) clock_.restart(stream());
    timing_ = on;
  }
  [[nodiscard]] std::span<const StageTime> stage_times() const override { return times_; }

 private:
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  [[nodiscard]] cudaEvent_t found() const { return (crowded_ ? found_asleep_ : found_).get(); }
  [[nodiscard]] int estimate_count() const { return workspace_.target_count + workspace_.surface_count; }
  void await_upload() const { check(cudaStreamWaitEvent(stream(), uploaded_.get())); }

  /// Tracks reach the host a little before the event does. Gives up after a while, since only that tells of a failure.
  [[nodiscard]] bool watch_tracks() const {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
    for (int slot = 0; slot < estimate_count(); ++slot) {
      while (std::atomic_ref(estimates_.get()[slot].id).load(std::memory_order_acquire) == awaited) {
        if (std::chrono::steady_clock::now() > deadline) return false;
      }
    }
    return true;
  }

  void wait() const { check(cudaStreamSynchronize(stream())); }

  template <class T>
  void queue_copy(T* to, const T* from, std::size_t count) const {
    if (count > 0) check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream()));
  }

  [[nodiscard]] DeviceArray<float> make_particles(int targets, int particles) const {
    const std::size_t floats = targets * Particles::floats(particles);
    auto array = make_device_array<float>(floats);
    check(cudaMemsetAsync(array.get(), 0, floats * sizeof(float), stream()));
    return array;
  }

  /// If memory runs out, the targets stay as they were.
  void reallocate(int capacity) {
    auto targets = make_device_array<BoxTarget>(capacity);
    auto particles = make_particles(capacity, workspace_.tuning.particles);
    queue_copy(targets.get(), targets_.get(), workspace_.target_count);
    queue_copy(particles.get(), particles_.get(),
               workspace_.target_count * Particles::floats(workspace_.tuning.particles));
    wait();
    targets_ = std::move(targets);
    particles_ = std::move(particles);
    workspace_.targets = targets_.get();
    workspace_.particles = particles_.get();
    capacity_ = capacity;
  }

  /// Without their views they are small, so there is room for the most from the first on.
  void allocate_surfaces() {
    const int blocks = multiprocessors();
    boards_ = make_device_array<CrewBoard>(blocks / 2 + 1);
    check(cudaMemsetAsync(boards_.get(), 0, (blocks / 2 + 1) * sizeof(CrewBoard), stream()));
    crews_ = {blocks, boards_.get()};
    leads_ = make_device_array<surface::Lead>(max_targets);
    surface_starts_ = make_device_array<surface::SurfaceStart>(max_targets);
    surfaces_ = make_device_array<surface::SurfaceTarget>(max_targets);
    workspace_.leads = leads_.get();
    workspace_.surface_starts = surface_starts_.get();
    workspace_.surfaces = surfaces_.get();
  }

  void queue_frame(KernelChain& chain, StageClock* clock) {
    const Launch launch{workspace_, 0, workspace_.target_count, chain, clock};
    const Launch surfaces{workspace_, 0, workspace_.surface_count, chain, clock, crews_};
    build_pyramid(frame_.view(), workspace_.pyramid, chain);
    if (clock != nullptr) clock->mark("pyramid");
    queue_finding(launch);
    queue_surface_finding(surfaces);
    if (clock == nullptr) chain.signal(found());
    queue_learning(launch);
    queue_surface_learning(surfaces);
  }

  Context context_;
  OwnedStream stream_ = make_stream();
  OwnedStream upload_stream_ = make_stream();
  OwnedEvent uploaded_ = make_event();
  OwnedEvent found_ = make_event();
  OwnedEvent found_asleep_ = make_event(cudaEventDisableTiming | cudaEventBlockingSync);
  bool crowded_ = false;
  KernelChain at_once_{stream()};
  Workspace workspace_;
  DeviceImage frame_;
  DeviceImage next_frame_;
  DeviceArray<Pixel> pixels_;
  int pixel_capacity_ = 0;
  bool pyramid_built_ = false;
  DeviceArray<BoxTarget> targets_;
  DeviceArray<float> particles_;
  int capacity_ = 0;
  DeviceArray<Claim> claims_ = make_device_array<Claim>(max_targets);
  PinnedArray<Estimate> estimates_ = make_pinned_array<Estimate>(max_targets);
  DeviceArray<TargetState> starts_ = make_device_array<TargetState>(max_targets);
  DeviceArray<surface::SurfaceTarget> surfaces_;
  DeviceArray<surface::Lead> leads_;
  DeviceArray<surface::SurfaceStart> surface_starts_;
  std::vector<DeviceArray<surface::Block>> view_blocks_;  ///< Each surface's.
  DeviceArray<CrewBoard> boards_;
  Crews crews_;
  OwnedGraph graph_;
  decltype(graph_key({}, {}, {})) graph_key_;
  bool timing_ = false;
  StageClock clock_;
  std::vector<StageTime> times_;
};

}  // namespace

std::unique_ptr<Engine> make_engine() { return std::make_unique<CudaEngine>(); }

}  // namespace saccade::cuda
