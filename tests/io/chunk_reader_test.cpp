#include "core/io/chunks/chunk_reader.h"

#include <gtest/gtest.h>

#include <cmath>
#include <future>
#include <random>

#include "core/io/open.h"
#include "tests/support/chunked_file.h"
#include "tests/support/files.h"

namespace sounder::test {
namespace {

using io::ChunkReader;

class Inflating : public testing::Test {
 protected:
  Index below(Index count) { return static_cast<Index>(random() % count); }

  Box any_box() {
    Box box = file.whole;
    for (Range& range : box) {
      range.begin = below(range.count);
      range.count = 1 + below(range.count - range.begin);
    }
    return box;
  }

  /// Each cell of `part` holds its number there, modulo `period`.
  template <class T>
  FieldPtr write(const Box& part, Index period) {
    std::vector<T> values(cell_count(part));
    for (Index n = 0; n < std::ssize(values); ++n) values[n] = static_cast<T>(n % period);
    file.write(part, values.data());
    return open_dataset({{file.path}})->find("v");
  }

  std::vector<double> numbers(const Box& box, Index period) const {
    std::vector<double> all;
    for (const Box& row : split_box(box, box.back().count)) {
      for (Index n = 0; n < cell_count(row); ++n)
        all.push_back(static_cast<double>((io::offset_in(file.whole, row) + n) % period));
    }
    return all;
  }

  TempDir dir;
  ChunkedFile file{dir / "a.nc", {{0, 4}, {0, 100}, {0, 90}}, {1, 100, 90}};
  std::mt19937 random{1};
};

TEST_F(Inflating, GivesAnyBoxOfAnyStorageToSeveralThreadsAtOnce) {
  constexpr Index kPeriod = 113;
  for (int round = 0; round < 96; ++round) {
    file = {file.path, {}, {}, std::array{NC_BYTE, NC_SHORT, NC_FLOAT, NC_DOUBLE}.at(round % 4)};
    file.shuffled = (round & 4) != 0;
    file.checked = (round & 8) != 0;
    file.big_endian = (round & 16) != 0;
    for (Index d = 0, rank = 1 + below(4); d < rank; ++d) {
      file.whole.push_back({0, 2 + below(d + 1 < rank ? 9 : 3000 / (rank * rank))});
      file.lengths.push_back(1 + below(file.whole.back().count));
    }
    const FieldPtr field = round % 4 == 0   ? write<std::int8_t>(file.whole, kPeriod)
                           : round % 4 == 1 ? write<std::int16_t>(file.whole, kPeriod)
                           : round % 4 == 2 ? write<float>(file.whole, kPeriod)
                                            : write<double>(file.whole, kPeriod);
    const Index before = ChunkReader::inflations();
    EXPECT_EQ(read_values(*field, file.whole), numbers(file.whole, kPeriod)) << "round " << round;
    EXPECT_EQ(ChunkReader::inflations() - before, file.chunks());
    std::vector<std::future<void>> readers(6);
    for (std::future<void>& reader : readers) {
      reader = std::async(std::launch::async, [&, box = any_box()] {
        EXPECT_EQ(read_values(*field, box), numbers(box, kPeriod)) << "round " << round;
      });
    }
  }
}

TEST_F(Inflating, AChunkThatWasNeverWrittenIsMissing) {
  const FieldPtr field = write<float>({{0, 3}, {0, 100}, {0, 90}}, 1000);
  const auto cells = read_values(*field, file.whole);
  EXPECT_EQ(cells[26'999], 999);
  EXPECT_EQ(std::ranges::count_if(cells, [](double cell) { return std::isnan(cell); }), 9000);
}

TEST_F(Inflating, AWalkAcrossChunksThatOutgrowMemoryInflatesEachTwiceAtMost) {
  constexpr Index kPeriod = 1009;
  const SmallReaderCaches small;
  file.whole = {{0, 40}, {0, 500}, {0, 400}};
  file.lengths = {3, 500, 150};
  const FieldPtr field = write<float>(file.whole, kPeriod);
  const Index before = ChunkReader::inflations();
  for (Index row = 0; row < 500; row += 50) {
    const Box box{{0, 40}, {row, 3}, {row / 10, 300}};
    ASSERT_EQ(read_values(*field, box), numbers(box, kPeriod));
  }
  EXPECT_LE(ChunkReader::inflations() - before, 2 * file.chunks());
}

}  // namespace
}  // namespace sounder::test
