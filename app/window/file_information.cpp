#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabWidget>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "app/window/opener.h"
#include "app/window/panels.h"
#include "app/window/qt_paths.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/mesh/healpix.h"
#include "core/io/quality_flags.h"
#include "core/state/band_list.h"
#include "core/state/commands.h"
#include "views/widget/icons.h"

namespace sounder {
namespace {

QString qt(const std::string& text) { return QString::fromStdString(text); }

QTreeWidget* make_table(const QStringList& headings) {
  auto* table = new QTreeWidget;
  table->setHeaderLabels(headings);
  table->setRootIsDecorated(false);
  table->setAlternatingRowColors(true);
  table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  return table;
}

QWidget* notices_page(const Dataset& dataset) {
  QStringList paragraphs;
  for (const std::string& notice : dataset.notices) paragraphs.append(qt(notice));
  auto* text = new QPlainTextEdit;
  text->setPlainText(paragraphs.isEmpty() ? "Nothing had to be assumed in reading this data set."
                                          : paragraphs.join("\n\n"));
  text->setReadOnly(true);
  return text;
}

QWidget* attributes_page(const Dataset& dataset) {
  constexpr int kLongestShown = 4000;
  QTreeWidget* tree = make_table({"Name", "Value"});
  tree->setObjectName("attributes");
  tree->setRootIsDecorated(true);
  const auto add = [&](const std::string& name, const std::string& summary,
                       const std::vector<Attribute>& attributes) {
    auto* owner = new QTreeWidgetItem(tree, {qt(name), qt(summary)});
    for (const Attribute& attribute : attributes) {
      const QString value = qt(attribute.value).left(kLongestShown);
      (new QTreeWidgetItem(owner, {qt(attribute.name), value.simplified()}))
          ->setToolTip(1, plain_tooltip(value));
    }
  };
  add("(global)", dataset.paths.front(), dataset.attributes);
  for (const auto* fields : {&dataset.variables, &dataset.auxiliary}) {
    for (const FieldPtr& field : *fields)
      add(field->name(), field->grid().describe(), field->info().attributes);
  }
  for (const AxisPtr& axis : dataset.axes) add(axis->name, "axis", axis->attributes);
  tree->topLevelItem(0)->setExpanded(true);
  return tree;
}

class FileInformation final : public QDialog {
 public:
  FileInformation(const Document& document, std::size_t number, Opener& opener, QWidget* parent)
      : QDialog(parent), source_(document.inputs.at(number).source), problem_(new QLabel) {
    setWindowTitle(name_of(source_));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(760, 480);
    // Corrections use the names in the files, so they take the data set as it was opened. The
    // document's data set has the user's bad bands too.
    const Dataset& opened = *document.inputs[number].opened;
    const Dataset dataset = document.inputs.size() == 1 ? *document.data : opened;
    auto* tabs = new QTabWidget;
    tabs->addTab(notices_page(dataset), QString("Notices (%1)").arg(dataset.notices.size()));
    tabs->addTab(axes_page(dataset), "Axes");
    tabs->addTab(missing_page(dataset), "Missing Values");
    if (!io::quality_flags(opened).empty()) tabs->addTab(flags_page(opened), "Quality Flags");
    tabs->addTab(kinds_page(opened), "Seawater");
    tabs->addTab(attributes_page(dataset), "Attributes");
    if (dataset.notices.empty()) tabs->setCurrentIndex(1);
    if (auto* flags = tabs->findChild<QWidget*>("flags")) tabs->setCurrentWidget(flags);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this,
            [this, &opener, number, before = document.inputs] {
              if (!take_missing_values()) return;
              std::vector<Input> inputs = before;
              inputs[number] = {inputs[number].name, source_};
              if (source_ != before[number].source) {
                number == 0 ? opener.open_inputs(inputs)
                            : opener.change_inputs(inputs, [](std::vector<Input> own) {
                                return commands::set_inputs("Correct Data Set", std::move(own));
                              });
              }
              accept();
            });
    problem_->setTextFormat(Qt::PlainText);
    auto* foot = new QHBoxLayout;
    foot->addWidget(problem_, 1);
    foot->addWidget(buttons);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(tabs);
    layout->addLayout(foot);
  }

 private:
  QWidget* axes_page(const Dataset& dataset) {
    QTreeWidget* table = make_table({"Axis", "Role", "Size", "First", "Last"});
    for (const AxisPtr& axis : dataset.axes) {
      const auto label = [&](Index i) { return axis->size > 0 ? qt(axis->label(i)) : ""; };
      auto* item = new QTreeWidgetItem(table, {qt(axis->name), "", QString::number(axis->size),
                                               label(0), label(axis->size - 1)});
      auto* role = new QComboBox;
      role->setObjectName("role " + qt(axis->name));
      for (int r = 0; r <= static_cast<int>(Role::other); ++r)
        role->addItem(qt(std::string(role_name(static_cast<Role>(r)))));
      role->setCurrentIndex(static_cast<int>(axis->role));
      connect(role, &QComboBox::currentIndexChanged, this,
              [this, axis](int chosen) { source_.roles[axis->name] = static_cast<Role>(chosen); });
      table->setItemWidget(item, 1, role);
    }
    auto* mesh = new QComboBox;
    mesh->setObjectName("mesh");
    mesh->addItems({"as in the file", "HEALPix, nested", "HEALPix, in rings"});
    mesh->setCurrentIndex(static_cast<int>(source_.mesh));
    connect(mesh, &QComboBox::currentIndexChanged, this,
            [this](int chosen) { source_.mesh = static_cast<StatedMesh>(chosen); });
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->addRow(table);
    form->addRow("Mesh", mesh);
    form->setRowVisible(mesh, std::ranges::any_of(dataset.axes, [](const AxisPtr& axis) {
                          return axis->role == Role::other && mesh::healpix_side(axis->size) > 0;
                        }));
    return page;
  }

  QWidget* flags_page(const Dataset& dataset) {
    QTreeWidget* table = make_table({"Count cells as missing where they are flagged as", "In"});
    table->setObjectName("flags");
    for (const io::QualityFlag& flag : io::quality_flags(dataset)) {
      auto* item =
          new QTreeWidgetItem(table, {qt(flag.meaning).replace('_', ' '), qt(flag.variable)});
      item->setData(0, Qt::UserRole, qt(flag.name()));
      const bool masks = std::ranges::any_of(
          source_.masking_flags, [&](const std::string& word) { return flag.is_called(word); });
      item->setCheckState(0, masks ? Qt::Checked : Qt::Unchecked);
    }
    connect(table, &QTreeWidget::itemChanged, this, [this, table] {
      source_.masking_flags.clear();
      for (int row = 0; row < table->topLevelItemCount(); ++row) {
        const QTreeWidgetItem* item = table->topLevelItem(row);
        if (item->checkState(0) == Qt::Checked)
          source_.masking_flags.push_back(item->data(0, Qt::UserRole).toString().toStdString());
      }
    });
    return table;
  }

  QWidget* missing_page(const Dataset& dataset) {
    QTreeWidget* table = make_table({"Variable", "Further stored values that count as missing"});
    for (const FieldPtr& field : dataset.variables) {
      auto* edit = new QLineEdit;
      edit->setObjectName("missing " + qt(field->name()));
      edit->setPlaceholderText("none, or a list such as -999; 0");
      edit->setFrame(false);
      if (const auto known = source_.missing_values.find(field->name());
          known != source_.missing_values.end()) {
        QStringList numbers;
        for (const double value : known->second)
          numbers.append(QString::number(value, 'g', QLocale::FloatingPointShortest));
        edit->setText(numbers.join("; "));
      }
      table->setItemWidget(new QTreeWidgetItem(table, {qt(field->name())}), 1, edit);
      missing_.emplace_back(field->name(), edit);
    }
    bad_bands_->setObjectName("bad bands");
    bad_bands_->setText(qt(format_band_list(source_.bad_bands)));
    bad_bands_->setPlaceholderText("indices from 0, such as 0, 107:112");
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->addRow(table);
    form->addRow("Further bad bands", bad_bands_);
    form->setRowVisible(bad_bands_, Grid{dataset.axes}.find(Role::band) != nullptr);
    return page;
  }

  QWidget* kinds_page(const Dataset& dataset) {
    QTreeWidget* table = make_table({"Variable", "Kind of temperature or salinity"});
    for (const FieldPtr& field : dataset.variables) {
      const std::string& name = field->name();
      const auto assigned = source_.kinds.find(name);
      const bool is_assigned = assigned != source_.kinds.end();
      const std::optional<SeawaterKind> stated =
          is_assigned ? std::nullopt : kind_of(field->info());
      auto* kind = new QComboBox;
      kind->setObjectName("kind " + qt(name));
      kind->addItem(is_assigned ? "as in the file"
                    : stated    ? qt("as in the file: " + std::string(kind_name(*stated)))
                                : "not stated");
      for (int k = 0; k <= static_cast<int>(SeawaterKind::absolute); ++k) {
        const auto own = static_cast<SeawaterKind>(k);
        kind->addItem(
            qt(std::string(kind_name(own)) + (is_temperature(own) ? " temperature" : " salinity")));
      }
      if (is_assigned) kind->setCurrentIndex(1 + static_cast<int>(assigned->second));
      connect(kind, &QComboBox::currentIndexChanged, this, [this, name](int chosen) {
        source_.kinds.erase(name);
        if (chosen > 0) source_.kinds[name] = static_cast<SeawaterKind>(chosen - 1);
      });
      table->setItemWidget(new QTreeWidgetItem(table, {qt(name)}), 1, kind);
    }
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->addRow(table);
    form->addRow(new QLabel(
        "Where no kind is stated, density takes potential temperature and practical salinity."));
    return page;
  }

  bool take_missing_values() {
    for (const auto& [name, edit] : missing_) {
      source_.missing_values.erase(name);
      // Commas don't separate the values, since "1,5" may be meant as one number.
      for (const QString& word : edit->text().replace(';', ' ').split(' ', Qt::SkipEmptyParts)) {
        const std::optional<double> value = parse_number(word.toStdString());
        if (!value) {
          problem_->setText(
              qt("The missing value " + word.toStdString() + " of " + name + " is not a number."));
          return false;
        }
        source_.missing_values[name].push_back(*value);
      }
    }
    try {
      source_.bad_bands = parse_band_list(bad_bands_->text().toStdString());
    } catch (const UsageError& error) {
      problem_->setText(error.what());
      return false;
    }
    return true;
  }

  Source source_;
  QLabel* problem_;
  QLineEdit* bad_bands_ = new QLineEdit;
  std::vector<std::pair<std::string, QLineEdit*>> missing_;
};

}  // namespace

void show_file_information(Workbench& bench, Opener& opener, QWidget* parent, std::size_t input) {
  (new FileInformation(bench.document(), input, opener, parent))->open();
}

}  // namespace sounder
