#include "core/io/products/product.h"
#include "tests/fuzz/fuzz.h"

/// The first line is a raster's name, and the rest its scene's metadata.
void sounder::fuzz::try_input(std::string_view bytes) {
  const std::string file(bytes.substr(0, bytes.find('\n')));
  for (const products::Product* product : {&products::landsat, &products::sentinel2}) {
    try {
      const products::Items items = product->parse(bytes.substr(file.size()));
      require(items.empty() || (items.contains("scene") && items.contains("time")));
      const auto name = product->name_of(file);
      io::Notices notices;
      const auto layer = name ? product->layer(*name, items, notices) : std::nullopt;
      require(!layer || (std::isfinite(layer->scale) && std::isfinite(layer->offset)));
    } catch (const DataError& error) {
      // Not passed on, since it names no file: the parser's caller adds that.
      require(error.what()[0] != 0);
    }
  }
}
