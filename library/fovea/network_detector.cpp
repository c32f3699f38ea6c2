#include "fovea/network_detector.hpp"

#include <algorithm>
#include <iterator>
#include <optional>

#include "core/detection/detr/classes.hpp"
#include "core/detection/detr/detr.hpp"
#include "core/detection/yunet/yunet.hpp"
#include "library/fast_tracker.hpp"

namespace saccade {
namespace {

/// A network and its weights, planned for the last frame's pyramid.
class PlannedNetwork {
 public:
  PlannedNetwork(std::unique_ptr<detection::Network> network, const std::filesystem::path& file,
                 const nn::PublishedFile& published)
      : network_(std::move(network)), weights_(file, published) {}

  std::vector<Detection> run(nn::Device& device, const tracking::Pyramid& frame) {
    if (!program_ || frame != planned_for_) {
      program_.reset();
      network_->plan(plan_.emplace(device, weights_, 1), frame);
      program_ = plan_->compile();
      planned_for_ = frame;
    }
    program_->run({});
    device.wait();
    return network_->detections();
  }

 private:
  std::unique_ptr<detection::Network> network_;
  nn::WeightCache weights_;
  std::optional<nn::Plan> plan_;
  std::unique_ptr<nn::Program> program_;
  tracking::Pyramid planned_for_;
};

std::unique_ptr<PlannedNetwork> open_network(const PublishedModel& model, std::span<const std::string> classes,
                                             const ModelLocation& location) try {
  const std::filesystem::path file = location.file(model);
  if (&model == &faces_model)
    return std::make_unique<PlannedNetwork>(yunet::make_network(), file, yunet::published_file);
  return std::make_unique<PlannedNetwork>(detr::make_network(classes), file, detr::published_file);
} catch (const InputError& fault) {
  throw OptionError(location.has_file(model) ? location.how_to_replace(fault, model) : location.how_to_fetch(model));
}

class NetworkDetector final : public detection::Detector {
 public:
  NetworkDetector(std::vector<std::unique_ptr<PlannedNetwork>> networks, const Settings& settings)
      : loader_(settings), device_(make_device(loader_.settings())), networks_(std::move(networks)) {}

  std::vector<Detection> detect(const Frame& frame) override {
    tracking::Engine& engine = loader_.engine();
    loader_.load(frame.image, frame.stream.value_or(engine.own_stream()));
    const tracking::Pyramid pyramid = engine.frame().pyramid;
    engine.settled();
    std::vector<Detection> found;
    for (const auto& network : networks_) std::ranges::move(network->run(*device_, pyramid), std::back_inserter(found));
    if (std::ssize(found) > max_detections) found.resize(max_detections);
    return found;
  }

 private:
  FastTracker loader_;  ///< It has no targets, and takes any frame to a pyramid in the backend's memory.
  std::unique_ptr<nn::Device> device_;
  std::vector<std::unique_ptr<PlannedNetwork>> networks_;
};

}  // namespace

std::span<const std::string_view> detectable_classes() {
  static const std::vector<std::string_view> all = [] {
    std::vector names{yunet::face};
    std::ranges::remove_copy(detr::classes, std::back_inserter(names), std::string_view());
    return names;
  }();
  return all;
}

std::vector<const PublishedModel*> models_for(std::span<const std::string> classes) {
  const auto faces = std::ranges::count(classes, yunet::face);
  std::vector<const PublishedModel*> models;
  if (faces > 0) models.push_back(&faces_model);
  if (faces < std::ssize(classes)) models.push_back(&objects_model);
  return models;
}

bool has_models_for(std::span<const std::string> classes, const ModelLocation& location) {
  return std::ranges::all_of(models_for(classes),
                             [&](const PublishedModel* model) { return location.has_file(*model); });
}

std::unique_ptr<detection::Detector> make_detector(std::span<const std::string> classes, const ModelLocation& location,
                                                   const Settings& settings) {
  for (const std::string& name : classes) {
    if (std::ranges::count(detectable_classes(), name) == 0)
      throw InputError("no model finds the class '" + name + "'");
  }
  std::vector<std::unique_ptr<PlannedNetwork>> networks;
  for (const PublishedModel* model : models_for(classes)) networks.push_back(open_network(*model, classes, location));
  Settings usable = settings;
  if (settings.backend == Backend::automatic && !obstacle_on(resolve_backend(settings.backend)).empty())
    usable.backend = Backend::cpu;
  return std::make_unique<NetworkDetector>(std::move(networks), usable);
}

}  // namespace saccade
