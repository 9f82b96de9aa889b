#include "tests/io/sample_files.h"

namespace sounder::test {
namespace {

using Csv = FileTest;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Csv, EveryWayOfSavingATableGivesTheSameSpectra) {
  for (const char* text :
       {"band,wavelength_um,tree,dry soil\n1,0.4,0.25,1\n2,0.5,,-0.5\n",
        "band;wavelength_um;tree;dry soil\r\n1;0,4;0,25;1\r\n2;0,5;#N/A;-0,5",
        "\xef\xbb\xbfWavelength (nm)\ttree\tdry soil\r400\t0,25\t1\r500\tNaN\t-5E-1\r",
        "Spectra, May\n2024\n\n,,\nwavelength,tree,dry soil,\n400,0.25,1,\n,,\n500,NA,-0.5,\n",
        "wavelength [nm], tree ,\"dry soil\"\n\n400, 0.25 ,1\n500,,-0.5\n\nSource: us\n",
        "wavelength,tree,dry soil\nnm,-,-\n400,\"0,25\",1\n500,,\"\u22120,5\"\n",
        "band,wavelength_nm,tree,note,dry soil\nB1,400,0.25,,1\nB2,500,,\"wet, 2 cm\",-0.5\n",
        ",wavelength_nm,tree,dry soil\n0,400,0.25,1\n1,500,,-0.5\n",
        "wavelength_nm  tree  \"dry soil\"\n  400  0.25  1\n  500  nan  -0.5\n"}) {
    SCOPED_TRACE(text);
    const auto d = open(file("a.csv", text));
    EXPECT_THAT(d->find_axis("spectrum")->labels, ElementsAre("tree", "dry soil"));
    EXPECT_THAT(values(d, "band"), are({400, 500}));
    EXPECT_THAT(values(d, "data"), are({0.25, gap, 1, -0.5}));
  }
}

TEST_F(Csv, ReadsUtf16AndLatin1) {
  const std::u16string wide = u"\ufeffband\tforêt\r\n1\t2\r\n";
  for (const std::string& bytes :
       {bytes_of(std::vector(wide.begin(), wide.end())), std::string("band,for\xeat\n1,2\n")}) {
    EXPECT_THAT(open(file("a.txt", bytes))->find_axis("spectrum")->labels, ElementsAre("forêt"));
  }
}

TEST_F(Csv, ReadsTablesWithNumbersForNamesOrNoHeader) {
  const auto numbered = open(file("a.csv", "band,1,2\n1,0.5,0.25\n"));
  EXPECT_THAT(numbered->find_axis("spectrum")->labels, ElementsAre("1", "2"));
  const auto bare = open(file("b.csv", "400,1\n500,2\n600,3\n"));
  EXPECT_THAT(values(bare, "band"), are({400, 500, 600}));
  EXPECT_THAT(values(bare, "data"), are({1, 2, 3}));
  EXPECT_THAT(values(open(file("c.csv", "tree\n0.5\n0.25\n")), "data"), are({0.5, 0.25}));
}

TEST_F(Csv, NamesTheCellThatItCannotRead) {
  EXPECT_THAT(refusal({file("a.csv", "band,a,b\n1,0.5,O.2\n2,0.5,0.2\n")}),
              HasSubstr("line 2, column 3: \"O.2\""));
  EXPECT_THAT(refusal({file("a.csv", "band,a\n1,0.5\n2,0,5\n")}),
              HasSubstr("line 3 has 3 cells instead of 2"));
  EXPECT_THAT(refusal({file("a.csv", "band,a,b\n1,0.5,0.5\n2,0.")}),
              HasSubstr("line 3 has 2 cells instead of 3"));
  EXPECT_THAT(refusal({file("a.csv", "band\ta\n1\t1,234\n")}), HasSubstr("decimals or thousands"));
  EXPECT_THAT(refusal({file("a.csv", "just words\n")}), HasSubstr("no rows of numbers"));
}

}  // namespace
}  // namespace sounder::test
