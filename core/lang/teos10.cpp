#include "core/lang/teos10.h"

#include "core/lang/eos80.h"

namespace sounder::teos10 {
namespace {

/// Entry [i][j][k] goes with (Θ / 40)ⁱ sʲ (p / 10⁴)ᵏ.
using Terms = std::vector<std::vector<std::vector<double>>>;

constexpr double kSalinityUnit = 40 * kPerPractical;
/// The heat capacity that defines Conservative Temperature, in J/(kg K).
constexpr double kHeatCapacity = 3991.86795711963;
/// About the ocean's s. Powers of the distance from it keep their digits in floats.
constexpr double kUsualRoot = 1.2;

/// Specific volume in m³/kg, with s = √((S + 24) / kSalinityUnit): the 75 terms of Roquet, Madec,
/// McDougall and Barker (2015).
Terms published_volume() {
  return {
      {{1.0769995862e-3, -6.0799143809e-5, 9.9856169219e-6, -1.1309361437e-6, 1.0531153080e-7,
        -1.2647261286e-8, 1.9613503930e-9},
       {-3.1038981976e-4, 2.4262468747e-5, -5.8484432984e-7, 3.6310188515e-7, -1.1147125423e-7},
       {6.6928067038e-4, -3.4792460974e-5, -4.8122251597e-6, 1.6746303780e-8},
       {-8.5047933937e-4, 3.7470777305e-5, 4.9263106998e-6},
       {5.8086069943e-4, -1.7322218612e-5, -1.7811974727e-6},
       {-2.1092370507e-4, 3.0927427253e-6},
       {3.1932457305e-5}},
      {{-1.5649734675e-5, 1.8505765429e-5, -1.1736386731e-6, -3.6527006553e-7, 3.1454099902e-7},
       {3.5009599764e-5, -9.5677088156e-6, -5.5699154557e-6, -2.7295696237e-7},
       {-4.3592678561e-5, 1.1100834765e-5, 5.4620748834e-6},
       {3.4532461828e-5, -9.8447117844e-6, -1.3544185627e-6},
       {-1.1959409788e-5, 2.5909225260e-6},
       {1.3864594581e-6}},
      {{2.7762106484e-5, -1.1716606853e-5, 2.1305028740e-6, 2.8695905159e-7},
       {-3.7435842344e-5, -2.3678308361e-7, 3.9137387080e-7},
       {3.5907822760e-5, 2.9283346295e-6, -6.5731104067e-7},
       {-1.8698584187e-5, -4.8826139200e-7},
       {3.8595339244e-6}},
      {{-1.6521159259e-5, 7.9279656173e-6, -4.6132540037e-7},
       {2.4141479483e-5, -3.4558773655e-6, 7.7618888092e-9},
       {-1.4353633048e-5, 3.1655306078e-7},
       {2.2863324556e-6}},
      {{6.9111322702e-6, -3.4102187482e-6, -6.3352916514e-8},
       {-8.7595873154e-6, 1.2956717783e-6},
       {4.3703680598e-6}},
      {{-8.0539615540e-7, 5.0736766814e-7}, {-3.3052758900e-7}},
      {{2.0543094268e-7}},
  };
}

/// Specific volume in l/kg less 1, in powers of s − kUsualRoot.
const Terms& volume_terms() {
  static const Terms terms = [] {
    Terms own = published_volume();
    for (auto& by_salt : own) {
      // Repeated synthetic division moves a polynomial's origin.
      for (std::size_t done = 0; done + 1 < by_salt.size(); ++done) {
        for (std::size_t j = by_salt.size() - 1; j > done; --j) {
          for (std::size_t k = 0; k < by_salt[j].size(); ++k)
            by_salt[j - 1][k] += kUsualRoot * by_salt[j][k];
        }
      }
      for (auto& by_pressure : by_salt) {
        for (double& term : by_pressure) term *= 1000;
      }
    }
    own[0][0][0] -= 1;
    return own;
  }();
  return terms;
}

/// The ratio of in-situ to potential temperature, in kelvins, less 1 and for each 10⁴ dbar. That
/// ratio is ∂h/∂Θ over the heat capacity, and enthalpy h grows with pressure by the specific
/// volume.
Terms warming_terms() {
  constexpr double kJoulesPerLitre = 1e5;  // at 10⁴ dbar
  Terms own(volume_terms().begin() + 1, volume_terms().end());
  for (std::size_t i = 0; i < own.size(); ++i) {
    for (auto& by_pressure : own[i]) {
      for (std::size_t k = 0; k < by_pressure.size(); ++k)
        by_pressure[k] *= static_cast<double>(i + 1) / 40 / static_cast<double>(k + 1) *
                          kJoulesPerLitre / kHeatCapacity;
    }
  }
  return own;
}

/// Pressure is innermost, so that a constant one is folded into the coefficients.
template <class T>
T sum_of(const Terms& terms, const T& salinity, const T& conservative, const T& dbar) {
  const T s = square_root((salinity + 24) / kSalinityUnit) - kUsualRoot;
  const T p = dbar / 1e4;
  return power_series(conservative / 40, terms.size(), [&](std::size_t i) {
    return power_series(s, terms[i].size(),
                        [&](std::size_t j) { return polynomial(p, terms[i][j]); });
  });
}

}  // namespace

template <class T>
T sigma(const T& salinity, const T& conservative, const T& dbar) {
  const T excess = sum_of(volume_terms(), salinity, conservative, dbar);
  return excess * -1000 / (excess + 1);
}

template <class T>
T conservative_from_potential(const T& salinity, const T& potential) {
  // Potential enthalpy in J/kg (IOC, SCOR and IAPSO, 2010), by powers of x and then of y.
  const T x = square_root(salinity / kSalinityUnit);
  const T y = potential / 40;
  const T fresh = polynomial(
      y, {61.01362420681071, 168776.46138048015, -2735.2785605119625, 2574.2164453821433,
          -1536.6644434977543, 545.7340497931629, -50.91091728474331, -18.30489878927802});
  const T second =
      polynomial(y, {268.5520265845071, -12019.028203559312, 3734.858026725145, -2046.7671145057618,
                     465.28655623826234, -0.6370820302376359, -10.650848542359153});
  const T third = polynomial(y, {937.2099110620707, 588.1802812170108, 248.39476522971285,
                                 -3.871557904936333, -2.6268019854268356});
  const T fourth = polynomial(y, {-1687.914374187449, 936.3206544460336, -942.7827304544439,
                                  369.4389437509002, -33.83664947895248, -9.987880382780322});
  const T higher = polynomial(x, {246.9598888781377, 123.59576582457964, -48.5891069025409});
  return (fresh + x * x * (second + x * (third + x * (fourth + x * higher)))) / kHeatCapacity;
}

Expr potential_from_conservative(const Expr& salinity, const Expr& conservative) {
  // Newton's method, with a slope that is right to a percent.
  const Expr slope = 1.05 - salinity * (0.05 / 35);
  Expr potential = conservative / slope;
  for (int round = 0; round < 2; ++round)
    potential =
        potential - (conservative_from_potential(salinity, potential) - conservative) / slope;
  return potential;
}

Expr potential_from_in_situ(const Expr& salinity, const Expr& in_situ, const Expr& dbar) {
  const Expr guess = in_situ - eos80::cooling(salinity / kPerPractical, in_situ, dbar);
  const Expr warming =
      sum_of(warming_terms(), salinity, conservative_from_potential(salinity, guess), dbar) * dbar /
      1e4;
  return (in_situ - warming * 273.15) / (warming + 1);
}

template double sigma(const double&, const double&, const double&);
template Expr sigma(const Expr&, const Expr&, const Expr&);
template double conservative_from_potential(const double&, const double&);
template Expr conservative_from_potential(const Expr&, const Expr&);

}  // namespace sounder::teos10
