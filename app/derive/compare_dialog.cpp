#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

#include "app/derive/derivations.h"
#include "app/derive/derive_menu.h"
#include "app/derive/form_dialog.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/state/compare.h"
#include "core/state/variables.h"

namespace sounder {
namespace {

class CompareDialog final : public FormDialog {
 public:
  CompareDialog(Workbench& own, QWidget* parent)
      : FormDialog(own, "Compare",
                   "Maps of both on one scale, their difference, and one against the other with "
                   "the bias, RMS difference and correlation of the selection.",
                   parent),
        first_(field_box(offered({"", Derivation::Choice::Kind::field}, own.document()).at(0))),
        second_(field_box(partner_of(text_of(*first_), *own.document().data))) {
    first_->setObjectName("first");
    second_->setObjectName("second");
    depth_->setObjectName("depth");
    depth_->setPlaceholderText("each level, as the slider says");
    cells_->setObjectName("cells");
    cells_->addItems({"points, or else the first's grid", "the first's grid", "the second's grid"});
    alone_->setChecked(true);
    form().addRow("Compare", first_);
    form().addRow("With", second_);
    form().addRow("At a depth (m)", depth_);
    form().addRow("On", cells_);
    form().addRow("", alone_);
    connect(first_, &QComboBox::currentTextChanged, this, [this] {
      const Dataset& known = *bench().document().data;
      if (!is_second_chosen_ && known.find(text_of(*first_))) {
        const QSignalBlocker quiet(second_);
        second_->setCurrentText(QString::fromStdString(partner_of(text_of(*first_), known)));
      }
      check();
    });
    connect(second_, &QComboBox::currentTextChanged, this, [this] {
      is_second_chosen_ = true;
      check();
    });
    connect(depth_, &QLineEdit::textChanged, this, [this] { check(); });
    connect(cells_, &QComboBox::currentIndexChanged, this, [this] { check(); });
    check();
  }

 private:
  Command command() override {
    Comparison comparison{text_of(*first_), text_of(*second_),
                          static_cast<Comparison::Cells>(cells_->currentIndex())};
    if (comparison.first.empty() || comparison.second.empty())
      throw UsageError("choose two fields; File > Add Data brings those of another file");
    if (!depth_->text().trimmed().isEmpty()) {
      comparison.depth = parse_number(depth_->text().toStdString());
      if (!std::isfinite(comparison.depth.value_or(NAN)))
        throw UsageError("the depth is a number of metres");
    }
    return commands::compare(std::move(comparison), alone_->isChecked());
  }

  QComboBox* first_;
  QComboBox* second_;
  QLineEdit* depth_ = new QLineEdit;
  QComboBox* cells_ = new QComboBox;
  QCheckBox* alone_ = new QCheckBox("Close the other views");
  /// Until the user chooses the second field, it follows the choice of the first.
  bool is_second_chosen_ = false;
};

}  // namespace

void show_compare_dialog(Workbench& bench, QWidget* parent) {
  (new CompareDialog(bench, parent))->open();
}

}  // namespace sounder
