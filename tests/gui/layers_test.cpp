#include <QDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

#include <fstream>

#include "core/geo/regrid/track.h"
#include "core/state/commands.h"
#include "tests/gui/window_test.h"

namespace sounder::test {
namespace {

class Layers : public WindowTest {
 protected:
  SliceState slice() { return *ui->document().first<SliceState>(); }
  FigureWidget& map() { return ui->view<SliceState>(); }

  void change(const std::function<void(SliceState&)>& edit) {
    SliceState state = slice();
    edit(state);
    ui->window().bench().apply(commands::change_view(ui->panel<SliceState>().view(), state));
    ui->settle();
  }

  void add(const QString& title) {
    for (QAction* action : ui->find<QPushButton>("add layer").menu()->actions()) {
      if (action->text() == title) action->trigger();
    }
    ui->settle();
  }

  std::vector<std::string> keys() {
    std::vector<std::string> texts;
    for (const Figure::Stacked& own : map().figure()->drawings) {
      if (own.drawing->key) texts.push_back(own.drawing->key->text);
    }
    return texts;
  }
};

TEST_F(Layers, ThePanelAddsStylesOrdersHidesAndRemovesThem) {
  using testing::ElementsAre;
  using testing::StartsWith;
  open_plots(sample_path("coads_climatology.cdf"));
  ui->choose({"View", "Layers…"});
  add("Arrows");
  add("Contours");
  ui->type(ui->find<QWidget>("layer variable"), "SLP");
  ui->type(ui->find<QLineEdit>("layer levels"), "every 4");
  EXPECT_THAT(keys(), ElementsAre("SLP (mbar), every 4", StartsWith("UWND, VWND: ")));
  ui->click(ui->find<QToolButton>("layer up"));
  EXPECT_THAT(keys(), ElementsAre(StartsWith("UWND"), StartsWith("SLP")));
  ui->find<QListWidget>("layer list").currentItem()->setCheckState(Qt::Unchecked);
  ui->settle();
  EXPECT_THAT(keys(), ElementsAre(StartsWith("UWND")));
  ui->click(ui->find<QToolButton>("layer trash"));
  EXPECT_EQ(slice().layers.size(), usual_layers().size() + 1);
  ui->window().bench().store().undo();
  ui->settle();
  EXPECT_EQ(ui->find<QListWidget>("layer list").count(), std::ssize(usual_layers()) + 2);
}

TEST_F(Layers, AreNotDrawnAgainInADragAndOneThatFailsLeavesTheMap) {
  open_plots(sample_path("coads_climatology.cdf"));
  change([](SliceState& own) {
    own.steps = "auto";
    insert_layer(own.layers, ContourLayer{.variable = "SLP"});
    insert_layer(own.layers, ArrowLayer{.flow = {{"UWND", "VWND"}}});
  });
  ui->drag(map(), {{200, 0}, {240, 0}, {240, 30}, {200, 30}});
  const int drawings = map().part_drawings();
  ui->drag(map(), {{220, 10}, {230, 0}, {240, -10}});
  EXPECT_EQ(map().part_drawings(), drawings);
  change([&](SliceState& own) {
    insert_layer(own.layers, OverlayLayer{.file = folder / "gone.shp"});
  });
  EXPECT_THAT(map().figure()->remark, testing::HasSubstr("gone.shp"));
  EXPECT_EQ(keys().size(), 2);
}

TEST_F(Layers, ClicksMakeASectionThatFollowsItsVerticesAndCanBeBrushed) {
  open_plots(levitus);
  ui->choose({"View", "New Section Along a Track"});
  for (const Point at : {Point{330, -40}, Point{330, 30}}) {
    ui->press(map(), at);
    ui->release(map(), at);
  }
  map().setFocus();
  ui->key(Qt::Key_Return);
  const int id = ui->document().views.back().id;
  FigureWidget& section = *ui->window().views().panel(id)->figure_widget();
  EXPECT_NEAR(section.figure()->extent.x.high, 7780, 300);
  const LonLat end =
      parse_track(std::get<SliceState>(ui->document().find_view(id)->state).track)[1];
  const Point grip{end.longitude + 360, end.latitude};
  ui->press(map(), grip);
  ui->move(map(), {330, 50});
  ui->settle();
  EXPECT_NEAR(section.figure()->extent.x.high, 10000, 400);
  ui->release(map(), {330, 50});
  EXPECT_FALSE(ui->document().is_selecting());

  // It passes through 45 cells in these 5,000 km, each with 6 levels from 300 to 1200 m.
  ui->drag(section, {{1000, 250}, {6000, 250}, {6000, 1350}, {1000, 1350}});
  EXPECT_NEAR(count_in<ScatterState>(), 45 * 6, 20);
  EXPECT_NEAR(section.figure()->tallies.at(0).count.value(), count_in<ScatterState>(), 0);
}

TEST_F(Layers, AGlobeTurnsAndABrushOnItHoldsItsPlace) {
  open_plots(levitus);
  change([](SliceState& own) {
    own.map = SliceState::Map::orthographic;
    own.centre = -30;
    own.centre_latitude = 0;
  });
  ui->drag(map(), {{-5, -5}, {5, -5}, {5, 5}, {-5, 5}});
  const std::uint64_t count = count_in<SliceState>();
  EXPECT_NEAR(count, 100 * 19, 400);
  ui->press(map(), {20, 20}, {}, Qt::RightButton);
  ui->move(map(), {40, 0});
  ui->release(map(), {40, 0}, Qt::RightButton);
  EXPECT_NEAR(slice().centre.value(), -50, 1);
  EXPECT_NEAR(slice().centre_latitude.value(), 20, 1);
  EXPECT_EQ(count_in<SliceState>(), count);
  EXPECT_TRUE(highlighted(map().figure()->map->forward(-32.5, 2.5).value()));
}

TEST_F(Layers, AFileSelectsThePolygonsThatAreChosen) {
  const std::string path = folder / "seas.geojson";
  std::ofstream(path) << R"({"type": "FeatureCollection", "features": [
    {"type": "Feature", "properties": {"name": "A"}, "geometry": {"type": "Polygon",
     "coordinates": [[[-30, 0], [-28, 0], [-28, 2], [-30, 2], [-30, 0]]]}},
    {"type": "Feature", "properties": {"name": "B"}, "geometry": {"type": "Polygon",
     "coordinates": [[[-130, 0], [-127, 0], [-127, 3], [-130, 3], [-130, 0]]]}}]})";
  open_plots(levitus);
  ui->choose({"Select", "From File…"});
  ui->answer_file_dialog(path);
  ui->find<QListWidget>("region values").setCurrentRow(1);
  ui->find<QDialog>("region").accept();
  ui->settle();
  EXPECT_EQ(map().figure()->tallies.at(0).here, 9);
}

}  // namespace
}  // namespace sounder::test
