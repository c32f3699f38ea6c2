#include <fmt/format.h>

#include "gui/dialogs/dialogs.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets.hpp"
#include "gui/wording.hpp"
#include "measure/tables.hpp"

namespace saccade::gui {
namespace {

constexpr float small_row = 26;

/// Hands out equal cells, row by row. Among narrow ones, a long label takes two.
class Cells {
 public:
  Cells(Rect& space, int columns)
      : space_(space), columns_(columns), width_(std::floor((space.width() + gap) / static_cast<float>(columns))) {}

  bool pressed(std::string label, bool chosen = false, std::string tip = {}, bool enabled = true) {
    const bool is_long = columns_ > 3 && text_width(label.substr(0, label.find("##"))) > width_ - 3 * gap;
    const float width = is_long ? 2 * width_ : width_;
    if (row_.width() < width - gap) row_ = next_row(space_, small_row);
    return button(
        row_.cut_left(width).cut_left(width - gap),
        {std::move(label), Icon::none, chosen ? Emphasis::chosen : Emphasis::normal, std::move(tip), enabled});
  }

 private:
  Rect& space_;
  int columns_;
  float width_;
  Rect row_;
};

/// Adds the item, or takes it away if it is there.
template <class Item>
void flip(std::vector<Item>& items, const Item& item) {
  if (std::erase(items, item) == 0) items.push_back(item);
}

void switch_row(Rect& space, const char* label, bool& on, const char* tip) {
  toggle(space.cut_top(27), label, on);
  tooltip(tip);
}

/// The value changes when the field loses the keyboard. An empty one leaves it to the data.
void amount_row(Ui& ui, Rect& space, const char* label, std::optional<double>& value, const char* word,
                const char* tip) {
  Rect row = next_row(space);
  auto& typed = ui.state.source.measure.typed;
  const bool was_typing = typed.contains(label);
  std::string words = was_typing ? typed[label] : (value ? fmt::format("{:g}", *value) : "");
  const bool typing = text_field(row.cut_right(84), fmt::format("##{}", label).c_str(), words, "auto");
  tooltip(tip);
  text(row, fmt::format("{} ({})", label, word));
  if (typing) typed[label] = words;
  if (typing || !was_typing) return;
  typed.erase(label);
  try {
    value = parse_amount_or_auto(words, word);
  } catch (const InputError& error) {
    ui.state.notify({workbench::Notice::Kind::error, error.what()});
  }
}

std::string scale_text(const Measuring& measuring, const SourceInfo& source) {
  if (const std::optional<KnownPlane>& plane = measuring.plane) {
    return fmt::format("In a plane of {:g} × {:g} {}", plane->width, plane->height, plane->unit);
  }
  const std::optional<Calibration> scale = measuring.calibration(source.pixel_aspect);
  return scale ? fmt::format("1 pixel is {:.4g} {}", scale->units_per_pixel, scale->unit)
               : "No scale yet, so it measures in pixels";
}

void set_up_page(Ui& ui, Rect& space, Measuring& measuring) {
  MeasureState& state = ui.state.source.measure;
  text(next_row(space, 20), scale_text(measuring, ui.now.source));
  Cells cells(space, 3);
  const auto tool = [&](const char* label, MarkingTool kind, const char* tip) {
    if (!cells.pressed(label, state.tool == kind, tip)) return;
    state.tool = state.tool == kind ? MarkingTool::none : kind;
    state.corners.clear();
  };
  tool("Ruler", MarkingTool::ruler, "A known length, as far from the camera as the target is");
  tool("Plane", MarkingTool::plane, "A known rectangle, such as a court, which corrects perspective");
  tool("Axes", MarkingTool::origin, "Where zero is, and where x points");
  if (cells.pressed("Lens…", measuring.lens.has_value(), "OpenCV's camera calibration, for a wide lens")) {
    ask_for_file(ui, LensFile{});
  }
  if (measuring.lens && cells.pressed("Clear lens", false, "Forgets the camera calibration")) measuring.lens.reset();
  if ((measuring.unit() != "px" || measuring.origin) &&
      cells.pressed("Clear scale", false, "Forgets the ruler, the plane and the axes, and measures in pixels")) {
    measuring.scale = {}, measuring.ruler = {}, measuring.plane = {}, measuring.origin = {};
    measuring.axis_deg = 0;
  }
  switch_row(space, "The camera moves", measuring.moving_camera, "Measures against the background");
  switch_row(space, "At the foot of each box", measuring.at_foot, "For what stands on the plane");
  switch_row(space, "Measure duplicate frames too", measuring.keep_repeats,
             "A frame that only repeats the one before is skipped, unless things really stood still");
  space.cut_top(gap);
  amount_row(ui, space, "Filmed at", measuring.capture_fps, "fps", "The real rate of slow motion");
  amount_row(ui, space, "Smoothing", measuring.smoothing_s, "s",
             "Motions of this period are halved, and quicker ones go. 0 is none");
}

/// Over what the plot shows.
FitRequest fit_in_view(const Ui& ui, Quantity quantity, FitModel model) {
  FitRequest fit{quantity < Quantity::separation ? ui.state.source.selected : std::nullopt, quantity, model};
  const std::optional<measure::Interval>& zoom = ui.state.source.measure.zoom;
  measure::Interval frames;
  for (const measure::Series& series : ui.now.measurements->series) {
    for (const measure::Sample& sample : series.samples) {
      if (zoom && zoom->holds(sample[Quantity::time])) frames.include(sample.frame);
    }
  }
  if (frames.width() >= 0) fit.first = static_cast<int>(frames.least), fit.last = static_cast<int>(frames.most);
  return fit;
}

void plot_page(Ui& ui, Rect& space, Measuring& measuring) {
  PlotChoice& plot = measuring.plot;
  const auto choose = [&](const char* title, const auto& is_chosen, const auto& take) {
    heading(space, title);
    Cells cells(space, 4);
    for (std::size_t i = 0; i < quantity_names.size(); ++i) {
      const auto quantity = static_cast<Quantity>(i);
      const bool exists = quantity < Quantity::separation || is_chosen(quantity) ||
                          std::ranges::count(measuring.relations, quantity, &Relation::quantity) > 0;
      if (exists && cells.pressed(fmt::format("{}##{}", name_of(quantity), title), is_chosen(quantity))) take(quantity);
    }
  };
  choose(
      "Show", [&](Quantity quantity) { return std::ranges::count(plot.shown, quantity) > 0; },
      [&](Quantity quantity) {
        if (plot.shown != std::vector{quantity}) flip(plot.shown, quantity);
        if (plot.shown.size() > PlotChoice::max_panels) plot.shown.erase(plot.shown.begin());
      });
  choose(
      "Against", [&](Quantity quantity) { return quantity == plot.against; },
      [&](Quantity quantity) { plot.against = quantity; });
  if (const std::optional<TargetId> id = ui.state.source.selected) {
    bool shown = std::ranges::count(plot.left_out, *id) == 0;
    if (toggle(space.cut_top(27), "Plot and draw the selected target", shown)) flip(plot.left_out, *id);
  }
  heading(space, "On the video and in recordings");
  MotionDrawing& drawing = measuring.drawing;
  Cells cells(space, 3);
  drawing.path ^= cells.pressed("Path", drawing.path);
  drawing.velocity ^= cells.pressed("Velocity", drawing.velocity);
  drawing.strobe ^= cells.pressed("Strobe", drawing.strobe, "It is left out while the style hides anything");
  if (!measuring.relations.empty()) toggle(space.cut_top(27), "Limbs and angles", drawing.limbs);
  if (drawing.strobe) amount_row(ui, space, "Strobe every", drawing.strobe_s, "s", "In real time");
}

/// A line with a button that takes it away. True if that was pressed.
bool removable_row(Rect& space, const std::string& words, const std::string& id) {
  constexpr float side = 22, lead = 4;
  Rect row = space.cut_top(std::max(side, paragraph_height(words, space.width() - side) + 2 * lead));
  const bool removed = button(row.cut_right(side).cut_top(side), {"##" + id, Icon::close, Emphasis::quiet, "Remove"});
  row.cut_top(lead);
  paragraph(row, words, colour::text);
  return removed;
}

void fit_page(Ui& ui, Rect& space, Measuring& measuring) {
  if (!ui.selected()) return paragraph(space, "Track a target first.");
  if (!ui.now.measurements) return;
  const bool in_time = measuring.plot.against == Quantity::time;
  paragraph(space, in_time ? "Fits the selected target over what the plot shows. Shift+drag there to choose a span."
                           : "Fits are against time. Plot against that first.");
  space.cut_top(gap);
  for (const Quantity quantity : measuring.plot.shown) {
    if (quantity == Quantity::time) continue;
    Rect row = next_row(space, small_row);
    text(row.cut_left(72), name_of(quantity));
    Cells cells(row, 3);
    for (std::size_t model = 0; model < fit_model_names.size(); ++model) {
      if (!cells.pressed(fmt::format("{}##{}", fit_model_names[model], name_of(quantity)), false, "", in_time))
        continue;
      const FitRequest fit = fit_in_view(ui, quantity, static_cast<FitModel>(model));
      if (std::ranges::count(measuring.fits, fit) == 0) measuring.fits.push_back(fit);
    }
  }
  const measure::Measurements& measurements = *ui.now.measurements;
  for (std::size_t request = measuring.fits.size(); request-- > 0;) {
    const FitRequest& asked = measuring.fits[request];
    const bool removed = removable_row(
        space,
        fmt::format("A {} of {}", fit_model_names.at(static_cast<std::size_t>(asked.model)), name_of(asked.quantity)),
        fmt::format("fit {}", request));
    for (const measure::Fit& fit : measurements.fits) {
      if (fit.request != request) continue;
      paragraph(
          space,
          fmt::format("{}, {} of frames {}-{}", measurements.series[fit.series].label, fit.frames, fit.first, fit.last),
          colour::faint);
      for (const measure::Parameter& parameter : fit.curve.parameters) {
        paragraph(space, parameter_text(parameter, fit.quantity, measurements.unit));
      }
    }
    if (removed) measuring.fits.erase(measuring.fits.begin() + static_cast<std::ptrdiff_t>(request));
  }
}

void relation_controls(Ui& ui, Rect& space, Measuring& measuring) {
  const auto& targets = ui.now.document.targets;
  if (targets.size() < 2) return;
  heading(space, "Between targets");
  paragraph(space, "Choose two for a distance, or three for the angle at the second.");
  space.cut_top(gap);
  std::vector<TargetId>& chosen = ui.state.source.measure.related;
  std::erase_if(chosen, [&](TargetId id) { return !targets.contains(id); });
  Cells cells(space, 3);
  for (const auto& [id, target] : targets) {
    const bool is_chosen = std::ranges::count(chosen, id) > 0;
    if (cells.pressed(fmt::format("{}##between {}", label_of(id, target), id), is_chosen, "",
                      is_chosen || chosen.size() < 3)) {
      flip(chosen, id);
    }
  }
  if (!button(next_row(space, small_row), {.label = chosen.size() == 3 ? "Measure the angle" : "Measure the distance",
                                           .enabled = chosen.size() > 1})) {
    return;
  }
  const Relation relation{std::exchange(chosen, {})};
  if (std::ranges::count(measuring.relations, relation) == 0) measuring.relations.push_back(relation);
  std::vector<Quantity>& shown = measuring.plot.shown;
  if (std::ranges::count(shown, relation.quantity()) == 0) shown.push_back(relation.quantity());
  if (shown.size() > PlotChoice::max_panels) shown.erase(shown.begin());
}

void results_page(Ui& ui, Rect& space, Measuring& measuring) {
  if (ui.now.document.targets.empty()) return paragraph(space, "Track a target first.");
  if (!ui.now.measurements) return;
  Cells cells(space, 2);
  const auto exporter = [&](const char* label, std::filesystem::path measure::MeasureFiles::* kind, const char* suffix,
                            const char* extension) {
    if (!cells.pressed(label)) return;
    ask_for_file(ui, workbench::ExportMeasures{{}, kind, ui.state.source.measure.zoom},
                 unused_path(ui, suffix, extension));
  };
  exporter("Measures, CSV…", &measure::MeasureFiles::measures, "-measures", ".csv");
  exporter("Summary, CSV…", &measure::MeasureFiles::summary, "-summary", ".csv");
  exporter("Plot, SVG…", &measure::MeasureFiles::plot, "-plot", ".svg");
  exporter("Plot, PNG…", &measure::MeasureFiles::plot, "-plot", ".png");
  std::vector<std::string>& summaries = ui.state.source.measure.views.summaries;
  for (std::size_t place = 0; const measure::Series& series : ui.now.measurements->series) {
    if (place == summaries.size()) summaries.push_back(summary_text(series, ui.now.measurements->unit));
    const std::string& words = summaries[place++];
    if (!series.relation) {
      paragraph(space, words, series.id == ui.state.source.selected ? colour::text : colour::dim);
      space.cut_top(gap);
    } else if (removable_row(space, words, fmt::format("relation {}", fmt::join(series.relation->targets, " ")))) {
      std::erase(measuring.relations, *series.relation);
    }
  }
  relation_controls(ui, space, measuring);
}

}  // namespace

void measure_tab(Ui& ui, Rect& space) {
  int& page = ui.state.measure_page;
  segments(next_row(space), std::array{"Set up", "Plot", "Fit", "Results"}, page);
  const auto tell = [&] {
    if (!ui.now.measurements || ui.now.reading_camera) return;
    for (const std::string& warning : ui.now.measurements->warnings)
      paragraph(space, in_window_words(warning), colour::warning);
    for (const std::string& note : ui.now.measurements->notes) paragraph(space, note, colour::accent);
  };
  Measuring measuring = ui.now.document.measuring;
  const auto draw_page = std::array{set_up_page, plot_page, fit_page, results_page}.at(page);
  // Warnings stand before the figures, but after controls, which they would push about.
  if (draw_page == results_page) tell();
  draw_page(ui, space, measuring);
  if (draw_page != results_page) tell();
  if (measuring != ui.now.document.measuring) ui.edit(project::SetMeasuring{measuring});
}

}  // namespace saccade::gui
