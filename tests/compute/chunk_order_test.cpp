// Files that are twice as large as what the readers keep inflated.

#include "core/io/chunks/chunk_reader.h"
#include "core/io/open.h"
#include "tests/compute/backend_test.h"
#include "tests/support/chunked_file.h"
#include "tests/support/files.h"

namespace sounder::test {
namespace {

class ChunkOrder : public BackendTest {
 protected:
  void write(Box whole, std::vector<std::size_t> lengths) {
    file.whole = std::move(whole);
    file.lengths = std::move(lengths);
    values.resize(cell_count(file.whole));
    for (std::size_t n = 0; n < values.size(); ++n)
      values[n] = n % 13 == 0 ? NAN : static_cast<float>(n % 1009);
    file.write(file.whole, values.data());
  }

  /// By plain loops. An axis of the result has `sizes` indices, and a cell's index wraps round it.
  std::vector<double> means(const std::array<Index, 4>& sizes) const {
    std::vector<double> sums(sizes[0] * sizes[1] * sizes[2] * sizes[3]);
    std::vector<double> counts(sums.size());
    const float* value = values.data();
    for (const Box& row : split_box(file.whole, file.whole[3].count)) {
      Index first = 0;
      for (int d = 0; d < 3; ++d) first = (first + row[d].begin % sizes[d]) * sizes[d + 1];
      for (Index x = 0; x < row[3].count; ++x, ++value) {
        if (std::isnan(*value)) continue;
        sums[first + (sizes[3] > 1 ? x : 0)] += *value;
        ++counts[first + (sizes[3] > 1 ? x : 0)];
      }
    }
    std::ranges::transform(sums, counts, sums.begin(), std::divides());
    return sums;
  }

  /// On a file that is opened afresh, so that nothing of it is in memory.
  void expect_once(const std::string& text, const std::array<Index, 4>& sizes) {
    limit_memory(std::size_t{1} << 31);
    const DatasetPtr data = open_dataset({{file.path}});
    const Index before = io::ChunkReader::inflations();
    EXPECT_TRUE(same_values(evaluate(text, *data), means(sizes), 1e-9)) << text;
    EXPECT_EQ(io::ChunkReader::inflations() - before, file.chunks()) << text;
  }

  void expect_all_once(std::vector<std::size_t> lengths) {
    write({{0, 48}, {0, 4}, {0, 240}, {0, 270}}, std::move(lengths));
    expect_once("mean(v)", {1, 1, 1, 1});
    expect_once("mean(v, along: time)", {1, 4, 240, 270});
    expect_once("average(v, along: time)", {1, 4, 240, 270});
    expect_once("mean(v, along: z)", {48, 1, 240, 270});
    expect_once("mean(2 * v, along: y) / 2", {48, 4, 1, 270});
    expect_once("mean(v, along: x)", {48, 4, 240, 1});
    expect_once("mean(v, along: x, along: y)", {48, 4, 1, 1});
    expect_once("mean(v, along: time, along: x, along: y)", {1, 4, 1, 1});
    expect_once("mean(v, by: month)", {12, 4, 240, 270});
    expect_once("mean(v, by: month, along: x, along: y)", {12, 4, 1, 1});
  }

  SmallReaderCaches small;
  TempDir dir;
  ChunkedFile file{dir / "a.nc"};
  std::vector<float> values;
};

TEST_P(ChunkOrder, ReductionsInflatePlanesOnce) { expect_all_once({1, 1, 240, 270}); }

TEST_P(ChunkOrder, ReductionsInflateChunksAlongTimeOnce) { expect_all_once({48, 2, 25, 32}); }

TEST_P(ChunkOrder, ReductionsInflateBricksOnce) { expect_all_once({7, 3, 100, 100}); }

TEST_P(ChunkOrder, AResultOfSeveralBlocksInflatesEachChunkOnce) {
  write({{0, 2}, {0, 6}, {0, 1000}, {0, 1000}}, {1, 6, 500, 500});
  expect_once("mean(v, along: time)", {1, 6, 1000, 1000});
}

TEST_P(ChunkOrder, OneMonthOfAClimatologyInflatesEachChunkOnce) {
  write({{0, 36}, {0, 1}, {0, 100}, {0, 90}}, {20, 1, 32, 32});
  // Too little to work all months out at once.
  limit_memory(4 << 20);
  const DatasetPtr data = open_dataset({{file.path}});
  const Index before = io::ChunkReader::inflations();
  const std::vector<double> all = means({12, 1, 100, 90});
  const Expr months = parse_expression("mean(v, by: month)", *data);
  EXPECT_TRUE(same_values(evaluate(months, nullptr, {{"month", {4, 1}}}),
                          {all.begin() + 36'000, all.begin() + 45'000}, 1e-9));
  EXPECT_EQ(io::ChunkReader::inflations() - before, file.chunks());
}

INSTANTIATE_TEST_SUITE_P(On, ChunkOrder, testing::Values("cpu", "cuda"),
                         [](const auto& own) { return own.param; });

}  // namespace
}  // namespace sounder::test
