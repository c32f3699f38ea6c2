#include "gui/gl/layer_renderer.hpp"

#include <fmt/format.h>

#include "core/colour.hpp"
#include "core/image_layout.hpp"
#include "core/regions.hpp"
#include "shaders.hpp"

namespace saccade::gui::gl {
namespace {

constexpr TexelFormat one_byte{};
constexpr TexelFormat two_bytes{GL_RG8, GL_RG};
constexpr TexelFormat three_bytes{GL_RGB8, GL_RGB};
constexpr TexelFormat one_float{GL_R32F, GL_RED, GL_FLOAT};
constexpr TexelFormat four_shorts{GL_RGBA16I, GL_RGBA_INTEGER, GL_SHORT};
static_assert(sizeof(Motion) == 4 * sizeof(short) && sizeof(ParticleDot) == 3 * sizeof(float));

/// Scale and offset from coordinates in which `place` on the screen is `size` large to OpenGL's clip space.
std::array<float, 4> clip_transform(const Rect& place, Point size, Point screen) {
  const Point scale = place.size() / size / screen * 2;
  const Point offset = place.min / screen * 2;
  return {scale.x, -scale.y, offset.x - 1, 1 - offset.y};
}

void draw_quad(const Program& program, const Box& area, const std::array<float, 4>& to_clip, float angle = 0,
               Point rows = {0, 1}) {
  program.set("area", {area.x, area.y, area.width, area.height});
  program.set("angle", angle);
  program.set("to_clip", to_clip);
  program.set("rows", rows.x, rows.y);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

}  // namespace

void clear_screen(Point size, ImU32 colour) {
  glViewport(0, 0, static_cast<int>(size.x), static_cast<int>(size.y));
  glDisable(GL_SCISSOR_TEST);
  const ImVec4 parts = ImGui::ColorConvertU32ToFloat4(colour);
  glClearColor(parts.x, parts.y, parts.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

LayerRenderer::LayerRenderer(bool allow_interop)
    : uploader_(allow_interop),
      heat_program_(shaders::quad_vert, shaders::heat_frag),
      prefilter_program_(shaders::quad_vert, shaders::prefilter_frag),
      motion_program_(shaders::quad_vert, shaders::motion_frag),
      particle_program_(shaders::particles_vert, shaders::particles_frag),
      mask_program_(shaders::quad_vert, shaders::masks_frag) {}

void LayerRenderer::load(const Layers& layers) {
  const std::shared_ptr<const workbench::Snapshot>& snapshot = layers.snapshot;
  // Forgotten until the upload has worked, since one that fails leaves the buffer undefined.
  const std::shared_ptr<const workbench::Snapshot> before = std::exchange(loaded_, nullptr);
  if (!snapshot) return;
  const workbench::Picture& picture = *(layers.composed ? layers.composed : snapshot)->picture;
  const bool new_picture = !before || picture_.captured != picture.captured;
  picture_ = picture;
  if (new_picture || before->insight != snapshot->insight || before->masks != snapshot->masks) {
    if (new_picture) queue_picture(picture_);
    queue_insight(*snapshot->insight);
    if (const auto& masks = snapshot->masks) queue_map(masks->labels, masks->memory, masks_, one_byte);
    uploader_.upload();
  }
  loaded_ = snapshot;
}

void LayerRenderer::draw(const Layers& layers, Point screen, float pixels_per_point) {
  details_.clear();
  load(layers);
  if (!loaded_) return;
  const Image& image = picture_.frame.image;
  const Point size(static_cast<float>(image.width), static_cast<float>(image.height));
  const Transform from_source = clip_transform(layers.picture, size, screen);
  const Point shown_size = layers.picture.size() * pixels_per_point;
  const auto pixels = [&](float points) { return static_cast<int>(std::lround(points * pixels_per_point)); };
  const Rect visible{layers.viewport.clamp(layers.picture.min), layers.viewport.clamp(layers.picture.max)};

  // Far out, plain sampling would shimmer.
  constexpr float far_out = 0.45F;
  uses_mipmaps_ = shown_size.y / size.y < far_out ||
                  std::ranges::any_of(
                      layers.details,
                      [&](const Detail& detail) {
                        return std::sqrt(detail.place.width() * detail.place.height()) * pixels_per_point <
                               far_out * detail.source.corners().size();
                      });
  from_screen_ = clip_transform({{}, screen}, screen, screen);

  glBindVertexArray(no_vertices_.name());
  glEnable(GL_SCISSOR_TEST);
  glScissor(pixels(visible.min.x), pixels(screen.y - visible.max.y), pixels(visible.width()), pixels(visible.height()));
  glDisable(GL_BLEND);
  draw_picture(from_source, shown_size.y / size.y);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  draw_masks(from_source, shown_size.y / size.y, pixels_per_point);
  draw_maps(from_source, shown_size, pixels_per_point);
  draw_particles(from_source, pixels_per_point);
  glDisable(GL_SCISSOR_TEST);
  draw_insets(layers, from_screen_);
  // Made here, since an error cannot pass through Dear ImGui's drawing.
  if (!layers.details.empty()) picture_program(image.format, true);
  details_.assign(layers.details.begin(), layers.details.end());
}

void LayerRenderer::draw_next_detail() {
  if (details_.empty()) return;
  const auto [place, source] = details_.front();
  details_.pop_front();
  const Image& image = picture_.frame.image;
  const Program& program = picture_program(image.format, true);
  bind_picture(program, uses_mipmaps_ ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
  program.set("size", static_cast<float>(image.width), static_cast<float>(image.height));
  glUniformMatrix3fv(glGetUniformLocation(program.name(), "source"), 1, GL_TRUE, source.m);
  glBindVertexArray(no_vertices_.name());
  glDisable(GL_SCISSOR_TEST);
  for (GLenum edge = 0; edge < 4; ++edge) glEnable(GL_CLIP_DISTANCE0 + edge);
  draw_quad(program, place.box(), from_screen_);
  for (GLenum edge = 0; edge < 4; ++edge) glDisable(GL_CLIP_DISTANCE0 + edge);
}

std::string LayerRenderer::route(Backend backend) {
  if (backend != Backend::cuda) return "a copy in main memory";
  return has_interop() ? "OpenGL interop" : "a copy in main memory: " + uploader_.obstacle();
}

void LayerRenderer::queue_picture(const workbench::Picture& picture) {
  const Image& image = picture.on_device && has_interop() ? picture.on_device->image : picture.frame.image;
  for (int plane = 0; plane < plane_count(image.format); ++plane) {
    const auto [row_bytes, rows] = plane_size(image, plane);
    const int channels = image.format == PixelFormat::bgr ? 3 : (image.format == PixelFormat::nv12 ? 1 + plane : 1);
    const TexelFormat format = std::array{one_byte, two_bytes, three_bytes}.at(channels - 1);
    const auto [data, pitch] = image.planes[plane];
    planes_[plane].prepare(row_bytes / channels, rows, format);
    const auto size = [](auto count) { return static_cast<std::size_t>(count); };
    uploader_.add({data, size(pitch), size(row_bytes), size(rows), image.memory}, planes_[plane], channels != 3);
  }
}

void LayerRenderer::queue_insight(const workbench::Insight& insight) {
  const Inspection& maps = insight.inspection;
  queue_map(maps.likelihood, maps.memory, likelihood_, one_float);
  queue_map(maps.ssd, maps.memory, ssd_, one_float);
  queue_map(maps.prefilter, maps.memory, prefilter_, one_byte);
  queue_map(maps.templates, maps.memory, templates_, one_byte);
  queue_map(insight.memory, maps.memory, memory_, one_byte);
  queue_map(insight.motion, maps.memory, motion_, four_shorts);
  cloud_offsets_.clear();
  for (const workbench::ParticleCloud& cloud : insight.clouds) {
    const std::size_t bytes = cloud.count * sizeof(ParticleDot);
    cloud_offsets_.push_back(uploader_.add({cloud.dots, bytes, bytes, 1, maps.memory}));
  }
}

template <class T>
void LayerRenderer::queue_map(const MapView<T>& map, Memory memory, Texture& texture, const TexelFormat& format) {
  if (map.width == 0) return;
  const std::size_t row_bytes = map.width * sizeof(T);
  texture.prepare(map.width, map.height, format);
  uploader_.add({map.data, row_bytes, row_bytes, static_cast<std::size_t>(map.height), memory}, texture, false);
}

void LayerRenderer::draw_picture(const Transform& to_clip, float magnification) {
  const Image& image = picture_.frame.image;
  const Program& program = picture_program(image.format);
  // Far in, single pixels are what the person wants to see.
  bind_picture(program, uses_mipmaps_ ? GL_LINEAR_MIPMAP_LINEAR : (magnification > 6 ? GL_NEAREST : GL_LINEAR));
  draw_quad(program, picture_of(image), to_clip);
}

void LayerRenderer::bind_picture(const Program& program, GLint filter) {
  const Image& image = picture_.frame.image;
  for (int plane = 0; plane < plane_count(image.format); ++plane) planes_[plane].bind(plane, filter);
  const YuvDecoder yuv = yuv_decoder(image.matrix, image.range);
  const auto real = [](int fixed) { return static_cast<float>(fixed) / (1 << YuvDecoder::fraction_bits); };
  const auto used_share = [](int side) { return static_cast<float>(side) / static_cast<float>(side + side % 2); };
  program.set("plane1", 1);
  program.set("plane2", 2);
  program.set("chroma_scale", used_share(image.width), used_share(image.height));
  program.set("luma", static_cast<float>(yuv.black) / 255, real(yuv.luma_gain));
  program.set("chroma", {real(yuv.red_v), real(yuv.green_u), real(yuv.green_v), real(yuv.blue_u)});
}

void LayerRenderer::draw_maps(const Transform& to_clip, Point shown_size, float pixels_per_point) {
  const workbench::Insight& insight = *loaded_->insight;
  if (insight.motion.width > 0) {
    motion_.bind(0, GL_NEAREST);
    motion_program_.use();
    motion_program_.set("shown_size", shown_size.x, shown_size.y);
    motion_program_.set("spacing", 24 * pixels_per_point);
    draw_quad(motion_program_, insight.motion.area, to_clip);
  }
  if (const auto& map = insight.inspection.prefilter; map.width > 0) {
    prefilter_.bind(0, GL_NEAREST);
    prefilter_program_.use();
    draw_quad(prefilter_program_, map.area, to_clip, map.angle);
  }
  if (const auto& map = insight.inspection.likelihood; map.width > 0) {
    likelihood_.bind(0, GL_LINEAR);
    heat_program_.use();
    heat_program_.set("range", 0.0F, 0.8F);
    heat_program_.set("opacity", 0.55F, 0.95F);
    heat_program_.set("levels", 0.0F);
    draw_quad(heat_program_, map.area, to_clip, map.angle);
  }
}

void LayerRenderer::draw_masks(const Transform& to_clip, float magnification, float pixels_per_point) {
  if (!loaded_->masks) return;
  const Box& area = loaded_->masks->labels.area;
  masks_.bind(0, GL_NEAREST);
  mask_program_.use();
  for (int label = 1; label <= workbench::MaskLayer::preview_label; ++label) {
    const Rgb tint = label == workbench::MaskLayer::preview_label ? Rgb{255, 255, 255} : target_colour(label - 1);
    mask_program_.set(fmt::format("tints[{}]", label - 1).c_str(),
                      {tint.red / 255.0F, tint.green / 255.0F, tint.blue / 255.0F, 0.3F});
  }
  const float line = 1.5F * pixels_per_point / magnification;
  mask_program_.set("line_width", line / area.width, line / area.height);
  draw_quad(mask_program_, area, to_clip);
}

void LayerRenderer::draw_particles(const Transform& to_clip, float pixels_per_point) {
  glEnable(GL_PROGRAM_POINT_SIZE);
  glBindVertexArray(particle_vertices_.name());
  glBindBuffer(GL_ARRAY_BUFFER, uploader_.buffer());
  glEnableVertexAttribArray(0);
  particle_program_.use();
  particle_program_.set("to_clip", to_clip);
  particle_program_.set("dot_size", 2 * pixels_per_point);
  const std::vector<workbench::ParticleCloud>& clouds = loaded_->insight->clouds;
  for (std::size_t i = 0; i < clouds.size(); ++i) {
    const Rgb tint = target_colour(clouds[i].target);
    const float opacity = std::min(32 / std::sqrt(static_cast<float>(clouds[i].count)), 1.0F);
    particle_program_.set("tint", {tint.red / 255.0F, tint.green / 255.0F, tint.blue / 255.0F, opacity});
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(ParticleDot), as_pointer(cloud_offsets_[i]));
    glDrawArrays(GL_POINTS, 0, clouds[i].count);
  }
  glBindVertexArray(no_vertices_.name());
}

void LayerRenderer::draw_insets(const Layers& layers, const Transform& to_clip) {
  if (layers.ssd) {
    ssd_.bind(0, GL_LINEAR);
    heat_program_.use();
    heat_program_.set("range", 1.2F, 0.0F);
    heat_program_.set("opacity", 1.0F, 1.0F);
    heat_program_.set("levels", 10.0F);
    draw_quad(heat_program_, layers.ssd->box(), to_clip);
  }
  draw_squares(loaded_->insight->inspection.templates, templates_, layers.templates, to_clip);
  draw_squares(loaded_->insight->memory, memory_, layers.memory, to_clip);
}

void LayerRenderer::draw_squares(const MapView<std::uint8_t>& squares, Texture& texture, std::span<const Rect> places,
                                 const Transform& to_clip) {
  for (std::size_t i = 0; i < places.size(); ++i) {
    // From the middle of a square's first row to the middle of its last, so that no neighbour bleeds in.
    const auto top = static_cast<float>(i * squares.width);
    const Point rows = Point(top + 0.5F, top + static_cast<float>(squares.width) - 0.5F) * (1.0F / squares.height);
    texture.bind(0, GL_LINEAR);
    draw_quad(picture_program(PixelFormat::grey), places[i].box(), to_clip, 0, rows);
  }
}

Program& LayerRenderer::picture_program(PixelFormat format, bool for_detail) {
  const auto index = static_cast<int>(format);
  std::optional<Program>& program = (for_detail ? detail_programs_ : picture_programs_).at(index);
  const char* vertex = for_detail ? shaders::detail_vert : shaders::quad_vert;
  if (!program) program.emplace(vertex, shaders::picture_frag, fmt::format("#define FORMAT {}\n", index));
  program->use();
  return *program;
}

}  // namespace saccade::gui::gl
