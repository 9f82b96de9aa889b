#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QTableWidget>
#include <QTest>
#include <QTreeWidget>

#include "app/filters/preview.h"
#include "core/spectral/definition.h"
#include "core/state/commands.h"
#include "tests/gui/window_test.h"
#include "tests/spectral/scenes.h"

namespace sounder::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class SpectraWindow : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    if (!ui) return;
    scene.image.save(folder / "cube.img");
    ui->open(folder / "cube.img");
  }

  void choose(const QString& entry) { ui->choose({"Analysis", "Spectra", entry}); }
  void load_library(const std::string& path) {
    choose("Load Library…");
    ui->answer_file_dialog(path);
  }
  const Figure& spectra() { return *ui->view<SpectraState>().figure(); }
  /// The height of a curve's point at that wavelength; NaN in a gap. The pixel's is number 0.
  double drawn(std::size_t curve, double nm) {
    for (const Polyline& line : spectra().curves[spectra().legend.size() - 1 - curve].lines) {
      for (const Point& point : line) {
        if (point.x == nm) return point.y;
      }
    }
    return NAN;
  }
  std::vector<std::string> names() {
    std::vector<std::string> all;
    for (const auto& own : spectral_of(ui->document()).endmembers) all.push_back(own.name);
    return all;
  }

  const Mixture scene = mix(invented_minerals(4, 43), 40, 30, 0.002);
};

TEST_F(SpectraWindow, FollowsThePointerAndShowsTheSelectionsMean) {
  ui->move(ui->view<SliceState>(), {7, 3});
  ui->settle();
  EXPECT_EQ(drawn(0, 900), scene.image.spectrum(3 * 40 + 7)[10]);
  ui->type(ui->find<QLineEdit>("expression"), "j == 5");
  Moments row{};
  for (Index x = 0; x < 40; ++x) row.add(scene.image.spectrum(200 + x)[10]);
  EXPECT_NEAR(drawn(1, 900), row.mean(), 1e-9);
  EXPECT_THAT(
      spectra().areas.at(0).outline,
      Contains(testing::Field(&Point::y, testing::DoubleNear(row.mean() + row.deviation(), 1e-9))));
  choose("Add the Selection's Mean");
  EXPECT_NEAR(spectral_of(ui->document()).endmembers.at(0).values[10], row.mean(), 1e-9);
}

TEST_F(SpectraWindow, AClickShowsItsBandAndChangesNoData) {
  FigureWidget& view = ui->view<SpectraState>();
  ui->press(view, {1450, 0.1});
  ui->release(view, {1450, 0.1});
  EXPECT_EQ(ui->view<SliceState>().figure()->title, "data at 1450 nm");
  ui->drag(view, {{1700, 0.1}, {1900, 0.1}});
  EXPECT_EQ(ui->view<SliceState>().figure()->title, "data at 1900 nm");
  EXPECT_THAT(ui->document().inputs.at(0).source.bad_bands, testing::IsEmpty());
}

TEST_F(SpectraWindow, MaskingMarksBandsAndMarkersMoveTheSlice) {
  FigureWidget& view = ui->view<SpectraState>();
  const auto bad = [&] { return ui->document().data->find_axis("band")->bad; };
  ui->click(ui->find<QCheckBox>("mask bands"));
  ui->drag(view, {{1400, 0.1}, {1500, 0.1}});
  EXPECT_THAT(bad(), ElementsAre(20, 21, 22));
  EXPECT_TRUE(std::isnan(drawn(0, 1450)));
  ui->press(view, {1450, 0.1});
  ui->release(view, {1450, 0.1});
  EXPECT_THAT(bad(), ElementsAre(20, 22));
  EXPECT_FALSE(std::isnan(drawn(0, 1450)));
  ui->key(QKeySequence::Undo);
  EXPECT_THAT(bad(), ElementsAre(20, 21, 22));

  ui->click(ui->find<QCheckBox>("mask bands"));
  ui->drag(view, {{spectra().handles.back().x, 0.1}, {2000, 0.1}});
  EXPECT_THAT(ui->view<SliceState>().figure()->title, StartsWith("Red b33 ("));
  ui->click(ui->find<QCheckBox>("composite"));
  ui->drag(view, {{spectra().handles.at(0).x, 0.1}, {1000, 0.1}});
  EXPECT_EQ(ui->view<SliceState>().figure()->title, "data at 1000 nm");
}

TEST_F(SpectraWindow, ADoubleClickShowsAllAndMarksNoBand) {
  FigureWidget& view = ui->view<SpectraState>();
  const Window all = spectra().window;
  ui->wheel(view, {1450, 0.1}, 3);
  const Point at = view.placement().to_screen({1450, 0.1});
  QTest::mouseDClick(ui->window().windowHandle(), Qt::LeftButton, {},
                     view.mapTo(&ui->window(), QPointF(at.x, at.y).toPoint()));
  ui->settle();
  EXPECT_EQ(spectra().window, all);
  EXPECT_THAT(ui->document().inputs.at(0).source.bad_bands, testing::IsEmpty());
  EXPECT_EQ(ui->window().bench().store().undo_label(), "");
}

TEST_F(SpectraWindow, TheMenusLeadToANamedMineralMap) {
  spectral::write_spectra(folder / "l.sli", invented_minerals(12, 526), {0, 526}, "");
  choose("Find Endmembers");
  load_library(folder / "l.sli");
  choose("Name by Best Match");
  ASSERT_THAT(names(),
              testing::UnorderedElementsAre("mineral 0", "mineral 1", "mineral 2", "mineral 3"));
  choose("Map the Dominant Endmember");
  FigureWidget& slice = ui->view<SliceState>();
  ASSERT_EQ(slice.figure()->marks.size(), 4);
  for (std::size_t k = 0; k < 4; ++k) {
    const Mark& mark = slice.figure()->marks[k];
    EXPECT_THAT(slice.figure()->legend[k].text, HasSubstr(names()[k]));
    EXPECT_EQ(mark.color, spectra().legend[k + 1].color);
    EXPECT_EQ(Driver::color_at(slice, mark.at), to_color(mark.color));
    const Index mineral = names()[k].back() - '0';
    EXPECT_GT(scene.abundances[mineral * 1200 + Index(mark.at.y) * 40 + Index(mark.at.x)], 0.9);
  }
  ui->type(ui->find<QLineEdit>("expression"), "abundance4 > 0.9");
  EXPECT_EQ(count_in<SliceState>(), count_in<SpectraState>());
  // The selection goes with its field.
  choose("Remove Endmember");
  EXPECT_TRUE(ui->document().selections.empty());
}

TEST_F(SpectraWindow, EndmembersAreMergedPinnedAndCountedAnew) {
  choose("Find Endmembers");
  auto& list = ui->find<QTreeWidget>("endmembers");
  list.clearSelection();
  for (const int row : {1, 3}) list.topLevelItem(row)->setSelected(true);
  choose("Merge the Chosen Endmembers");
  EXPECT_THAT(names(), ElementsAre("Endmember 1", "Endmember 2", "Endmember 3"));
  list.topLevelItem(0)->setText(1, "mine");
  list.topLevelItem(0)->setCheckState(4, Qt::Checked);
  choose("Find Endmembers");
  EXPECT_THAT(names(), testing::AllOf(testing::SizeIs(4), Contains("mine")));
  QTest::mouseClick(&ui->find<QWidget>("residuals"), Qt::LeftButton, {}, {3, 30});
  ui->settle();
  EXPECT_THAT(names(), testing::AllOf(testing::SizeIs(2), Contains("mine")));
}

TEST_F(SpectraWindow, ClassesHaveSizesAndScoresAndAreSaved) {
  const auto& sizes = ui->find<QTableWidget>("class sizes");
  choose("Classify by k-means");
  EXPECT_EQ(sizes.rowCount(), 6);
  ui->type(ui->find<QLineEdit>("expression"), "j < 2");
  ui->find<QComboBox>("classifier").setCurrentIndex(0);
  Q_EMIT ui->find<QComboBox>("classifier").activated(0);
  choose("Classify by the Selections");
  ui->type(ui->find<QLineEdit>("class threshold"), "0.05");
  ASSERT_EQ(sizes.rowCount(), 2);
  EXPECT_EQ(ui->view<SliceState>().figure()->legend.at(1).text, "1 Selection 1");
  ui->type(ui->find<QLineEdit>("expression"), "score <= 0.05");
  EXPECT_EQ(sizes.item(1, 1)->text().remove(',').toULongLong(), count_in<HistogramState>());

  const SpectralState before = spectral_of(ui->document());
  ui->choose({"File", "Save Workspace As…"});
  ui->answer_file_dialog(folder / "classes.sounder");
  choose("Classify by k-means");
  ui->open(folder / "classes.sounder");
  EXPECT_TRUE(spectral_of(ui->document()) == before);
}

TEST_F(SpectraWindow, BandsGoByTheirWavelengths) {
  choose("Show in SWIR");
  EXPECT_EQ(ui->view<SliceState>().figure()->title,
            "Red b37 (2200 nm), green b26 (1650 nm), blue b10 (850 nm)");
  ui->type(ui->find<QWidget>("x", &ui->panel<ScatterState>()), "1.2 µm");
  EXPECT_EQ(ui->document().first<ScatterState>()->x, "band(1200)");
}

TEST_F(SpectraWindow, EveryMapShows) {
  choose("Find Endmembers");
  for (const auto& [entry, title] : {std::pair("Map Abundances", "abundance at"),
                                     {"Composite Three Abundances", "Red abundance1,"},
                                     {"Map Spectral Angles", "angle at"},
                                     {"Map the Residual", "rmse"},
                                     {"Map the Eccentricity (MEI)", "mei"},
                                     {"Map an Absorption's Depth", "absorption_depth"},
                                     {"Principal Components", "Red pc1,"},
                                     {"Minimum Noise Fraction", "Red mnf1,"}}) {
    choose(entry);
    const FigureWidget& slice = ui->view<SliceState>();
    ASSERT_NE(slice.figure(), nullptr) << slice.message();
    EXPECT_THAT(slice.figure()->title, StartsWith(title));
    EXPECT_EQ(slice.figure()->summary, "1,200 cells");
  }
  EXPECT_EQ(ui->document().first<ScatterState>()->y, "mnf2");
}

TEST_F(SpectraWindow, AProfileIsOfferedTheAxesOfDerivedFields) {
  ui->window().bench().apply(commands::add_view(ProfileState()));
  const auto& along = ui->find<QComboBox>("along", &ui->panel<ProfileState>());
  EXPECT_EQ(along.findText("endmember"), -1);
  choose("Find Endmembers");
  EXPECT_EQ(along.findText("endmember"), along.count() - 1);
}

TEST_F(SpectraWindow, TheDominantEndmemberCanBeFiltered) {
  choose("Find Endmembers");
  choose("Map the Dominant Endmember");
  ui->choose({"Filters", "Median…"});
  const auto& preview = ui->find<FilterPreview>("preview");
  ASSERT_NE(preview.after(), nullptr) << preview.message();
  EXPECT_EQ(preview.after()->color_bar.value().label, "");
}

TEST_F(SpectraWindow, ACompositesValuesAreItsThreeChannels) {
  const SliceState slice{.variable = "data", .composite = true, .channels = {"b30", "b20", "b10"}};
  ui->window().bench().apply(commands::change_view(ui->panel<SliceState>().view(), slice));
  ui->choose({"File", "Export Slice Values…"});
  ui->answer_file_dialog(folder / "rgb.nc");
  const DatasetPtr written = open_dataset({{folder / "rgb.nc"}});
  for (const auto& [name, band] : {std::pair("red", 29), {"green", 19}, {"blue", 9}}) {
    const FieldPtr channel = written->find(name);
    ASSERT_NE(channel, nullptr) << name;
    EXPECT_EQ(read_values(*channel, channel->grid().whole()).at(47),
              scene.image.spectrum(47)[band]);
  }
}

TEST_F(SpectraWindow, ALibraryThatDoesNotFitIsRefused) {
  write_file(folder / "thermal.csv", "wavelength_nm,a\n8000,2\n9000,1\n9500,1\n");
  load_library(folder / "thermal.csv");
  EXPECT_THAT(ui->window().messages().text().toStdString(), HasSubstr("covers 8000 to 9500 nm"));
  EXPECT_EQ(spectral_of(ui->document()).library, nullptr);
}

TEST_F(SpectraWindow, CupritesAluniteIsFoundAndNamed) {
  const std::string cuprite = real_data_path("hyperspectral/cuprite.hdr");
  if (cuprite.empty()) GTEST_SKIP() << "SOUNDER_TEST_DATA is not set";
  ui->open(cuprite);
  choose("Find Endmembers");
  load_library(real_data_path("hyperspectral/usgs_1995_aviris.sli"));
  // The wavelengths in this cube's header are about three bands too long.
  ui->click(ui->find<QPushButton>("mend wavelengths"));
  EXPECT_NEAR(spectral_of(ui->document()).matching.shift, -30, 5);
  choose("Name by Best Match");
  EXPECT_THAT(names(), Contains(StartsWith("Alunite")));
}

}  // namespace
}  // namespace sounder::test
