#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "core/base/text.h"
#include "core/cluster/deal.h"
#include "core/cluster/description.h"
#include "core/cluster/expressions.h"
#include "core/cluster/launcher.h"
#include "core/data/memory_field.h"
#include "core/lang/parser.h"
#include "tests/support/fields.h"
#include "tests/support/files.h"

namespace sounder::cluster {
namespace {

RC_GTEST_PROP(Wire, ValuesComeBackAndCutOnesAreRefused,
              (const std::map<std::string, std::vector<Index>>& values, int small, double real)) {
  const std::string bytes = pack(values, small, real);
  const auto unpack = [](std::string_view text) {
    std::tuple<std::map<std::string, std::vector<Index>>, int, double> all;
    std::apply(Unpacker(text), all);
    return all;
  };
  RC_ASSERT(unpack(bytes) == std::tuple(values, small, real));
  const auto kept = *rc::gen::inRange<std::size_t>(0, bytes.size());
  RC_ASSERT_THROWS_AS(unpack(bytes.substr(0, kept)), DataError);
}

TEST(Wire, ALengthBeyondTheMessageIsRefused) {
  const std::string bytes = pack(std::uint64_t{1} << 60, 1);
  EXPECT_THROW(Unpacker(bytes).get<std::string>(), DataError);
  EXPECT_THROW(Unpacker(bytes).get<std::vector<double>>(), DataError);
  EXPECT_THROW(Unpacker(bytes).get<int>(), DataError);
  EXPECT_THROW(Unpacker(bytes).get<Precision>(), DataError);
}

std::vector<std::string> messages_in(const std::string& text, std::string& noise) {
  LineReader reader(Direction::from_cluster);
  std::vector<std::string> messages;
  for (const std::string_view line : split(text, '\n')) {
    const LineReader::Line own = reader.read(line);
    noise += own.noise;
    if (own.message) messages.push_back(*own.message);
  }
  return messages;
}

TEST(Lines, MessagesPassBannersEchoesAndCarriageReturns) {
  for (const Index count : {0, 1, 89, 90, 91, 5000, 400'000}) {
    const std::vector<double> values = test::random_values<double>(count, 1, 0, 1);
    const std::string message = pack(values);
    const std::string lines = to_lines(message, Direction::from_cluster);
    std::string text = to_lines("mine", Direction::to_cluster) + "Welcome!\nno line end";
    for (const std::string_view line : split(lines, '\n')) {
      EXPECT_LT(line.size(), 1000U);
      text.append(line).append("\r\n");
    }
    std::string noise;
    EXPECT_TRUE(messages_in(text, noise) == std::vector{message}) << count;
    EXPECT_THAT(noise, testing::EndsWith("Welcome!no line end"));
  }
}

TEST(Lines, DamageIsNoticed) {
  const std::string text =
      to_lines(pack(test::random_values<double>(500, 1, 0, 1)), Direction::from_cluster);
  const std::string line = text.substr(0, text.find('\n') + 1);
  std::string changed = text;
  changed[500] = changed[500] == 'A' ? 'B' : 'A';
  std::string noise;
  for (const std::string& damaged : {changed, line + text, text.substr(line.size())}) {
    EXPECT_THROW(messages_in(damaged, noise), DataError);
  }
}

RC_GTEST_PROP(Deal, PartsAreEvenAndCoverTheBoxInStoredOrder, ()) {
  Box box(*rc::gen::inRange(0, 5));
  for (Range& range : box)
    range = {*rc::gen::inRange<Index>(0, 4), *rc::gen::inRange<Index>(1, 14)};
  const Index most = *rc::gen::inRange<Index>(1, 40);
  const Index cells = cell_count(box);
  const std::vector<std::vector<Box>> parts = deal(box, most);
  RC_ASSERT(std::ssize(parts) == std::min(most, cells));
  std::vector<Box> dealt;
  for (const std::vector<Box>& part : parts) {
    const std::size_t before = dealt.size();
    for (const Box& own : part) std::ranges::move(split_box(own, 1), std::back_inserter(dealt));
    const auto size = static_cast<Index>(dealt.size() - before);
    RC_ASSERT(size > 0);
    RC_ASSERT(size <= std::max(cells * 11 / 10 / std::ssize(parts), cells / std::ssize(parts) + 1));
  }
  RC_ASSERT(dealt == split_box(box, 1));
}

/// Whatever one changed byte makes of a message, it is read or refused with a reason.
void expect_no_crash(const std::string& sound,
                     const std::function<void(const std::string&)>& read) {
  std::mt19937 random(7);
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string bytes = sound;
    bytes[random() % bytes.size()] = static_cast<char>(random());
    try {
      read(bytes);
    } catch (const std::runtime_error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

TEST(Wire, DamagedExpressionsAndDescriptionsAreRefusedOrHarmless) {
  const Catalogue catalogue({}, open_dataset({{test::sample_path("etopo120.cdf")}}));
  const Expr value = parse_expression("ROSE > 0 ? sqrt(ROSE) : ETOPO120Y", *catalogue.data());
  Packer out;
  Workload{cells_of({value}, {}, inside(value, value, {{0, 0}, {1, 5}, {4, 2}})), {value}}.put(
      out, catalogue);
  expect_no_crash(out.bytes, [&](const std::string& bytes) {
    Unpacker in(bytes);
    Workload::take(in, catalogue);
  });
  expect_no_crash(description_of(catalogue), [](const std::string& bytes) {
    dataset_from(bytes, [](FieldInfo info, std::size_t /*number*/) {
      return memory_field(std::move(info), std::vector<float>());
    });
  });
}

TEST(Launcher, TheCommandGetsWhatItLacks) {
  EXPECT_EQ(serving_command(" mpirun -n 4\n"), "mpirun -n 4 sounder --serve");
  EXPECT_EQ(serving_command("ssh a srun /opt/sounder"), "ssh a srun /opt/sounder --serve");
  EXPECT_EQ(serving_command("srun sounder --backend cpu"), "srun sounder --backend cpu --serve");
  EXPECT_EQ(serving_command("ssh a 'srun sounder --serve'"), "ssh a 'srun sounder --serve'");
}

}  // namespace
}  // namespace sounder::cluster
