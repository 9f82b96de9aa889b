#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QMenuBar>

#include "app/derive/derivations.h"
#include "app/derive/derive_menu.h"
#include "app/derive/form_dialog.h"
#include "core/base/error.h"
#include "core/lang/lexer.h"
#include "core/lang/parser.h"
#include "core/state/formulas.h"
#include "core/state/show_field.h"
#include "views/widget/name_completion.h"

namespace sounder {
namespace {

/// A box to tick for each axis of a field. Those of space start ticked.
class AxisBoxes final : public QWidget {
 public:
  explicit AxisBoxes(std::function<void()> changed) : changed_(std::move(changed)) {
    (new QHBoxLayout(this))->setContentsMargins({});
  }

  void offer(const Grid& grid) {
    if (grid.axes == axes_) return;
    axes_ = grid.axes;
    qDeleteAll(std::exchange(boxes_, {}));
    for (const AxisPtr& axis : axes_) {
      auto* box = new QCheckBox(QString::fromStdString(axis->name).replace("&", "&&"));
      box->setObjectName("over " + QString::fromStdString(axis->name));
      box->setChecked(axis->role <= Role::z || axes_.size() == 1);
      connect(box, &QCheckBox::toggled, this, changed_);
      layout()->addWidget(box);
      boxes_.append(box);
    }
  }

  /// The `along:` arguments for the ticked axes; "" if just the axes of space are ticked, which is
  /// the language's default.
  std::string arguments() const {
    std::string text;
    bool is_space = true;
    for (std::size_t d = 0; d < axes_.size(); ++d) {
      const bool ticked = boxes_[static_cast<int>(d)]->isChecked();
      if (ticked) text += ", along: " + quote_name(axes_[d]->name);
      is_space &= ticked == (axes_[d]->role <= Role::z);
    }
    if (text.empty() && !axes_.empty()) throw UsageError("tick at least one axis");
    return is_space ? "" : text;
  }

 private:
  std::function<void()> changed_;
  std::vector<AxisPtr> axes_;
  QList<QCheckBox*> boxes_;
};

class DeriveDialog final : public FormDialog {
 public:
  DeriveDialog(Workbench& own, const Derivation& derivation, QWidget* parent)
      : FormDialog(own, QString(derivation.entry).remove('&').remove("…"), derivation.help, parent),
        derivation_(derivation) {
    for (const Derivation::Choice& choice : derivation.choices) {
      QWidget* control = control_for(choice);
      control->setObjectName(choice.label);
      form().addRow(choice.label, control);
    }
    expression_->setObjectName("derived expression");
    expression_->setToolTip("The same text works in --var and --expr, and can be changed here");
    controls::complete_names(*expression_, own);
    name_->setObjectName("derived name");
    form().addRow("Expression", expression_);
    form().addRow("Name", name_);
    connect(expression_, &QLineEdit::textEdited, this, [this] { check(); });
    connect(name_, &QLineEdit::textEdited, this, [this] { check(); });
    write();
  }

 private:
  QWidget* control_for(const Derivation::Choice& choice) {
    using Kind = Derivation::Choice::Kind;
    const std::vector<std::string> words = offered(choice, bench().document());
    const auto rewrite = [this] { write(); };
    if (choice.kind == Kind::axes) {
      auto* boxes = new AxisBoxes(rewrite);
      values_.emplace_back([this, boxes] {
        boxes->offer(parse_expression(values_[0](), *bench().document().data)->grid);
        return boxes->arguments();
      });
      return boxes;
    }
    if (choice.kind == Kind::text) {
      auto* line = new QLineEdit(QString::fromStdString(words.at(0)));
      connect(line, &QLineEdit::textChanged, this, rewrite);
      values_.emplace_back([line] { return line->text().trimmed().toStdString(); });
      return line;
    }
    const bool is_field = choice.kind <= Kind::northward;
    QComboBox* box = is_field ? field_box(words.at(0)) : new QComboBox;
    for (const std::string& word : is_field ? std::vector<std::string>() : words)
      box->addItem(word.empty() ? "all cells" : QString::fromStdString(word));
    connect(box, &QComboBox::currentTextChanged, this, rewrite);
    values_.emplace_back([=, label = std::string(choice.label)] {
      if (is_field ? text_of(*box).empty() : words.empty())
        throw UsageError(is_field ? "choose a field for " + label : "select some cells first");
      return is_field ? text_of(*box) : words.at(box->currentIndex());
    });
    return box;
  }

  void write() {
    const Dataset& known = *bench().document().data;
    try {
      std::vector<std::string> values;
      for (const auto& value : values_) values.push_back(value());
      expression_->setText(QString::fromStdString(expression_of(derivation_, values, known)));
      if (!name_->isModified())
        name_->setText(QString::fromStdString(name_of(derivation_, values, known)));
    } catch (const UsageError&) {
      unwritten_ = std::current_exception();
      expression_->clear();
    }
    expression_->setCursorPosition(0);
    check();
  }

  Command command() override {
    if (expression_->text().isEmpty() && unwritten_) std::rethrow_exception(unwritten_);
    const Formula formula{name_->text().trimmed().toStdString(),
                          expression_->text().trimmed().toStdString()};
    return {"Add Field", [formula](Document& document) {
              commands::add_formulas({formula}).apply(document);
              commands::show_field(formula.name).apply(document);
            }};
  }

  const Derivation& derivation_;
  /// A function for each choice that gives its value, or throws UsageError.
  std::vector<std::function<std::string()>> values_;
  /// Why the choices gave no expression.
  std::exception_ptr unwritten_;
  QLineEdit* expression_ = new QLineEdit;
  QLineEdit* name_ = new QLineEdit;
};

}  // namespace

void add_derive_menu(const MenuMaker& maker) {
  QMenu* menu = maker.window.menuBar()->addMenu("&Derive");
  for (const std::vector<Derivation>& group : derivations()) {
    if (!menu->isEmpty()) menu->addSeparator();
    for (const Derivation& own : group) {
      QAction* action = MenuMaker::add(menu, own.entry, nullptr, {}, [&w = maker.window, &own] {
        (new DeriveDialog(w.bench(), own, &w))->open();
      });
      maker.needing_data(action)->setStatusTip(own.help);
    }
  }
}

}  // namespace sounder
