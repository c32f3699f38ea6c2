#include "gui/application.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <saccade/errors.hpp>

#include "gui/theme.hpp"
#include "media/source.hpp"

namespace saccade::gui {
namespace {

constexpr double longest_wait_s = 0.25;

/// A key acts on the frame that it finds, so it waits for what the keys before it did, but not for ever.
constexpr double longest_hold_s = 2;

/// A wait shows once it has lasted so long. The window looks twice in that time whether one has.
constexpr std::chrono::milliseconds noticeable_wait(66);

std::string text_of(const workbench::Activity& activity) {
  const std::chrono::duration<double> waited = workbench::Clock::now() - activity.since;
  if (waited < noticeable_wait) return "";
  return fmt::format("{}… {:.1f} s", activity.task.empty() ? "Working" : activity.task, waited.count());
}

}  // namespace

Application::Toolkit::Toolkit(GLFWwindow* window) {
  ImGui::CreateContext();
  apply_theme();
  fonts_.emplace();
  ImGui_ImplGlfw_InitForOpenGL(window, false);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Application::Toolkit::~Toolkit() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Application::Toolkit::prepare_frame(Point framebuffer, float pixels_per_point) {
  const bool reload = !fonts_->is_loaded(pixels_per_point);
  if (reload) fonts_->load(pixels_per_point);
  ImGui_ImplOpenGL3_NewFrame();
#if IMGUI_VERSION_NUM < 19200
  // The texture alone: once its buffers are destroyed, the backend of 1.86 does not size the new ones and draws
  // nothing.
  if (reload) {
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
  }
#endif
  ImGui_ImplGlfw_NewFrame();
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = framebuffer * (1 / pixels_per_point);
  io.DisplayFramebufferScale = {pixels_per_point, pixels_per_point};
}

Application::Application(Window& window, std::future<workbench::Workbench&> workbench, const workbench::Open& first,
                         bool allow_interop, workbench::Notify report)
    : report_(std::move(report)),
      window_(window),
      toolkit_(window_.handle()),
      events_(window_.handle()),
      renderer_(allow_interop),
      allow_interop_(allow_interop),
      last_framebuffer_(window.framebuffer_size()),
      workbench_(show_until(std::move(workbench), first.spec.source)),
      interface_(first),
      shown_(workbench_.snapshot()),
      frame_interval_s_(window.frame_interval_s()) {
  display_.renderer = &renderer_;
  display_.draw_detail = [](const ImDrawList*, const ImDrawCmd* command) {
    static_cast<gl::LayerRenderer*>(command->UserCallbackData)->draw_next_detail();
  };
  display_.texture_of = std::bind_front(&gl::ThumbnailTextures::of, &thumbnails_);
  workbench_.on_change(glfwPostEmptyEvent);
}

Application::~Application() { workbench_.on_change({}); }

/// What the person types meanwhile stays in the queue, for the workbench.
workbench::Workbench& Application::show_until(std::future<workbench::Workbench&> workbench, const std::string& source) {
  const workbench::Activity opening{"Opening " + without_password(source), workbench::Clock::now()};
  while (workbench.wait_for(noticeable_wait) == std::future_status::timeout) {
    window_.show();
    glfwPollEvents();
    const Point framebuffer = window_.framebuffer_size();
    if (window_.has_lost_display()) break;
    if (framebuffer.x == 0) continue;
    toolkit_.prepare_frame(framebuffer, window_.scale().pixels_per_point);
    ImGui::NewFrame();
    waiting_frame(text_of(opening));
    ImGui::Render();
    gl::clear_screen(framebuffer, colour::stage);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window_.handle());
  }
  workbench::Workbench& ready = workbench.get();
  window_.show();
  return ready;
}

/// Playing, a job and a model's pass show their own progress, however slow their steps are.
std::string Application::wait_text() const {
  const std::optional<workbench::Activity> activity = workbench_.activity();
  const bool shows_progress = shown_->playing || shown_->job || shown_->model_work;
  return !activity || (activity->task.empty() && shows_progress) ? "" : text_of(*activity);
}

bool Application::turn() {
  const bool minimised = size_to_draw().x == 0;
  const bool may_be_held_up = workbench_.activity() || shown_->requests_handled < sent_;
  const double idle_s = may_be_held_up ? std::chrono::duration<double>(noticeable_wait).count() / 2 : longest_wait_s;
  const double wait_s = wants_frame() && !minimised ? drawn_at_ + frame_interval_s_ - glfwGetTime() : idle_s;
  if (wait_s > 0) {
    glfwWaitEventsTimeout(wait_s);
  } else {
    glfwPollEvents();
  }
  if (window_.has_lost_display()) return false;
  take_notices();
  const Point framebuffer = size_to_draw();
  if (wants_frame() && framebuffer.x > 0 && glfwGetTime() >= drawn_at_ + frame_interval_s_) draw(framebuffer);
  const std::shared_ptr<const Snapshot> newest = workbench_.snapshot();
  return !state().quitting || newest->requests_handled < sent_ || newest->picture;
}

/// The output window goes on, and its keys work, while the main one is minimised.
Point Application::size_to_draw() {
  const Point size = window_.framebuffer_size();
  if (size.x > 0) last_framebuffer_ = size;
  return output_ ? last_framebuffer_ : size;
}

bool Application::awaits_workbench() const {
  return workbench_.snapshot()->requests_handled < awaited_ && glfwGetTime() < sent_at_ + longest_hold_s;
}

bool Application::wants_frame() const {
  return frames_to_settle_ > 0 || interface_.passing_keyboard() || workbench_.snapshot() != shown_ ||
         wait_text() != display_.wait || events_.has_events(awaits_workbench()) || (output_ && output_->has_events()) ||
         (interface_.animating() && glfwGetTime() > drawn_at_ + 2 * longest_wait_s);
}

void Application::take_notices() {
  while (std::optional<workbench::Notice> notice = workbench_.next_notice()) {
    report_(*notice);
    state().notify(std::move(*notice));
    frames_to_settle_ = 1;
  }
}

void Application::draw(Point framebuffer) {
  drawn_at_ = glfwGetTime();
  const DisplayScale scale = window_.scale();
  const bool hold = awaits_workbench() || interface_.passing_keyboard();
  const std::shared_ptr<const Snapshot> before = std::exchange(shown_, workbench_.snapshot());
  toolkit_.prepare_frame(framebuffer, scale.pixels_per_point);
  const bool had_events = events_.has_events(hold);
  Input input = events_.deal(scale, hold);
  if (output_) hear_output(input);
  if (std::holds_alternative<OutputDialog>(state().dialog)) display_.screens = Window::screens();
  ImGui::NewFrame();
  display_.wait = wait_text();
  display_.route = renderer_.route(shown_->backend);
  Interface::Result result = interface_.frame(shown_, shown_->requests_handled >= sent_, input, display_);
  ImGui::Render();
  thumbnails_.next_frame();
  for (workbench::Request& request : result.requests) {
    const bool previews = std::holds_alternative<workbench::Preview>(request);
    sent_ = workbench_.send(std::move(request));
    if (previews) continue;
    awaited_ = sent_;
    sent_at_ = drawn_at_;
  }
  frames_to_settle_ =
      had_events || !toolkit_.fonts().is_loaded(scale.pixels_per_point) ? 2 : std::max(frames_to_settle_ - 1, 0);

  draw_scene(result.layers, framebuffer, scale.pixels_per_point);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window_.handle());
  show_output();
  window_.set_full_screen(state().full_screen);
  window_.set_title(window_title(*shown_));
  if (shown_ != before && shown_->playing && !shown_->live.stalled) {
    const std::chrono::duration<float, std::milli> age = workbench::Clock::now() - shown_->picture->captured;
    display_.latency_ms += 0.1F * (age.count() - display_.latency_ms);
  }
}

void Application::hear_output(Input& input) {
  std::ranges::copy(output_->take_keys(), std::back_inserter(input.chords));
  // Its own keys move it, and so does a screen that is unplugged.
  state().output = output_->is_closed() ? std::nullopt : std::optional(output_->window().screen_filled());
}

void Application::show_output() try {
  const std::optional<int> screen = state().output;
  if (!screen) return output_.reset();
  if (!output_) output_.emplace(window_, allow_interop_);
  output_->window().fill_screen(*screen);
  output_->show(shown_->output);
} catch (const Error& error) {
  output_.reset();
  state().output.reset();
  state().notify({workbench::Notice::Kind::error, std::string("The output window has closed: ") + error.what()});
  frames_to_settle_ = 1;
}

void Application::draw_scene(const Layers& layers, Point framebuffer, float pixels_per_point) {
  gl::clear_screen(framebuffer, colour::stage);
  try {
    renderer_.draw(layers, ImGui::GetIO().DisplaySize, pixels_per_point);
  } catch (const Error& error) {
    state().notify({workbench::Notice::Kind::error, error.what()});
  }
}

}  // namespace saccade::gui
