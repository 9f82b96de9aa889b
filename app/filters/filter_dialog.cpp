#include "app/filters/filter_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QPlainTextEdit>
#include <QPushButton>

#include "app/filters/preview.h"
#include "app/filters/recipes.h"
#include "core/lang/lexer.h"
#include "core/state/formulas.h"
#include "views/widget/controls.h"

namespace sounder {
namespace {

SliceState plain_slice(const Document& document) {
  const auto* own = document.first<SliceState>(is_plain<SliceState>);
  return own != nullptr ? *own : SliceState::initial(*document.data);
}

QLabel* note(const QString& text) {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  label->setForegroundRole(QPalette::PlaceholderText);
  label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  return label;
}

class FilterDialog final : public QDialog {
 public:
  FilterDialog(QWidget& parent, Workbench& bench, const Recipe& recipe)
      : QDialog(&parent),
        bench_(bench),
        opened_(bench.document().main_data()),
        slice_(plain_slice(bench.document())),
        preview_(new FilterPreview(bench)),
        name_(new QLineEdit),
        text_(note("")) {
    choice_.recipe = &recipe;
    setObjectName("filter");
    setWindowTitle(QString(recipe.title).remove('&'));
    setAttribute(Qt::WA_DeleteOnClose);
    preview_->setObjectName("preview");
    name_->setObjectName("name");
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);

    auto* form = new QFormLayout;
    form->addRow(note(recipe.summary));
    add_source(*form);
    for (const Recipe::Setting& setting : recipe.settings) add_setting(*form, setting);
    if (recipe.takes_kernel()) add_kernel(*form);
    if (recipe.has_volume_form) {
      add_switch(*form, "volume", "Across levels or bands too", choice_.on_volume);
    }
    form->addRow("Name", name_);
    form->addRow(text_);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    add_ = buttons->addButton("Add Field", QDialogButtonBox::ActionRole);
    add_->setObjectName("add");
    // Enter in a box updates the preview, and must press no button.
    for (QAbstractButton* button : buttons->buttons())
      static_cast<QPushButton*>(button)->setAutoDefault(false);
    connect(add_, &QPushButton::clicked, this, [this] { add_fields(); });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(name_, &QLineEdit::textEdited, this, [this] { refresh(); });

    auto* side = new QWidget;
    side->setFixedWidth(20 * fontMetrics().height());
    auto* column = new QVBoxLayout(side);
    column->setContentsMargins({});
    column->addLayout(form);
    column->addStretch();
    column->addWidget(buttons);
    auto* layout = new QHBoxLayout(this);
    layout->addWidget(side);
    layout->addWidget(preview_, 1);
    resize(sizeHint().boundedTo(parent.size() - QSize(40, 40)));
    bench.observe(this, [this] { refresh(); });
  }

 private:
  void keyPressEvent(QKeyEvent* event) override {
    if (event->key() == Qt::Key_Escape) reject();
  }

  void add_switch(QFormLayout& form, const char* name, const QString& text, bool& value) {
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    box->setChecked(value);
    connect(box, &QCheckBox::toggled, this, [this, &value](bool on) {
      value = on;
      refresh();
    });
    form.addRow(box);
  }

  void add_source(QFormLayout& form) {
    if (slice_.composite)
      add_switch(form, "composite", "The slice's red, green and blue", slice_.composite);
    field_ = controls::field(bench_, {[this] { return slice_.variable; },
                                      [this](std::string text) {
                                        slice_.variable = std::move(text);
                                        slice_.scale.range = ColorScale::Range::shown;
                                        refresh();
                                      }});
    field_->setObjectName("field");
    form.addRow("Field", field_);
  }

  void add_setting(QFormLayout& form, const Recipe::Setting& setting) {
    auto* box = new QDoubleSpinBox;
    box->setObjectName(setting.label);
    box->setDecimals(setting.step == 1 ? 0 : setting.relative ? 3 : 2);
    box->setRange(setting.least, setting.most);
    box->setSingleStep(setting.step);
    box->setSuffix(setting.unit);
    box->setValue(setting.initial);
    if (setting.relative) box->setToolTip("In standard deviations of the field");
    connect(box, &QDoubleSpinBox::valueChanged, this,
            [this, n = choice_.numbers.size()](double value) {
              choice_.numbers[n] = value;
              refresh();
            });
    choice_.numbers.push_back(setting.initial);
    form.addRow(setting.label, box);
  }

  void add_kernel(QFormLayout& form) {
    auto* editor = new QPlainTextEdit;
    editor->setObjectName("kernel");
    editor->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    editor->setFixedHeight(7 * editor->fontMetrics().height());
    auto* usual = new QComboBox;
    for (const auto& [title, text] : usual_kernels()) usual->addItem(title, text);
    const auto take = [=, this] {
      choice_.kernel = editor->toPlainText().simplified().toStdString();
    };
    editor->setPlainText(usual->currentData().toString());
    take();
    connect(usual, &QComboBox::activated, editor,
            [=] { editor->setPlainText(usual->currentData().toString()); });
    connect(editor, &QPlainTextEdit::textChanged, this, [=, this] {
      take();
      refresh();
    });
    form.addRow("Kernel", usual);
    form.addRow(editor);
  }

  void refresh() {
    const Document& document = bench_.document();
    if (document.main_data() != opened_.lock()) close();
    if (!isEnabled() || document.main_data() != opened_.lock()) return;
    field_->setEnabled(!slice_.composite);
    choice_.fields = fields_of(slice_);
    formulas_.clear();
    try {
      if (!name_->isModified())
        name_->setText(QString::fromStdString(choice_.suggested_name(*document.data)));
      choice_.name = name_->text().trimmed().toStdString();
      if (choice_.fields.empty()) throw UsageError("choose a field");
      const std::vector<Formula> formulas = choice_.formulas(*document.data);
      text_->setText(QString::fromStdString(formulas[0].text));
      Document trial = document;
      commands::add_formulas(formulas).apply(trial);
      formulas_ = formulas;
      preview_->present({slice_, formulas_, choice_.recipe->keeps_scale});
    } catch (const SourceError& error) {
      preview_->show_message(error.cause());
    } catch (const UsageError& error) {
      preview_->show_message(error.what());
    }
    add_->setEnabled(!formulas_.empty());
  }

  /// Adds the filtered fields to the document, and shows them in the slice.
  void add_fields() {
    setEnabled(false);
    bench_.apply({"Filter", [this](Document& document) {
                    commands::add_formulas(formulas_).apply(document);
                    SliceState& slice = commands::first_or_added(document, plain_slice(document),
                                                                 is_plain<SliceState>);
                    slice = showing(slice, formulas_);
                    if (!choice_.recipe->keeps_scale) slice.scale = {slice.scale.map};
                  }});
    accept();
  }

  Workbench& bench_;
  std::weak_ptr<const Dataset> opened_;
  SliceState slice_;
  FilterChoice choice_;
  std::vector<Formula> formulas_;
  FilterPreview* preview_;
  QWidget* field_ = nullptr;
  QLineEdit* name_;
  QLabel* text_;
  QPushButton* add_ = nullptr;
};

}  // namespace

void add_filter_menu(QMainWindow& window, Workbench& bench) {
  QMenu* menu = window.menuBar()->addMenu("F&ilters");
  for (const Recipe& recipe : recipes()) {
    const std::string_view function = recipe.function;
    if (function == "gaussian" || function == "bilateral" || function == "denoise")
      menu->addSeparator();
    QAction* action = menu->addAction(
        QString(recipe.title) + "…", menu,
        [&window, &bench, &recipe] { (new FilterDialog(window, bench, recipe))->show(); });
    bench.observe(action,
                  [action, &bench] { action->setEnabled(bench.document().data != nullptr); });
  }
}

}  // namespace sounder
