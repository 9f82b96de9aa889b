// From a coordinate system to WGS 84 and back, on any number of threads.

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <vector>

#include "core/base/error.h"
#include "plugins/proj/context.h"

namespace sounder::proj {
namespace {

/// What one thread transforms with.
struct Transformer {
  Context context = make_context();
  Object to_wgs84;

  void apply(PJ_DIRECTION direction, std::span<double> x, std::span<double> y) const {
    constexpr std::size_t kStride = sizeof(double);
    proj_trans_generic(to_wgs84.get(), direction, x.data(), kStride, x.size(), y.data(), kStride,
                       y.size(), nullptr, 0, 0, nullptr, 0, 0);
    proj_errno_reset(to_wgs84.get());
    for (std::size_t n = 0; n < x.size(); ++n) {
      if (!std::isfinite(x[n] + y[n])) x[n] = y[n] = NAN;
    }
  }

  /// Keeps only the points that come back to within `tolerance` of where they were.
  void apply_both_ways(PJ_DIRECTION direction, std::span<double> x, std::span<double> y,
                       double tolerance) const {
    const std::vector<double> given_x(x.begin(), x.end());
    const std::vector<double> given_y(y.begin(), y.end());
    apply(direction, x, y);
    std::vector<double> back_x(x.begin(), x.end());
    std::vector<double> back_y(y.begin(), y.end());
    apply(direction == PJ_FWD ? PJ_INV : PJ_FWD, back_x, back_y);
    for (std::size_t n = 0; n < x.size(); ++n) {
      const double across = back_x[n] - given_x[n];
      const double error = std::abs(direction == PJ_FWD ? across : std::remainder(across, 360)) +
                           std::abs(back_y[n] - given_y[n]);
      if (!(error < tolerance)) x[n] = y[n] = NAN;
    }
  }
};

bool has_method(const CrsInfo& info, std::initializer_list<const char*> methods) {
  return std::ranges::any_of(methods, [&](const char* method) {
    return info.proj.starts_with(std::string("+proj=") + method + " ");
  });
}

class ProjCrs final : public Crs {
 public:
  ProjCrs(Context context, Object system)
      : context_(std::move(context)),
        system_(std::move(system)),
        info_(describe(context_.get(), system_.get())),
        has_outline_(info_.is_projected &&
                     !has_method(info_, {"utm", "tmerc", "merc", "webmerc", "eqc", "cea", "mill",
                                         "stere", "sterea", "geos"})),
        shows_far_side_(has_method(info_, {"geos"}) && info_.inverse_flattening == 0) {}

  const CrsInfo& info() const override { return info_; }

  std::string old_wkt(Dialect dialect) const override {
    constexpr std::array<const char*, 2> kOneLine{"MULTILINE=NO", nullptr};
    const std::scoped_lock lock(mutex_);
    const char* text =
        proj_as_wkt(context_.get(), system_.get(),
                    dialect == Dialect::esri ? PJ_WKT1_ESRI : PJ_WKT1_GDAL, kOneLine.data());
    return text != nullptr ? text : "";
  }

  void to_lon_lat(std::span<double> x, std::span<double> y) const override {
    in_pieces(x, y, [&](const Transformer& own, std::span<double> east, std::span<double> north) {
      has_outline_ ? own.apply_both_ways(PJ_FWD, east, north, 1000 / info_.unit)
                   : own.apply(PJ_FWD, east, north);
      for (std::size_t n = 0; n < east.size(); ++n) {
        if (std::abs(north[n]) > 90 + 1e-6) east[n] = north[n] = NAN;
      }
    });
  }

  void from_lon_lat(std::span<double> x, std::span<double> y) const override {
    in_pieces(x, y, [&](const Transformer& own, std::span<double> east, std::span<double> north) {
      shows_far_side_ ? own.apply_both_ways(PJ_INV, east, north, 0.01)
                      : own.apply(PJ_INV, east, north);
    });
  }

 private:
  template <class Action>
  void in_pieces(std::span<double> x, std::span<double> y, Action action) const {
    constexpr std::size_t kPiece = 1 << 12;
    std::unique_ptr<Transformer> own = borrow();
    for (std::size_t done = 0; done < x.size(); done += kPiece) {
      const std::size_t count = std::min(kPiece, x.size() - done);
      action(*own, x.subspan(done, count), y.subspan(done, count));
    }
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(own));
  }

  std::unique_ptr<Transformer> borrow() const {
    const std::scoped_lock lock(mutex_);
    if (!idle_.empty()) {
      std::unique_ptr<Transformer> own = std::move(idle_.back());
      idle_.pop_back();
      return own;
    }
    if (!to_wgs84_) connect();
    auto own = std::make_unique<Transformer>();
    own->to_wgs84.reset(proj_clone(own->context.get(), to_wgs84_.get()));
    if (!own->to_wgs84) throw std::bad_alloc();
    return own;
  }

  /// Searches PROJ's database for the datum's shifts, which takes some milliseconds.
  void connect() const {
    PJ_CONTEXT* context = context_.get();
    const Object wgs84 = parse(context, "EPSG:4326");
    if (!wgs84) {
      throw DataError(
          "PROJ's database, proj.db, can't be found: unset PROJ_DATA and PROJ_LIB, or let them "
          "name its folder");
    }
    const Object found(
        proj_create_crs_to_crs_from_pj(context, system_.get(), wgs84.get(), nullptr, nullptr));
    if (found) to_wgs84_.reset(proj_normalize_for_visualization(context, found.get()));
    if (!to_wgs84_) throw DataError("PROJ has no longitudes and latitudes for " + info_.name);
  }

  Context context_;
  Object system_;
  CrsInfo info_;
  /// Beyond the outline of a map such as MODIS's, the formulas give places on the other side of
  /// the Earth. Those are found by projecting them again.
  bool has_outline_;
  bool shows_far_side_;

  /// Guards `context_` and what follows.
  mutable std::mutex mutex_;
  mutable Object to_wgs84_;
  mutable std::vector<std::unique_ptr<Transformer>> idle_;
};

}  // namespace

std::shared_ptr<const Crs> make_crs(const std::string& definition) {
  Context context = make_context();
  Object system = parse(context.get(), definition);
  return system ? std::make_shared<ProjCrs>(std::move(context), std::move(system)) : nullptr;
}

}  // namespace sounder::proj
