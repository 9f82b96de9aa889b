#include "app/help/manual.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDesktopServices>
#include <QDialog>
#include <QFile>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include <QScreen>
#include <QShortcut>

#include "app/help/page_view.h"
#include "core/base/installation.h"

namespace sounder {
namespace {

QString text_of_file(const QString& path) {
  QFile file(path);
  return file.open(QFile::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

class Manual final : public QDialog {
 public:
  explicit Manual(QWidget* parent) : QDialog(parent, Qt::Window) {
    setObjectName("manual");
    setWindowTitle("Sounder Manual");
    setAttribute(Qt::WA_DeleteOnClose);
    // The README's table of pages is the table of contents.
    const QRegularExpression row(R"(^\| \[(.+?)\]\(docs/(.+?)\) \| (.+?) \|$)",
                                 QRegularExpression::MultilineOption);
    for (const QRegularExpressionMatch& match :
         row.globalMatch(text_of_file(manual_folder() + "/README.md"))) {
      auto* item = new QListWidgetItem(match.captured(1), pages_);
      item->setData(Qt::UserRole, match.captured(2));
      item->setToolTip(match.captured(3));
    }
    pages_->setObjectName("pages");
    pages_->setSpacing(2);
    pages_->setFixedWidth(pages_->sizeHintForColumn(0) + 24);
    search_->setObjectName("search");
    search_->setPlaceholderText("Search");
    search_->setClearButtonEnabled(true);
    search_->setMaximumWidth(pages_->maximumWidth());
    auto* layout = new QGridLayout(this);
    layout->addWidget(search_, 0, 0);
    layout->addWidget(pages_, 1, 0);
    layout->addWidget(view_, 0, 1, 2, 1);
    connect(pages_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
      if (item != nullptr) present(item->data(Qt::UserRole).toString());
    });
    connect(view_, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) { follow(link); });
    connect(search_, &QLineEdit::textChanged, this, [this] { search(); });
    connect(search_, &QLineEdit::returnPressed, this,
            [this] { view_->find_next(search_->text()); });
    connect(new QShortcut(QKeySequence::Find, this), &QShortcut::activated, search_,
            qOverload<>(&QWidget::setFocus));
    resize(QSize(1100, 820).boundedTo(screen()->availableSize() * 0.92));
    view_->setPlainText("The manual isn't installed in " + manual_folder() + ".");
    pages_->setCurrentRow(0);
    view_->setFocus();
  }

  void turn_to(const QUrl& link) {
    for (int i = 0; i < pages_->count(); ++i) {
      if (pages_->item(i)->data(Qt::UserRole) == link.path()) pages_->setCurrentRow(i);
    }
    if (link.hasFragment()) view_->go_to_heading(link.fragment());
  }

 private:
  static QString path_of(const QString& page) { return manual_folder() + "/docs/" + page; }

  void present(const QString& page) {
    view_->present(text_of_file(path_of(page)), manual_folder() + "/docs");
    view_->find_next(search_->text());
  }

  void follow(const QUrl& link) {
    if (!link.isRelative()) {
      QDesktopServices::openUrl(link);
      return;
    }
    turn_to(link);
  }

  /// Lists just the pages that have the words.
  void search() {
    QListWidgetItem* first = nullptr;
    for (int i = pages_->count(); i-- > 0;) {
      QListWidgetItem* item = pages_->item(i);
      const QString text = text_of_file(path_of(item->data(Qt::UserRole).toString())).simplified();
      item->setHidden(!text.contains(search_->text(), Qt::CaseInsensitive));
      if (!item->isHidden()) first = item;
    }
    const QListWidgetItem* current = pages_->currentItem();
    if (first != nullptr && (current == nullptr || current->isHidden()))
      return pages_->setCurrentItem(first);
    view_->moveCursor(QTextCursor::Start);
    view_->find_next(search_->text());
  }

  QLineEdit* search_ = new QLineEdit;
  QListWidget* pages_ = new QListWidget;
  PageView* view_ = new PageView;
};

}  // namespace

QString manual_folder() { return QString::fromStdString(shared_folder("manual")); }

void show_manual(QWidget* parent, const QString& page) {
  auto* manual = static_cast<Manual*>(parent->findChild<QDialog*>("manual"));
  if (manual == nullptr) manual = new Manual(parent);
  manual->show();
  manual->turn_to(QUrl(page));
  manual->raise();
  manual->activateWindow();
}

}  // namespace sounder
