#include <fmt/core.h>

#include <QComboBox>
#include <QLineEdit>

#include "core/base/text.h"
#include "core/geo/graticule.h"
#include "views/slice/classes.h"
#include "views/widget/view_panel.h"

namespace sounder {

template <>
void add_controls<SliceState>(ViewPanel& panel) {
  Workbench& bench = panel.bench();
  const auto state = bind_view<SliceState>(bench, panel.view());
  const auto composite = [state] { return state.get().composite; };
  const auto single = [state] { return !state.get().composite && state.get().block == 0; };
  const auto has_classes = [&bench, state, single] {
    const DatasetPtr& data = bench.document().data;
    const FieldPtr field = data && single() ? data->find(state.get().variable) : nullptr;
    return field && !classes_of(bench.document(), load(field)).empty();
  };
  const auto ramped = [=] { return single() && !(state.get().classes && has_classes()); };
  const auto on_map = [state] { return state.get().plane == SliceState::Plane::xy; };

  panel.add("variable", "", controls::field(bench, state.at(&SliceState::variable)), single);
  const QStringList channels{"R", "G", "B"};
  for (int c = 0; c < channels.size(); ++c) {
    const auto channel =
        state.part<std::string>([c](SliceState& s) -> std::string& { return s.channels.at(c); });
    panel.add(channels[c], channels[c], controls::field(bench, channel), composite);
  }
  panel.add("plane", "",
            controls::choice(bench, state.at(&SliceState::plane).position(),
                             {"Map x–y", "Section x–z", "Section y–z"}),
            single);
  const Binding<bool> rgb{composite, [state](bool on) {
                            SliceState next = state.get();
                            next.composite = on;
                            if (on) next.plane = SliceState::Plane::xy;
                            state.set(next);
                          }};
  QWidget* rgb_box = controls::check(bench, rgb, "RGB");
  rgb_box->setToolTip("Show three bands or fields as red, green and blue");
  panel.add("composite", "", rgb_box, [state] { return state.get().block == 0; });

  panel.add_color_options(state.at(&SliceState::scale),
                          {"This slice", "The whole variable", "Typed in",
                           "This slice, less 2% at each end", "This slice, at all times"},
                          ramped);
  QWidget* classes =
      controls::check(bench, state.at(&SliceState::classes), "Classes in their own colours");
  classes->setToolTip("For land cover and other fields whose values are named");
  panel.add_option("classes", "", classes, has_classes);
  QWidget* equalized =
      controls::check(bench, state.at(&SliceState::equalized), "Equalise the histogram");
  equalized->setToolTip(
      "Give each colour an equal share of the cells. A composite keeps its hues.");
  panel.add_option("equalise", "", equalized,
                   [=] { return state.get().block == 0 && (composite() || ramped()); });
  panel.add_option(
      "projection", "Projection",
      controls::choice(bench, state.at(&SliceState::map).position(),
                       {"Automatic", "The grid's own axes", "Plate carrée",
                        "North polar stereographic", "South polar stereographic", "Equal Earth"}),
      on_map);
  const Binding<std::string> centre{
      [state] { return state.get().centre ? fmt::format("{}", *state.get().centre) : ""; },
      [&bench, state, view = panel.view()](const std::string& text) {
        SliceState next = state.get();
        next.centre = trim(text).empty() ? std::nullopt : std::optional(parse_longitude(text));
        bench.apply(commands::set_camera(view, std::nullopt));
        state.set(next);
      }};
  QLineEdit* centre_box = controls::text(bench, centre);
  centre_box->setPlaceholderText("The grid's own; or such as 30W");
  panel.add_option("centre", "Central longitude", centre_box);
  panel.add_option("coastlines", "",
                   controls::check(bench, state.at(&SliceState::coastlines), "Coastlines"), on_map);
  panel.add_option("graticule", "",
                   controls::check(bench, state.at(&SliceState::graticule), "Graticule"), on_map);
}

}  // namespace sounder
