#include <fmt/core.h>
#include <zlib.h>

#include <filesystem>
#include <numeric>

#include "tests/io/sample_files.h"

namespace sounder::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Envi : public FileTest {
 protected:
  template <class T>
  void check_type(int code) const {
    const std::vector<T> cells{std::numeric_limits<T>::lowest(), 1, std::numeric_limits<T>::max()};
    std::string bytes = bytes_of(cells);
    for (const int order : {0, 1}) {
      const auto d =
          open(envi(1, 1, 3, bytes,
                    {fmt::format("data type = {}", code), fmt::format("byte order = {}", order)}));
      EXPECT_THAT(values(d, "data"), are({cells.begin(), cells.end()})) << code << " " << order;
      for (auto at = bytes.begin(); at != bytes.end(); at += sizeof(T))
        std::reverse(at, at + sizeof(T));
    }
  }

  /// The band axis of a cube of one pixel.
  DatasetPtr spectrum(Index bands, const std::vector<std::string>& more) const {
    return open(envi(bands, 1, 1, std::string(bands, '\1'), more));
  }

  /// Adds a gzip member to a.img.
  void deflate(std::string_view bytes, const char* mode = "wb1") const {
    gzFile out = gzopen((dir / "a.img").c_str(), mode);
    gzwrite(out, bytes.data(), bytes.size());
    gzclose(out);
  }
};

TEST_F(Envi, ReadsEveryRealTypeInBothByteOrders) {
  check_type<std::uint8_t>(1);
  check_type<std::int16_t>(2);
  check_type<std::int32_t>(3);
  check_type<float>(4);
  check_type<double>(5);
  check_type<std::uint16_t>(12);
  check_type<std::uint32_t>(13);
  check_type<std::int64_t>(14);
  check_type<std::uint64_t>(15);
  EXPECT_THAT(refusal({envi(1, 1, 1, "12345678", {"data type = 6"})}), HasSubstr("complex"));
}

TEST_F(Envi, FindsThePartnerOfEitherFile) {
  const std::string header = read_file(envi(1, 1, 1, "\1"));
  const std::vector<std::pair<std::string, std::string>> pairs{
      {"b.hdr", "b"},     {"c.img.hdr", "c.img"},          {"D.HDR", "D.IMG"},
      {"e.Hdr", "E.bil"}, {"forêt 1.hdr", "forêt 1.cube"}, {"f.v1.2.hdr", "f.v1.2"},
      {"g.hdr", "g.rfl"}};
  for (const auto& [header_name, data_name] : pairs) {
    for (const std::string& path : {file(header_name, header), file(data_name, "\7")}) {
      EXPECT_THAT(values(open(path), "data"), are({7})) << path;
    }
  }
}

TEST_F(Envi, DoesNotTakeANamesakeForTheData) {
  const std::string header = envi(1, 1, 2, "\1\2");
  file("a.csv", "band,tree\n1,5\n");
  file("a.png", "no");
  file("a.dat", "longer");
  EXPECT_THAT(values(open(header), "data"), are({1, 2}));
  EXPECT_THAT(values(open(dir / "a.csv"), "data"), are({5}));
  EXPECT_THAT(refusal({dir / "a.png"}), HasSubstr("not a known format"));
  EXPECT_THAT(refusal({file("alone.hdr", read_file(header))}), HasSubstr("no data file"));
}

TEST_F(Envi, ReadsHeadersAsPeopleTypeThem) {
  file("a.img", std::string("\0\1\0\2", 4));
  const auto d = open(file(
      "a.hdr",
      "\xef\xbb\xbf"
      "ENVI \r\n; bands = 9\r\nDescription = {caf\xe9,\r\n lines = 7 {x} }\r\n"
      "SAMPLES=1\r\n\tLines   =\t1 ; rows\r\nbands = 2.0\r\nsensor type =\r\nData  Type = 12\r\n"
      "interleave =\u00a0BIP\r\nheaderoffset = 0\r\nbyte order = 1\r\nwavelength units = nm\r\n"
      "wavelength =\r\n{\r\n 400,\r\n; 450,\r\n 500,\r\n}\r\nbbl = {}\r\n"));
  EXPECT_THAT(values(d, "data"), are({1, 2}));
  EXPECT_THAT(values(d, "band"), are({400, 500}));
  EXPECT_EQ(d->attributes[0].value, "café, lines = 7 {x}");
  EXPECT_THAT(d->notices, IsEmpty());
}

TEST_F(Envi, SaysWhatItAssumes) {
  file("a.img", bytes_of<std::int16_t>({1, 2, 3, 4}));
  const auto d = open(file("a.hdr", "ENVI\nsamples = 2\nlines = 1\nbands = 2\ndata type = 2\n"));
  EXPECT_THAT(values(d, "b2"), are({3, 4}));
  EXPECT_THAT(d->notices, ElementsAre(HasSubstr("little-endian"), HasSubstr("header offset"),
                                      HasSubstr("BSQ")));
  EXPECT_THAT(open(envi(1, 1, 1, "1", {"data ignore value: 0"}))->notices, tells("are ignored"));
  EXPECT_THAT(open(envi(1, 1, 1, "12"))->notices, tells("describes only 1"));
}

TEST_F(Envi, RefusesHeadersThatDoNotTell) {
  EXPECT_THAT(refusal({envi(1, 1, 1, "1", {"description = {open", "bbl = {1}"})}),
              HasSubstr("never closed"));
  EXPECT_THAT(refusal({envi(1, 1, 1, "1", {"interleave = bxq"})}), HasSubstr("bxq"));
  EXPECT_THAT(refusal({envi(1, 1, 1, "1", {"byte order = 2"})}), HasSubstr("0 or 1"));
  EXPECT_THAT(refusal({envi(1, -1, 1, "1")}), HasSubstr("lines = -1"));
  EXPECT_THAT(refusal({envi(1, 1, 1, "1", {"major frame offsets = {4, 0}"})}),
              HasSubstr("frame offsets"));
  EXPECT_THAT(refusal({file("a.hdr", "ENVI\nsamples = 1\nlines = 1\nbands = 1\n")}),
              HasSubstr("no \"data type\""));
}

TEST_F(Envi, HonoursTheOffsetAndRefusesShortData) {
  EXPECT_THAT(
      values(open(envi(1, 1, 1, std::string("abc\5\0", 5), {"header offset = 3", "data type = 2"})),
             "data"),
      are({5}));
  EXPECT_THAT(refusal({envi(2, 3, 4, "12345", {"header offset = 100"})}),
              AllOf(HasSubstr("a.img"), HasSubstr("expected 124 bytes, but it has 5")));
}

TEST_F(Envi, ReadsAnywhereInCompressedDataOfSeveralMembers) {
  std::vector<std::int32_t> cells(1 + 4 * 500 * 500);
  std::iota(cells.begin(), cells.end(), -1);
  const std::string bytes = bytes_of(cells);
  const std::string header =
      envi(4, 500, 500, "", {"data type = 3", "file compression = 1", "header offset = 4"});
  deflate(bytes.substr(0, 1'500'001));
  EXPECT_THAT(refusal({header}), HasSubstr("expected 4000004 bytes, but it inflates to 1500001"));
  deflate(bytes.substr(1'500'001), "ab1");
  const auto d = open(header);
  for (const Index band : {3, 0, 2, 1, 1}) {
    const double first = static_cast<double>(band) * 250'000 + 499 * 500;
    EXPECT_THAT(read_values(*d->cube, {{band, 1}, {499, 1}, {0, 2}}), are({first, first + 1}));
  }
  EXPECT_TRUE(values(d, "data") == std::vector<double>(cells.begin() + 1, cells.end()));
}

TEST_F(Envi, RefusesCompressedDataWithAWrongChecksum) {
  const std::string header = envi(1, 1, 4, "", {"file compression = 1"});
  deflate("abcd", "wb0");
  std::string bytes = read_file(dir / "a.img");
  bytes[bytes.find("abcd")] = 'x';
  file("a.img", bytes);
  EXPECT_THAT([&] { values(open(header), "data"); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("damaged")));
}

TEST_F(Envi, MasksFirstAndThenGivesPhysicalValues) {
  const auto d =
      open(envi(2, 1, 2, bytes_of<std::int16_t>({-9, 10, 20, -9}),
                {"data type = 2", "data ignore value = -9.0e+00", "data gain values = {2, 3}",
                 "data offset values = {5, -69}", "reflectance scale factor = 100"}));
  EXPECT_THAT(values(d, "data"), are({gap, 0.25, -0.09F, gap}));
}

TEST_F(Envi, MatchesIgnoreValuesInTheStoredType) {
  const auto rounded =
      open(envi(1, 1, 2, bytes_of<float>({std::numeric_limits<float>::lowest(), 1}),
                {"data type = 4", "data ignore value = -3.40282e+38"}));
  EXPECT_THAT(values(rounded, "data"), are({gap, 1}));
  const auto unfit = open(envi(1, 1, 1, "\xf1", {"data ignore value = -9999"}, "b"));
  EXPECT_THAT(values(unfit, "data"), are({241}));
  EXPECT_THAT(unfit->notices, tells("uint8 can't hold"));
}

TEST_F(Envi, BadBandsAreMissingAndTheUserCanMarkMore) {
  const auto d = spectrum(3, {"bbl = {0, 1.0, 1}"});
  EXPECT_THAT(values(d, "data"), are({gap, 1, 1}));
  EXPECT_THAT(d->default_bands, ElementsAre(1));
  const auto marked = open_dataset({.paths = d->paths, .bad_bands = {1}});
  EXPECT_THAT(values(marked, "data"), are({gap, gap, 1}));
  EXPECT_THAT(values(marked, "b2"), are({gap}));
  EXPECT_THAT(marked->find_axis("band")->bad, ElementsAre(0, 1));
  EXPECT_THAT(spectrum(3, {"bbl = {0, 1}"})->notices, tells("2 items instead of 3"));
}

TEST_F(Envi, GivesWavelengthsInNanometres) {
  struct Case {
    std::vector<std::string> header;
    std::string notice;
  };
  for (const Case& c : std::vector<Case>{
           {{"wavelength = {0.4, 0.5, 2.5}", "wavelength units = Micrometers"}, ""},
           {{"wavelength = {0.4, 0.5, 2.5}", "wavelength units = \xb5m"}, ""},
           {{"wavelength = {25000, 20000, 4000}", "wavelength units = Wavenumber"}, "cm⁻¹"},
           {{"wavelength = {25000, 20000, 4000}"}, "taken to be in cm⁻¹"},
           {{"wavelength = {0.4, 0.5, 2.5}"}, "taken to be in µm"},
           {{"wavelength = {0.4, 0.5, 2.5}", "wavelength units = Nanometers"}, "taken to be in µm"},
           {{"wavelength = {400, 500, 2500}", "wavelength units = Nanomters"}, "taken to be in nm"},
           {{"band names = {400.0 Nanometers, 500 nm, 2500nm}"}, "from the band names"},
           {{"band names = {Resize (Band 1:a) (0.4), Resize (Band 2:a) (0.5), Band 3 (2.5)}"},
            "from the band names"}}) {
    const auto d = spectrum(3, c.header);
    EXPECT_THAT(values(d, "band"), are({400, 500, 2500})) << c.header[0];
    EXPECT_EQ(d->find_axis("band")->units, "nm");
    EXPECT_THAT(d->notices, c.notice.empty() ? IsEmpty() : tells(c.notice));
  }
  EXPECT_THAT(spectrum(3, {"wavelength = {600, 700, 690}"})->notices, tells("step backwards"));
  for (const char* other : {"band names = {Band 1, Band 2, Band 3}",
                            "band names = {1990, 1995, 2000}", "wavelength = {1, 2, 3}"}) {
    EXPECT_EQ(spectrum(3, {other})->find_axis("band")->units, "") << other;
  }
}

TEST_F(Envi, ChoosesSensibleDefaultBands) {
  const std::string visible = "wavelength = {400, 465, 555, 650, 900}";
  EXPECT_THAT(spectrum(5, {visible, "default bands = {5, 4, 3}"})->default_bands,
              ElementsAre(4, 3, 2));
  EXPECT_THAT(spectrum(5, {visible, "default bands = {}"})->default_bands, ElementsAre(3, 2, 1));
  EXPECT_THAT(spectrum(5, {visible, "default bands = {0, 1, 29}"})->default_bands,
              ElementsAre(3, 2, 1));
  EXPECT_THAT(spectrum(3, {"wavelength = {2000, 2100, 2200}"})->default_bands, ElementsAre(1));
  EXPECT_THAT(spectrum(3, {})->default_bands, ElementsAre(0, 1, 2));
  EXPECT_THAT(spectrum(4, {"band names = {Blue, Green, Red, NIR}"})->default_bands,
              ElementsAre(2, 1, 0));
}

TEST_F(Envi, PlacesPixelCentresByMapInfo) {
  const auto utm = open(
      envi(1, 2, 2, "1234",
           {"map info = {UTM, 1.5, 2, 1000, 5000, 30, 20, units=Feet, 11, North, rotation=0}"}));
  EXPECT_THAT(values(utm, "x"), are({1000, 1030}));
  EXPECT_THAT(values(utm, "y"), are({5010, 4990}));
  EXPECT_EQ(utm->find_axis("x")->units, "ft");
  EXPECT_FALSE(utm->find_axis("y")->points_down);
  const auto degrees =
      open(envi(1, 1, 1, "1", {"map info = {Geographic Lat/Lon, 1, 1, -45, 20, 2, 2, WGS-84}"}));
  EXPECT_EQ(degrees->find_axis("y")->units, "degrees_north");
  EXPECT_THAT(degrees->find_axis("y")->bounds, are({20, 18}));
}

TEST_F(Envi, CarriesARotationInTheTransform) {
  const auto d = open(
      envi(1, 2, 2, "1234",
           {"map info = {UTM, 2, 1, 100, 200, 10, 20, 12, North, rotation=90, units=Meters}"}));
  // Turned a quarter anticlockwise, columns run north and rows east.
  const auto t = d->cube->info().geometry.projection->transform;
  EXPECT_THAT(std::vector(t.begin(), t.end()), are({110, 0, 20, 195, 10, 0}, 1e-9));
  EXPECT_THAT(d->find_axis("x")->values, IsEmpty());
  EXPECT_TRUE(d->find_axis("y")->points_down);
}

TEST_F(Envi, DatedBandsAreTimes) {
  const auto d = spectrum(3, {"band names = {1970-01-02, NDVI_1970.02.01, X19710101}"});
  EXPECT_EQ(axes_of(d, "data"), "time:time y:y x:x");
  EXPECT_THAT(values(d, "time"), are({1, 31, 365}));
  EXPECT_EQ(d->find_axis("time")->units, "days since 1970-01-01");
  EXPECT_THAT(d->default_bands, ElementsAre(0));
  EXPECT_EQ(axes_of(spectrum(2, {"band names = {20130914_B1, 20130914_B2}"}), "data"),
            "band:band y:y x:x");
}

TEST_F(Envi, GivesTheLegendOfAClassification) {
  const auto d = spectrum(
      1, {"file type = ENVI Classification", "classes = 2",
          "class names = {Unclassified, Dry grass}", "class lookup = {0, 0, 0, 255, 128, 1}"});
  std::vector<std::string> texts;
  for (const Attribute& entry : d->cube->info().attributes) texts.push_back(entry.value);
  EXPECT_THAT(texts, ElementsAre("0, 1", "Unclassified Dry_grass", "#000000 #ff8001"));
}

TEST_F(Envi, ReadsASpectralLibrary) {
  const auto d =
      open(envi(1, 2, 3, "\1\2\3\4\5\6",
                {"file type = ENVI Spectral Library", "spectra names = {tree, road}",
                 "wavelength = {400, 500, 600}", "bbl = {1, 0, 1}", "band names = {Library}"}));
  EXPECT_EQ(axes_of(d, "data"), "spectrum:other band:band");
  EXPECT_THAT(values(d, "data"), are({1, gap, 3, 4, gap, 6}));
  EXPECT_THAT(d->find_axis("spectrum")->labels, ElementsAre("tree", "road"));
  EXPECT_EQ(d->cube, nullptr);
}

}  // namespace
}  // namespace sounder::test
