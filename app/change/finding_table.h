#pragma once

#include <QAbstractTableModel>

#include "core/change/ranking.h"

namespace sounder {

/// Some of a ranking's rows, in some order.
struct Listing {
  change::RankingPtr ranking;
  bool distinct = false;
  /// For each line of the table, its place in the ranking or among the distinct rows.
  std::vector<std::uint32_t> places;

  const change::Finding& finding(std::uint32_t place) const {
    return ranking->rows[distinct ? ranking->distinct[place] : place];
  }
};

using ListingPtr = std::shared_ptr<const Listing>;

/// Sorted by a column of the table. For the engine's thread, since millions of rows take a while.
ListingPtr make_listing(change::RankingPtr ranking, bool distinct, int column, Qt::SortOrder order);

/// The table model of a listing. It stores nothing for each row, so long listings cost nothing.
class FindingTable final : public QAbstractTableModel {
 public:
  struct Column {
    enum class Kind { rank, first, last, middle, size, score, change };

    QString title;
    Kind kind;
    std::size_t dimension = 0;
  };

  using QAbstractTableModel::QAbstractTableModel;

  /// May be null.
  const ListingPtr& listing() const { return listing_; }
  void show(ListingPtr listing);

  int rowCount(const QModelIndex& parent) const override;
  int columnCount(const QModelIndex& parent) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  ListingPtr listing_;
  std::vector<Column> columns_;
};

}  // namespace sounder
