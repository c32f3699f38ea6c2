#pragma once

#include <future>

#include "gui/fonts.hpp"
#include "gui/gl/layer_renderer.hpp"
#include "gui/gl/thumbnail_textures.hpp"
#include "gui/interface.hpp"
#include "gui/output_window.hpp"
#include "gui/platform/event_queue.hpp"
#include "workbench/workbench.hpp"

namespace saccade::gui {

/// The window of a workbench. It draws only when something has changed.
class Application {
 public:
  /// Shows the window, and waits for the workbench, whose failure it throws. `first` is what that is started with, and
  /// `report` gets every notice too.
  Application(Window& window, std::future<workbench::Workbench&> workbench, const workbench::Open& first,
              bool allow_interop, workbench::Notify report);
  ~Application();

  /// Waits up to a quarter of a second for something to show, and shows it. False once the person has quit.
  bool turn();

  /// The snapshot on the screen.
  [[nodiscard]] const std::shared_ptr<const Snapshot>& shown() const { return shown_; }
  [[nodiscard]] const DisplayFacts& display() const { return display_; }
  [[nodiscard]] UiState& state() { return interface_.state(); }

 private:
  /// Dear ImGui and its two backends.
  class Toolkit {
   public:
    explicit Toolkit(GLFWwindow* window);
    ~Toolkit();
    void prepare_frame(Point framebuffer, float pixels_per_point);
    [[nodiscard]] const Fonts& fonts() const { return *fonts_; }

   private:
    std::optional<Fonts> fonts_;
  };

  workbench::Workbench& show_until(std::future<workbench::Workbench&> workbench, const std::string& source);
  [[nodiscard]] std::string wait_text() const;
  [[nodiscard]] bool awaits_workbench() const;
  [[nodiscard]] bool wants_frame() const;
  void take_notices();
  [[nodiscard]] Point size_to_draw();
  void hear_output(Input& input);
  void show_output();
  void draw(Point framebuffer);
  void draw_scene(const Layers& layers, Point framebuffer, float pixels_per_point);

  workbench::Notify report_;
  Window& window_;
  Toolkit toolkit_;
  EventQueue events_;
  gl::LayerRenderer renderer_;
  bool allow_interop_;
  std::optional<OutputWindow> output_;
  Point last_framebuffer_;
  gl::ThumbnailTextures thumbnails_;
  workbench::Workbench& workbench_;
  Interface interface_;
  DisplayFacts display_;
  std::shared_ptr<const Snapshot> shown_;
  std::uint64_t sent_ = 0;
  std::uint64_t awaited_ = 0;  ///< The last request that keys wait for. A preview changes nothing, so they do not.
  double sent_at_ = 0;
  double frame_interval_s_;
  double drawn_at_ = 0;
  int frames_to_settle_ = 2;
};

}  // namespace saccade::gui
