#include "cuda/tracking/cuda_engine.hpp"

#include <tuple>

#include "core/tracking/particle_filter.hpp"
#include "cuda/device_image.hpp"
#include "cuda/tracking/frame_graph.hpp"
#include "cuda/tracking/pyramid_builder.hpp"
#include "cuda/tracking/stage_kernels.hpp"

namespace saccade::cuda {
namespace {

using namespace tracking;

/// Everything that a captured graph has frozen in its kernels' arguments.
auto graph_key(const Scene& scene, const Image& frame) {
  return std::tuple(scene, frame.planes[0].data, frame.format, frame.matrix, frame.range);
}

/// A frame is uploaded on the caller's stream, and tracked by one graph on the engine's own. The call returns in the
/// middle of that graph, when the tracks have reached the host, so that learning overlaps the next upload.
class CudaEngine final : public Engine {
 public:
  CudaEngine() {
    check(cudaGetDevice(&device_));
    scene_.claims = claims_.get();
    scene_.tracks = tracks_.get();
  }

  ~CudaEngine() override { cudaStreamSynchronize(stream()); }

  void start(int slot, const Image& image, const TargetState& first, Stream caller) override {
    check(cudaSetDevice(device_));
    if (slot == capacity_) reallocate(std::min(capacity_ + capacity_ / 8 + 1, max_targets));
    upload(image, caller);
    Target* target = scene_.targets + slot;
    check(cudaMemsetAsync(target, 0, sizeof(Target), stream()));
    copy(&target->state, &first, 1);
    build_pyramid(frame_.view(), scene_.pyramid, stream());
    queue_start({scene_, slot, 1, stream(), nullptr});
    wait();
    scene_.target_count = std::max(scene_.target_count, slot + 1);
  }

  void remove(int slot) override {
    check(cudaSetDevice(device_));
    const int last = scene_.target_count - 1;
    if (slot != last) {
      copy(scene_.targets + slot, scene_.targets + last, 1);
      copy(Particles(scene_, slot).resting(0), Particles(scene_, last).resting(0),
           Particles::floats(scene_.tuning.particles));
    }
    scene_.target_count = last;
  }

  std::span<const Track> update(const Image& image, Stream caller) override {
    check(cudaSetDevice(device_));
    times_.clear();
    if (timing_) {
      clock_.restart(stream());
      upload(image, caller);
      clock_.mark("upload", stream());
      queue_frame(&clock_);
      clock_.collect(times_);
    } else {
      upload(image, caller);
      if (!graph_ || graph_key(scene_, frame_.view()) != graph_key_) {
        graph_ = capture_graph(stream(), [&] { queue_frame(nullptr); });
        graph_key_ = graph_key(scene_, frame_.view());
      }
      check(cudaGraphLaunch(graph_.get(), stream()));
      check(cudaEventSynchronize(found_.get()));
    }
    return {tracks_.get(), static_cast<std::size_t>(scene_.target_count)};
  }

  void configure(const Tuning& tuning, const Ablation& ablation) override {
    check(cudaSetDevice(device_));
    if (tuning.particles != scene_.tuning.particles && capacity_ > 0) {
      wait();
      particles_ = make_particles(capacity_, tuning.particles);
      scene_.particles = particles_.get();
      for (int slot = 0; slot < scene_.target_count; ++slot) {
        check(cudaMemsetAsync(&scene_.targets[slot].state.scattered, 1, sizeof(bool), stream()));
      }
    }
    scene_.tuning = tuning;
    scene_.ablation = ablation;
  }

  const Scene& settled_scene() override {
    wait();
    return scene_;
  }

  void read(void* host, const void* backend, std::size_t bytes) override {
    copy(static_cast<std::byte*>(host), static_cast<const std::byte*>(backend), bytes);
    wait();
  }

  void time_stages(bool on) override { timing_ = on; }
  [[nodiscard]] std::span<const StageTime> stage_times() const override { return times_; }

 private:
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  void wait() const { check(cudaStreamSynchronize(stream())); }

  template <class T>
  void copy(T* to, const T* from, std::size_t count) const {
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
    auto targets = make_device_array<Target>(capacity);
    auto particles = make_particles(capacity, scene_.tuning.particles);
    copy(targets.get(), targets_.get(), scene_.target_count);
    copy(particles.get(), particles_.get(), scene_.target_count * Particles::floats(scene_.tuning.particles));
    wait();
    targets_ = std::move(targets);
    particles_ = std::move(particles);
    scene_.targets = targets_.get();
    scene_.particles = particles_.get();
    capacity_ = capacity;
  }

  /// The copy of the frame is free by now: only the pyramid reads it, and learning reads only the pyramid.
  void upload(const Image& image, Stream caller) {
    Pyramid pyramid = Pyramid::for_size(image.width, image.height);
    const int pixels = pyramid.pixels_before(pyramid.levels);
    if (pixels > pixel_capacity_) {
      wait();
      pixels_ = make_device_array<Pixel>(pixels);
      pixel_capacity_ = pixels;
    }
    pyramid.pixels = pixels_.get();
    scene_.pyramid = pyramid;
    frame_.copy_from(image, native(caller));
    check(cudaEventRecord(uploaded_.get(), native(caller)));
    check(cudaStreamWaitEvent(stream(), uploaded_.get()));
  }

  void queue_frame(StageClock* clock) {
    const Launch launch{scene_, 0, scene_.target_count, stream(), clock};
    build_pyramid(frame_.view(), scene_.pyramid, stream());
    if (clock != nullptr) clock->mark("pyramid", stream());
    queue_finding(launch);
    if (clock == nullptr) check(cudaEventRecordWithFlags(found_.get(), stream(), cudaEventRecordExternal));
    queue_learning(launch);
  }

  int device_ = 0;
  OwnedStream stream_ = make_stream();
  OwnedEvent uploaded_ = make_event();
  OwnedEvent found_ = make_event();
  Scene scene_;
  DeviceImage frame_;
  DeviceArray<Pixel> pixels_;
  int pixel_capacity_ = 0;
  DeviceArray<Target> targets_;
  DeviceArray<float> particles_;
  int capacity_ = 0;
  DeviceArray<Claim> claims_ = make_device_array<Claim>(max_targets);
  PinnedArray<Track> tracks_ = make_pinned_array<Track>(max_targets);
  OwnedGraph graph_;
  decltype(graph_key({}, {})) graph_key_;
  bool timing_ = false;
  StageClock clock_;
  std::vector<StageTime> times_;
};

}  // namespace

std::unique_ptr<Engine> make_engine() { return std::make_unique<CudaEngine>(); }

}  // namespace saccade::cuda
