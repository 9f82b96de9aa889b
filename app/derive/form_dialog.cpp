#include "app/derive/form_dialog.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "core/base/error.h"
#include "core/lang/lexer.h"
#include "core/lang/parser.h"
#include "views/widget/name_completion.h"
#include "views/widget/problem_note.h"

namespace sounder {

FormDialog::FormDialog(Workbench& bench, const QString& title, const QString& help, QWidget* parent)
    : QDialog(parent), bench_(bench), form_(new QFormLayout), problem_(new QLabel) {
  setWindowTitle(title);
  setObjectName("form");
  setAttribute(Qt::WA_DeleteOnClose);
  setMinimumWidth(560);
  auto* summary = new QLabel(help);
  summary->setWordWrap(true);
  problem_->setObjectName("problem");
  problem_->setTextFormat(Qt::PlainText);
  problem_->setWordWrap(true);
  problem_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  problem_->setAlignment(Qt::AlignTop);
  problem_->setMinimumHeight(3 * fontMetrics().lineSpacing());
  problem_->setStyleSheet("color: #d0453a");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  ok_ = buttons->button(QDialogButtonBox::Ok);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(buttons, &QDialogButtonBox::accepted, this, [this] {
    if (!isVisible()) return;
    check();
    if (ok_->isEnabled() && bench_.apply(command())) accept();
  });
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(summary);
  layout->addLayout(form_);
  layout->addWidget(problem_, 1);
  layout->addWidget(buttons);
  bench.observe(this, [this, data = std::weak_ptr(bench.document().main_data())] {
    if (data.lock() != bench_.document().main_data()) close();
  });
}

void FormDialog::showEvent(QShowEvent* event) {
  QDialog::showEvent(event);
  // The buttons were made before the rows, and would otherwise get the focus.
  form_->itemAt(0, QFormLayout::FieldRole)->widget()->setFocus(Qt::TabFocusReason);
}

void FormDialog::check() {
  std::string problem;
  try {
    Document trial = bench_.document();
    command().apply(trial);
  } catch (const SourceError& error) {
    problem = error.cause();
  } catch (const std::runtime_error& error) {
    problem = error.what();
  }
  problem_->setText(QString::fromStdString(problem));
  ok_->setEnabled(problem.empty());
}

QComboBox* FormDialog::field_box(const std::string& start) {
  auto* box = new QComboBox;
  box->setEditable(true);
  box->setInsertPolicy(QComboBox::NoInsert);
  box->setMaxVisibleItems(20);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  for (const FieldPtr& field : bench_.document().data->variables)
    box->addItem(QString::fromStdString(field->name()));
  box->setCurrentIndex(box->findText(QString::fromStdString(start)));
  box->setEditText(QString::fromStdString(start));
  controls::complete_names(*box, bench_);
  connect(box, &QComboBox::currentTextChanged, box, [this, box] {
    try {
      parse_expression(text_of(*box), *bench_.document().data);
      controls::mark_faulty(*box, false);
    } catch (const std::runtime_error&) {
      controls::mark_faulty(*box, true);  // `check` tells why
    }
  });
  // The combo box consumes Enter, which would otherwise never reach OK.
  connect(box->lineEdit(), &QLineEdit::returnPressed, ok_, &QPushButton::click);
  return box;
}

std::string FormDialog::text_of(const QComboBox& box) {
  return box.currentText().trimmed().toStdString();
}

}  // namespace sounder
