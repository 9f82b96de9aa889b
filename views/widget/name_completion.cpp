#include "views/widget/name_completion.h"

#include <QComboBox>
#include <QCompleter>
#include <QCoreApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QStandardItemModel>
#include <QTreeView>

#include <algorithm>

#include "core/lang/builtins/builtin.h"
#include "core/lang/lexer.h"

namespace sounder::controls {
namespace {

struct Offer {
  QString name;
  QString meaning;
  /// The name as it is written in an expression.
  QString spelled;
  /// The lowest is listed first.
  int rank = 0;
};

/// Names that start with the word, then built-ins that do, then names or long names that hold it.
std::vector<Offer> offers_for(const QString& word, const Dataset& data,
                              const QStringList& keywords) {
  constexpr std::size_t kMostOffers = 200;
  std::vector<Offer> offers;
  const auto starts = [&](const QString& name) {
    return name.startsWith(word, Qt::CaseInsensitive);
  };
  for (const QString& keyword : keywords) {
    if (starts(keyword)) offers.push_back({keyword, "", keyword, keyword == word ? 0 : 1});
  }
  for (const std::string& own : data.names()) {
    const QString name = QString::fromStdString(own);
    // Looking up each of a cube's bands would be slow, and one letter needs no long names.
    if (offers.size() >= kMostOffers || (!starts(name) && word.size() < 3)) continue;
    const FieldPtr field = data.find(own);
    const QString meaning =
        field ? QString::fromStdString(caption("", field->info().long_name, field->info().units))
              : "";
    const int rank = name == word ? 0 : starts(name) ? 1 : 3;
    const bool is_new = std::ranges::count(offers, name, &Offer::name) == 0;
    if (is_new && (rank < 3 || (name + ' ' + meaning).contains(word, Qt::CaseInsensitive)))
      offers.push_back({name, meaning.trimmed(), QString::fromStdString(quote_name(own)), rank});
  }
  for (const lang::Builtin& builtin : lang::builtins()) {
    const QString call = QString::fromStdString(std::string(builtin.name)) + '(';
    if (word.size() >= 2 && starts(call))
      offers.push_back({call, QString::fromStdString(std::string(builtin.summary)), call, 2});
  }
  std::ranges::stable_sort(offers, {}, &Offer::rank);
  return offers;
}

class NameCompleter final : public QCompleter {
 public:
  NameCompleter(QWidget& box, QLineEdit& line, Workbench& bench, QStringList keywords)
      : QCompleter(&box), line_(line), bench_(bench), keywords_(std::move(keywords)) {
    setObjectName("names");
    setWidget(&box);
    connect(&line, &QLineEdit::textEdited, this, [this] { offer(); });
    connect(&line, &QLineEdit::returnPressed, this, [this] { hide_list(); });
    connect(this, qOverload<const QModelIndex&>(&QCompleter::activated), this,
            [this](const QModelIndex& chosen) {
              if (take(chosen.row())) Q_EMIT line_.editingFinished();
            });
  }

 private:
  /// Where the name before the cursor starts, or the backquote that is open.
  int word_start() const {
    const QString before = line_.text().left(line_.cursorPosition());
    if (before.count('`') % 2 == 1) return static_cast<int>(before.lastIndexOf('`'));
    auto start = static_cast<int>(before.size());
    const auto is_in_name = [](QChar c) { return c.isLetterOrNumber() || c == '_' || c == '.'; };
    while (start > 0 && is_in_name(before[start - 1])) --start;
    return start;
  }

  /// Made on first use, since a window has dozens of boxes.
  QTreeView& list() {
    if (list_ != nullptr) return *list_;
    list_ = new QTreeView;
    list_->setRootIsDecorated(false);
    list_->setHeaderHidden(true);
    list_->header()->setStretchLastSection(false);
    list_->setAllColumnsShowFocus(true);
    setModel(rows_ = new QStandardItemModel(this));
    setPopup(list_);
    setMaxVisibleItems(10);
    return *list_;
  }

  void hide_list() {
    if (list_ != nullptr) list_->hide();
  }

  void offer() {
    const int start = word_start();
    const QString word = line_.text().mid(start, line_.cursorPosition() - start).remove('`');
    const DatasetPtr& data = bench_.document().data;
    const bool is_name = data && !word.isEmpty() && !word[0].isDigit() && word[0] != '.';
    offers_ = is_name ? offers_for(word, *data, keywords_) : std::vector<Offer>();
    if (offers_.empty() || (offers_.size() == 1 && offers_[0].name == word)) return hide_list();
    QTreeView& shown = list();
    rows_->clear();
    for (const Offer& own : offers_) {
      auto* meaning = new QStandardItem(own.meaning);
      meaning->setForeground(line_.palette().placeholderText());
      rows_->appendRow({new QStandardItem(own.name), meaning});
    }
    for (const int column : {0, 1}) shown.resizeColumnToContents(column);
    const int wanted = shown.columnWidth(0) + shown.columnWidth(1) + 24;
    complete({0, 0, std::max(widget()->width(), std::min(wanted, 460)), widget()->height()});
    shown.setCurrentIndex({});
  }

  /// Inserts the offer in that row. Returns whether the box's whole text is now one field's name.
  bool take(int row) {
    hide_list();
    if (row < 0 || row >= std::ssize(offers_)) return false;
    const Offer chosen = offers_[row];
    const int start = word_start();
    const int length = line_.cursorPosition() - start;
    // In a list of fields a name alone needs no backquotes, and is a finished choice.
    auto* fields = qobject_cast<QComboBox*>(widget());
    const bool is_whole = fields != nullptr && length == line_.text().size() && chosen.rank != 2;
    line_.setSelection(start, length);
    line_.insert(is_whole ? chosen.name : chosen.spelled);
    hide_list();
    return is_whole;
  }

  bool eventFilter(QObject* watched, QEvent* event) override {
    if (watched != list_ || event->type() != QEvent::KeyPress)
      return QCompleter::eventFilter(watched, event);
    const int key = static_cast<QKeyEvent*>(event)->key();
    const int row = list_->currentIndex().row();
    const bool enters = key == Qt::Key_Return || key == Qt::Key_Enter;
    if (key == Qt::Key_Escape) {
      hide_list();
    } else if (key == Qt::Key_Tab) {
      take(std::max(row, 0));
    } else if (enters) {
      if (take(row) || row < 0) QCoreApplication::sendEvent(widget(), event);
    } else {
      return QCompleter::eventFilter(watched, event);
    }
    return true;
  }

  QLineEdit& line_;
  Workbench& bench_;
  QStringList keywords_;
  std::vector<Offer> offers_;
  QTreeView* list_ = nullptr;
  QStandardItemModel* rows_ = nullptr;
};

}  // namespace

void complete_names(QWidget& box, Workbench& bench, QStringList keywords) {
  auto* fields = qobject_cast<QComboBox*>(&box);
  // Qt's completer would turn b1 into b10, and temp into TEMP.
  if (fields != nullptr) fields->setCompleter(nullptr);
  QLineEdit* line = fields != nullptr ? fields->lineEdit() : qobject_cast<QLineEdit*>(&box);
  new NameCompleter(box, *line, bench, std::move(keywords));
}

}  // namespace sounder::controls
