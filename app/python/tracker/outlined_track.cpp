#include "outlined_track.hpp"

#include <nanobind/ndarray.h>

#include <algorithm>
#include <saccade/errors.hpp>

#include "../unlocked.hpp"
#include "common/named_track.hpp"

namespace saccade::python {
namespace {

nb::tuple box_of(const OutlinedTrack& self) {
  const Box& box = self.track.box;
  return nb::make_tuple(box.x, box.y, box.width, box.height);
}

nb::str state_of(const OutlinedTrack& self) {
  const std::string_view name = state_name(self.track.state);
  return nb::str(name.data(), name.size());
}

nb::object mask_of(OutlinedTrack& self) {
  if (!self.outline) return nb::none();
  if (self.picture.is_valid()) return self.picture;
  const Outline& outline = *self.outline;
  nb::object picture =
      nb::module_::import_("numpy").attr("zeros")(nb::make_tuple(outline.height, outline.width), "bool");
  bool* pixels = nb::cast<nb::ndarray<bool>>(picture).data();
  for (const auto& [y, left, right] : outline.mask.runs)
    std::fill_n(pixels + y * outline.width + left, right - left, true);
  return self.picture = picture;
}

nb::object device_mask_of(const OutlinedTrack& self) {
  if (!self.outline) return nb::none();
  const Outline& outline = *self.outline;
  if (!outline.gpu) throw DeviceError("device_mask needs the CUDA backend; mask is on the host");
  using Painted = std::shared_ptr<std::uint8_t>;
  auto painted = std::make_unique<Painted>();
  {
    const Unlocked unlocked;
    *painted = outline.gpu->paint(outline.mask, outline.width, outline.height);
  }
  auto* pixels = reinterpret_cast<bool*>(painted->get());
  const nb::capsule owner(painted.release(), [](void* kept) noexcept { delete static_cast<Painted*>(kept); });
  const std::array shape{static_cast<std::size_t>(outline.height), static_cast<std::size_t>(outline.width)};
  return nb::ndarray<nb::array_api, bool>(pixels, shape.size(), shape.data(), owner, nullptr, nb::dtype<bool>(),
                                          nb::device::cuda::value, outline.gpu->device())
      .cast();
}

/// All but the GPU, for pickling and comparing.
nb::tuple contents_of(const OutlinedTrack& self) {
  nb::object outline = nb::none();
  if (self.outline) {
    const std::vector<Mask::Run>& runs = self.outline->mask.runs;
    outline = nb::make_tuple(self.outline->width, self.outline->height,
                             nb::bytes(runs.data(), runs.size() * sizeof(Mask::Run)));
  }
  return nb::make_tuple(self.track.id, box_of(self), self.track.confidence, static_cast<int>(self.track.state),
                        outline);
}

void restore(OutlinedTrack& self, const nb::tuple& contents) {
  const auto side = [&](int index) { return nb::cast<float>(contents[1][index]); };
  const Track track{nb::cast<int>(contents[0]),
                    {side(0), side(1), side(2), side(3)},
                    nb::cast<float>(contents[2]),
                    static_cast<TrackState>(nb::cast<int>(contents[3]))};
  std::shared_ptr<Outline> outline;
  if (const nb::object stored = contents[4]; !stored.is_none()) {
    const auto runs = nb::cast<nb::bytes>(stored[2]);
    outline = std::make_shared<Outline>(Outline{{}, nb::cast<int>(stored[0]), nb::cast<int>(stored[1]), nullptr});
    outline->mask.runs.resize(runs.size() / sizeof(Mask::Run));
    std::copy_n(runs.c_str(), outline->mask.runs.size() * sizeof(Mask::Run),
                reinterpret_cast<char*>(outline->mask.runs.data()));
  }
  new (&self) OutlinedTrack{track, outline};
}

}  // namespace

void bind_track(nb::module_& module) {
  nb::class_<OutlinedTrack>(module, "Track", "Where one target is in one frame.", nb::pooled(max_targets))
      .def_prop_ro(
          "id", [](const OutlinedTrack& self) { return self.track.id; }, "What Tracker.add returned.")
      .def_prop_ro("box", box_of, "(x, y, width, height) in pixels. That of a lost target is the best guess.")
      .def_prop_ro(
          "confidence", [](const OutlinedTrack& self) { return self.track.confidence; }, "From 0 to 1.")
      .def_prop_ro("state", state_of, "'tracking', 'uncertain' or 'lost'.")
      .def_prop_ro("mask", mask_of, "A NumPy array of bool with the frame's height and width; None without the fovea.")
      .def_prop_ro("device_mask", device_mask_of, "The mask on the tracker's GPU, for from_dlpack of PyTorch or CuPy.")
      .def("__getstate__", contents_of)
      .def("__setstate__", restore)
      .def(
          "__eq__", [](const OutlinedTrack& a, const OutlinedTrack& b) { return contents_of(a).equal(contents_of(b)); },
          nb::is_operator())
      .def("__hash__", [](const OutlinedTrack& self) { return nb::hash(contents_of(self)); })
      .def("__repr__", [](const OutlinedTrack& self) {
        return nb::str(
                   "Track(id={0}, box=({1[0]:.2f}, {1[1]:.2f}, {1[2]:.2f}, {1[3]:.2f}), confidence={2:.3f}, "
                   "state={3!r})")
            .format(self.track.id, box_of(self), self.track.confidence, state_of(self));
      });
}

}  // namespace saccade::python
