#pragma once

#include "core/spectral/settings.h"
#include "core/state/definition.h"

namespace sounder {

namespace spectral {
struct Spectra;
}

/// A definition: the analysis of a cube's spectra, which publishes the fields that it calls for.
struct SpectralState {
  static constexpr int kTurn = 1;

  /// The cube's name. Empty: the first.
  std::string variable;

  spectral::ExtractionSettings extraction;
  std::vector<spectral::Endmember> endmembers;
  spectral::Constraint constraint = spectral::Constraint::full;

  bool has_mei = false;
  /// How many of each; 0 for none.
  int principal_components = 0;
  int mnf_components = 0;
  /// In the units of the band axis.
  std::optional<Interval> absorption;

  /// The spectra that were read from the library's file; or null.
  std::shared_ptr<const spectral::Spectra> library;
  spectral::MatchSettings matching;
  /// Names of the library's spectra that the spectra view draws.
  std::vector<std::string> plotted;
  /// The wavelengths of the endmembers' and the classes' values, in nm; none if they aren't known.
  std::vector<double> wavelengths;
  /// The library's file, in a workspace.
  std::string library_path;

  spectral::Classification classes;

  std::vector<std::string> uses(const Document& /*document*/) const { return {variable}; }
  std::vector<std::string> publishes() const;
  void publish(Document& document, Namespace& names) const;
  /// Gives `to` the library, and the rest if its cube has the same bands.
  void carry(const Document& from, Document& to) const;
  bool is_lost_in(const Document& next) const;
  std::string* pack();
  void unpack(const Document& document, std::vector<std::string>& notices);
  void forget_findings();
  bool operator==(const SpectralState&) const = default;
};

namespace workspace {
/// Reads or writes the state as members of a workspace.
void transfer_root(Entry& root, SpectralState& state);
}  // namespace workspace

}  // namespace sounder
