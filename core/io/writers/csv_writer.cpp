#include "core/io/writers/cell_table.h"
#include "core/io/writers/formats.h"

namespace sounder::io {
namespace {

class CsvWriter final : public Writer {
 public:
  CsvWriter(const std::string& path, const FieldInfo& info)
      : table_(path, info, {info.name}, CellTable::Rows::all), precision_(info.precision) {}

  void write(const Box& block, const void* values) override {
    table_.write(block, {{values, precision_}});
  }
  void finish() override { table_.finish(); }

 private:
  CellTable table_;
  Precision precision_;
};

}  // namespace

std::unique_ptr<Writer> csv_writer(const std::string& path, const Output& output) {
  return std::make_unique<CsvWriter>(path, output.info);
}

}  // namespace sounder::io
