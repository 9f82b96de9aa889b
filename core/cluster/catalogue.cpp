#include "core/cluster/catalogue.h"

#include <algorithm>
#include <atomic>
#include <set>

#include "core/cluster/description.h"
#include "core/cluster/wire.h"
#include "core/geo/weights.h"

namespace sounder::cluster {
namespace {

/// By `Measure`.
constexpr std::array kMeasureRecipes{Recipe::Kind::area, Recipe::Kind::volume, Recipe::Kind::depth,
                                     Recipe::Kind::thickness, Recipe::Kind::once};

/// All live catalogues. This is the only way from a field back to its data set.
class CatalogueRegistry {
 public:
  static CatalogueRegistry& instance() {
    static CatalogueRegistry only;
    return only;
  }

  void add(const CataloguePtr& catalogue) {
    const std::lock_guard lock(mutex_);
    std::erase_if(entries_, [](const auto& entry) { return entry.expired(); });
    entries_.push_back(catalogue);
  }

  CataloguePtr find(const std::function<bool(const Catalogue&)>& wanted) {
    const std::lock_guard lock(mutex_);
    for (const auto& entry : entries_) {
      CataloguePtr own = entry.lock();
      if (own && wanted(*own)) return own;
    }
    return nullptr;
  }

 private:
  std::mutex mutex_;
  std::vector<std::weak_ptr<const Catalogue>> entries_;
};

/// Returns `known[key]`, making it if need be. `make` runs without the lock, since it may wait for
/// a file or a cluster.
template <class Map, class Make>
auto remembered(std::mutex& mutex, Map& known, const typename Map::key_type& key, Make make) {
  std::unique_lock lock(mutex);
  if (const auto found = known.find(key); found != known.end()) return found->second;
  lock.unlock();
  auto value = make();
  lock.lock();
  return known.try_emplace(key, std::move(value)).first->second;
}

}  // namespace

Origin Origin::of(Source source, std::shared_ptr<Connection> home) {
  static std::atomic<std::uint64_t> last_handle{0};
  return {std::move(source), ++last_handle, std::move(home)};
}

DatasetPtr Catalogue::enter(Origin origin, DatasetPtr data) {
  const auto catalogue = std::make_shared<const Catalogue>(std::move(origin), std::move(data));
  CatalogueRegistry::instance().add(catalogue);
  return {catalogue, catalogue->data().get()};
}

DatasetPtr Catalogue::enter_renamed(const Dataset& original, DatasetPtr renamed) {
  const CataloguePtr known = holding(original);
  if (!known) return renamed;
  const auto catalogue = std::make_shared<Catalogue>(known->origin(), renamed);
  // If the numbering differs, the copy gets no catalogue, and all work on it stays in this process.
  if (catalogue->fields_.size() != known->fields_.size() ||
      catalogue->axes_.size() != known->axes_.size()) {
    return renamed;
  }
  catalogue->original_ = known;
  CatalogueRegistry::instance().add(catalogue);
  return {catalogue, catalogue->data().get()};
}

CataloguePtr Catalogue::holding(const Field& field) {
  // Every data set with that axis has a coordinate of this id.
  if (field.grid().rank() == 1 && field.name() == field.grid().axes[0]->name) return nullptr;
  const CataloguePtr found = CatalogueRegistry::instance().find(
      [&](const Catalogue& own) { return own.number_of(field).has_value(); });
  return !found && field.pin() != nullptr ? holding(*field.pin()->parent) : found;
}

CataloguePtr Catalogue::holding(const Dataset& data) {
  return CatalogueRegistry::instance().find(
      [&](const Catalogue& own) { return own.data().get() == &data; });
}

Catalogue::Catalogue(Origin origin, DatasetPtr data)
    : origin_(std::move(origin)), data_(std::move(data)), axes_(data_->axes) {
  std::set<const void*> seen;
  for (const AxisPtr& axis : axes_) seen.insert(axis.get());
  const std::function<void(const FieldPtr&)> list = [&](const FieldPtr& field) {
    if (!field || !seen.insert(field.get()).second) return;
    for (const auto part : kGeometryParts) list(field->info().geometry.*part);
    for (const AxisPtr& axis : field->grid().axes) {
      if (seen.insert(axis.get()).second) axes_.push_back(axis);
    }
    numbers_.try_emplace(field->id(), fields_.size());
    fields_.push_back(field);
  };
  std::ranges::for_each(data_->variables, list);
  std::ranges::for_each(data_->auxiliary, list);
  list(data_->cube);
}

std::uint64_t Catalogue::fingerprint() const {
  if (original_) return original_->fingerprint();
  const std::lock_guard lock(mutex_);
  if (fingerprint_ == 0) fingerprint_ = fingerprint_of(description_of(*this));
  return fingerprint_;
}

std::optional<std::size_t> Catalogue::number_of(const Field& field) const {
  const auto found = numbers_.find(field.id());
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::size_t> Catalogue::number_of(const Axis& axis) const {
  for (std::size_t n = 0; n < axes_.size(); ++n) {
    if (axes_[n]->name == axis.name && axes_[n]->size == axis.size) return n;
  }
  return std::nullopt;
}

std::optional<Recipe> Catalogue::recipe_of(const Field& field) const {
  if (const auto number = number_of(field)) return Recipe{Recipe::Kind::listed, *number};
  if (const Pin* pin = field.pin()) {
    std::optional<Recipe> recipe = recipe_of(*pin->parent);
    if (recipe) recipe->pins.emplace_back(pin->dimension, pin->index);
    return recipe;
  }
  if (field.is_computed()) return std::nullopt;
  return remembered(mutex_, recipes_, field.id(), [&] { return guess_recipe(field); });
}

// Equal ids mean equal values, so a guess that gives the id is right.
std::optional<Recipe> Catalogue::guess_recipe(const Field& field) const {
  const std::vector<AxisPtr>& own = field.grid().axes;
  if (const auto axis = own.size() == 1 ? number_of(*own[0]) : std::nullopt) {
    for (const Recipe::Kind kind : {Recipe::Kind::coordinate, Recipe::Kind::index}) {
      if (derived(kind, *axis)->id() == field.id()) return Recipe{kind, *axis};
    }
  }
  const std::optional<Measure> measure = measure_of(field);
  if (!measure) return std::nullopt;
  const Recipe::Kind kind = kMeasureRecipes.at(static_cast<std::size_t>(*measure));
  for (std::size_t n = 0; n < fields_.size(); ++n) {
    const auto has = [&](const AxisPtr& axis) { return fields_[n]->grid().position(axis->name); };
    try {
      if (std::all_of(own.begin(), own.end(), has) && derived(kind, n)->id() == field.id()) {
        return Recipe{kind, n};
      }
    } catch (const DataError&) {
      continue;  // that field has no such measure
    }
  }
  return std::nullopt;
}

FieldPtr Catalogue::derived(Recipe::Kind kind, std::size_t number) const {
  const bool of_axis = kind == Recipe::Kind::coordinate || kind == Recipe::Kind::index;
  require(number < (of_axis ? axes_.size() : fields_.size()));
  if (kind == Recipe::Kind::listed) return fields_[number];
  return remembered(mutex_, derived_, {kind, number}, [&] {
    if (of_axis)
      return (kind == Recipe::Kind::index ? index_field : coordinate_field)(axes_[number]);
    const auto measure = std::ranges::find(kMeasureRecipes, kind) - kMeasureRecipes.begin();
    FieldPtr field = cell_measure(fields_[number]->info(), static_cast<Measure>(measure));
    if (!field) throw DataError(fields_[number]->name() + " has no depths");
    return field;
  });
}

FieldPtr Catalogue::follow(const Recipe& recipe) const {
  FieldPtr field = derived(recipe.kind, recipe.number);
  for (const auto& [dimension, index] : recipe.pins) {
    const Grid& grid = field->grid();
    require(dimension < grid.rank() && index >= 0 && index < grid.axes[dimension]->size);
    field = pinned_field(field, dimension, index);
  }
  return field;
}

}  // namespace sounder::cluster
