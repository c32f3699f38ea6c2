#include "workbench/mask_layer.hpp"

#include "core/regions.hpp"
#include "formats/mask_files.hpp"

namespace saccade::workbench {

std::shared_ptr<const MaskLayer> MaskPainter::layer(std::span<const Observation> tracks, const PackedMask& preview,
                                                    SnapshotMemory& memory) {
  std::vector<std::pair<PackedMask, std::uint8_t>> wanted;
  if (!preview.empty()) wanted.emplace_back(preview, MaskLayer::preview_label);
  for (const Observation& track : tracks) {
    if (!track.mask.empty()) wanted.emplace_back(track.mask, 1 + track.id % target_colour_count);
  }
  if (wanted.empty()) return nullptr;
  if (wanted == painted_ && layer_->memory == memory.memory()) return layer_;

  std::vector<LabelledMask> masks;
  Mask all;
  for (const auto& [packed, label] : wanted) {
    const Mask& mask = masks.emplace_back(LabelledMask{packed.unpacked(), label}).mask;
    all.runs.insert(all.runs.end(), mask.runs.begin(), mask.runs.end());
  }
  std::ranges::sort(all.runs, {}, &Mask::Run::y);
  // With a margin, in which the outermost edge is drawn.
  const Box bounds = bounds_of(all);
  const Box area{bounds.x - 1, bounds.y - 1, bounds.width + 2, bounds.height + 2};
  const LabelPicture picture = paint_labels(std::move(masks), area);
  const std::shared_ptr<const void> storage = memory.copy(picture.labels.data(), picture.labels.size());
  layer_ = std::make_shared<MaskLayer>(
      MaskLayer{{static_cast<const std::uint8_t*>(storage.get()), picture.width, picture.height, area},
                memory.memory(),
                storage});
  painted_ = std::move(wanted);
  return layer_;
}

}  // namespace saccade::workbench
