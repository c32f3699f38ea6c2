#pragma once

#include <deque>

#include "gui/gl/uploader.hpp"
#include "gui/layers.hpp"

namespace saccade::gui::gl {

/// Fills the bound framebuffer, which is `size` pixels large, and makes all of it the viewport.
void clear_screen(Point size, ImU32 colour);

/// Draws the picture and the views of the tracker's insides.
class LayerRenderer {
 public:
  explicit LayerRenderer(bool allow_interop);

  /// Brings the snapshot's picture and views into OpenGL, as far as they are new.
  void load(const Layers& layers);

  /// Loads the layers and draws them into the bound framebuffer, which is `screen` points large.
  void draw(const Layers& layers, Point screen, float pixels_per_point);

  /// Draws one more of the details that draw() was last given.
  void draw_next_detail();

  /// For the status bar: how pictures reach the screen, and why.
  [[nodiscard]] std::string route(Backend backend);
  [[nodiscard]] bool has_interop() { return uploader_.has_interop(); }

 private:
  using Transform = std::array<float, 4>;

  void queue_picture(const workbench::Picture& picture);
  void queue_insight(const workbench::Insight& insight);
  template <class T>
  void queue_map(const MapView<T>& map, Memory memory, Texture& texture, const TexelFormat& format);

  void draw_picture(const Transform& to_clip, float magnification);
  void bind_picture(const Program& program, GLint filter);
  void draw_maps(const Transform& to_clip, Point shown_size, float pixels_per_point);
  void draw_masks(const Transform& to_clip, float magnification, float pixels_per_point);
  void draw_particles(const Transform& to_clip, float pixels_per_point);
  void draw_insets(const Layers& layers, const Transform& to_clip);
  void draw_squares(const MapView<std::uint8_t>& squares, Texture& texture, std::span<const Rect> places,
                    const Transform& to_clip);
  Program& picture_program(PixelFormat format, bool for_detail = false);

  Uploader uploader_;
  std::shared_ptr<const workbench::Snapshot> loaded_;
  workbench::Picture picture_;
  std::vector<std::size_t> cloud_offsets_;
  std::deque<Detail> details_;  ///< Still to be drawn.
  Transform from_screen_{};
  bool uses_mipmaps_ = false;  ///< For the picture and its details alike, since a change costs interop its hold.

  std::array<Texture, 3> planes_;
  Texture likelihood_, ssd_, prefilter_, templates_, motion_, memory_, masks_;
  VertexArray no_vertices_, particle_vertices_;
  std::array<std::optional<Program>, 4> picture_programs_, detail_programs_;
  Program heat_program_, prefilter_program_, motion_program_, particle_program_, mask_program_;
};

}  // namespace saccade::gui::gl
