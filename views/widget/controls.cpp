#include "views/widget/controls.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPointer>
#include <QSlider>
#include <QSpinBox>
#include <QStyledItemDelegate>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/color_maps.h"
#include "core/lang/parser.h"
#include "core/state/composites.h"
#include "views/points/point_table.h"
#include "views/widget/name_completion.h"
#include "views/widget/problem_note.h"

namespace sounder::controls {
namespace {

/// Lists bands with their wavelengths.
class BandDelegate final : public QStyledItemDelegate {
 public:
  BandDelegate(Workbench& bench, QObject* parent) : QStyledItemDelegate(parent), bench_(bench) {}

  QString displayText(const QVariant& value, const QLocale& /*locale*/) const override {
    const DatasetPtr& data = bench_.document().data;
    const std::string own = data ? wavelength_of_band(*data, value.toString().toStdString()) : "";
    return value.toString() + QString::fromStdString(own.empty() ? "" : "   " + own);
  }

 private:
  Workbench& bench_;
};

class FieldBox final : public QComboBox {
 public:
  FieldBox(Workbench& bench, Binding<std::string> binding, FieldOptions options)
      : bench_(bench), binding_(std::move(binding)), options_(std::move(options)) {
    setEditable(true);
    setInsertPolicy(NoInsert);
    setItemDelegate(new BandDelegate(bench, this));
    complete_names(*this, bench, options_.keywords);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(5);
    setMaxVisibleItems(24);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setToolTip("Choose from the list, or type an expression");
    connect(this, &QComboBox::activated, this, [this] { accept(); });
    connect(lineEdit(), &QLineEdit::editingFinished, this, [this] { accept(); });
    bench.observe(this, [this] { refresh(); });
  }

  void showPopup() override {
    view()->setMinimumWidth(std::min(420, view()->sizeHintForColumn(0) + 30));
    QComboBox::showPopup();
  }

 private:
  void refresh() {
    const DatasetPtr& dataset = bench_.document().data;
    if (dataset && dataset->edition != listed_) {
      listed_ = dataset->edition;
      QStringList names = options_.keywords;
      if (names.isEmpty()) {
        for (const std::string& name : dataset->names()) names.append(QString::fromStdString(name));
      }
      if (!options_.none.isEmpty()) names.prepend(options_.none);
      clear();
      addItems(names);
      shown_.reset();
    }
    const std::string value = binding_.get();
    if (value == shown_) return;
    if (shown_) clear_problem(*this);
    shown_ = value;
    const QString text = value.empty() ? options_.none : QString::fromStdString(value);
    setCurrentIndex(findText(text));
    setEditText(text);
    lineEdit()->setCursorPosition(0);
  }

  void accept() {
    const QString typed = currentText().trimmed();
    const std::string value =
        typed == options_.none ? "" : as_band_if_wavelength(typed.toStdString());
    const DatasetPtr& dataset = bench_.document().data;
    if (value == binding_.get() || !dataset) return;
    attempt_at(*this, bench_, [&] {
      const bool is_keyword =
          options_.keywords.contains(typed) || (value.empty() && !options_.none.isEmpty());
      if (!is_keyword) parse_expression(value, *dataset);
      binding_.set(value);
    });
  }

  /// Faulty text stays while the box has the focus, so that the user can mend it. It is then
  /// replaced, since it would mislabel the view.
  void focusOutEvent(QFocusEvent* event) override {
    QComboBox::focusOutEvent(event);
    if (event->reason() == Qt::PopupFocusReason) return;
    shown_.reset();
    refresh();
  }

  void keyPressEvent(QKeyEvent* event) override {
    if (event->key() == Qt::Key_Escape) {
      shown_.reset();
      refresh();
    }
    QComboBox::keyPressEvent(event);
  }

  Workbench& bench_;
  Binding<std::string> binding_;
  FieldOptions options_;
  std::uint64_t listed_ = 0;
  std::optional<std::string> shown_;
};

/// Sets the binding when the user has ended typing, and doesn't overwrite the text until then.
class TextEdit : public QLineEdit {
 public:
  TextEdit(Workbench& bench, Binding<std::string> binding) : binding_(std::move(binding)) {
    connect(this, &QLineEdit::editingFinished, this, [this, &bench] {
      if (!isModified()) return;
      setModified(false);
      const QPointer<TextEdit> alive(this);
      const bool taken = attempt_at(*this, bench, [this] { binding_.set(text().toStdString()); });
      if (!alive) return;
      // Faulty text stays while the box has the focus, so that the user can mend it.
      setModified(!taken && hasFocus());
      refresh();
    });
  }

  void refresh() {
    const QString value = QString::fromStdString(binding_.get());
    if (!isModified() && value != text()) setText(value);
  }

 private:
  void focusOutEvent(QFocusEvent* event) override {
    QLineEdit::focusOutEvent(event);
    if (event->reason() == Qt::PopupFocusReason) return;
    setModified(false);
    refresh();
  }

  void keyPressEvent(QKeyEvent* event) override {
    if (event->key() != Qt::Key_Escape || !isModified()) return QLineEdit::keyPressEvent(event);
    setModified(false);
    refresh();
  }

  Binding<std::string> binding_;
};

Binding<std::string> as_text(const Binding<double>& number) {
  return {[number] { return QString::number(number.get(), 'g', 7).toStdString(); },
          [number](const std::string& typed) {
            const std::optional<double> value = parse_number(typed);
            if (!value || !std::isfinite(*value))
              throw UsageError("'" + typed + "' is not a number. Write it like 34.7 or 1e-3.");
            number.set(*value);
          }};
}

}  // namespace

QWidget* field(Workbench& bench, const Binding<std::string>& binding, const FieldOptions& options) {
  return new FieldBox(bench, binding, options);
}

QWidget* weight(Workbench& bench, const Binding<std::string>& binding) {
  return field(bench, binding, {"none", {"area", "volume"}});
}

QWidget* axis(Workbench& bench, const Binding<std::string>& binding) {
  auto* box = new QComboBox;
  QObject::connect(box, &QComboBox::activated, box, [box, binding](int chosen) {
    binding.set(chosen == 0 ? "" : box->itemText(chosen).toStdString());
  });
  // Derived fields bring axes of their own.
  bench.observe(box, [box, binding, &bench] {
    if (!bench.document().data) return;
    QStringList axes;
    for (const AxisPtr& own : bench.document().data->axes) {
      if (own->size > 1) axes.append(QString::fromStdString(own->name));
    }
    // Points have depths and dates, but no axes for them.
    if (has_point_table(*bench.document().data))
      axes << "depth"
           << "time";
    axes.removeDuplicates();
    if (box->count() == 0 || box->property("axes").toStringList() != axes) {
      box->setProperty("axes", axes);
      box->clear();
      box->addItems(QStringList("automatic") + axes);
    }
    box->setCurrentIndex(static_cast<int>(axes.indexOf(QString::fromStdString(binding.get()))) + 1);
  });
  return box;
}

QComboBox* choice(Workbench& bench, const Binding<int>& binding, const QStringList& names) {
  auto* box = new QComboBox;
  box->addItems(names);
  QObject::connect(box, &QComboBox::activated, box, binding.set);
  bench.observe(box, [box, binding] { box->setCurrentIndex(binding.get()); });
  return box;
}

QWidget* check(Workbench& bench, const Binding<bool>& binding, const QString& text) {
  auto* box = new QCheckBox(text);
  QObject::connect(box, &QCheckBox::clicked, box, binding.set);
  bench.observe(box, [box, binding] { box->setChecked(binding.get()); });
  return box;
}

QWidget* count(Workbench& bench, const Binding<int>& binding, int least, int most) {
  auto* box = new QSpinBox;
  box->setRange(least, most);
  box->setKeyboardTracking(false);
  bench.observe(box, [box, binding] {
    const QSignalBlocker quiet(box);
    if (box->value() != binding.get()) box->setValue(binding.get());
  });
  QObject::connect(box, &QSpinBox::valueChanged, box, binding.set);
  return box;
}

QWidget* number(Workbench& bench, const Binding<double>& binding) {
  auto* line = new TextEdit(bench, as_text(binding));
  // Its value may come from a figure, which arrives some time after the document changes.
  bench.observe(line, Topic::settings | Topic::figures, [line] { line->refresh(); });
  return line;
}

QLineEdit* text(Workbench& bench, const Binding<std::string>& binding) {
  auto* line = new TextEdit(bench, binding);
  bench.observe(line, [line] { line->refresh(); });
  return line;
}

void preview(Workbench& bench, const Command& command) {
  try {
    bench.store().preview(command);
  } catch (const std::exception&) {
    bench.report_error(describe(std::current_exception()));
  }
}

QSlider* slider(Workbench& bench, int last, const std::function<double()>& position,
                const std::function<Command(int)>& move_to) {
  auto* own = new QSlider(Qt::Horizontal);
  own->setRange(0, last);
  QObject::connect(own, &QSlider::valueChanged, own, [own, move_to, &bench](int to) {
    if (own->isSliderDown()) return preview(bench, move_to(to));
    bench.apply(move_to(to));
  });
  QObject::connect(own, &QSlider::sliderReleased, own, [&bench] { bench.store().commit(); });
  bench.observe(own, [own, position, last] {
    const QSignalBlocker quiet(own);
    const double at = position();
    if (!std::isnan(at))
      own->setValue(static_cast<int>(std::clamp<double>(std::round(at), 0, last)));
  });
  return own;
}

QWidget* color_map(Workbench& bench, const Binding<std::string>& binding) {
  const auto& maps = color_maps();
  const Binding<int> position{
      [&maps, binding] {
        return static_cast<int>(&sounder::color_map(binding.get()) - maps.data());
      },
      [&maps, binding](int chosen) { binding.set(maps.at(chosen).name); }};
  QStringList names;
  for (const ColorMap& map : maps) names.append(QString::fromStdString(map.name));
  QComboBox* box = choice(bench, position, names);
  box->setIconSize({64, 12});
  box->setMaxVisibleItems(24);
  for (int i = 0; i < box->count(); ++i) {
    if (maps[i].name == kAutomaticMap) continue;
    const QImage colors(reinterpret_cast<const uchar*>(maps[i].colors.data()), kernel::kRampColors,
                        1, QImage::Format_RGBA8888);
    box->setItemIcon(i, QPixmap::fromImage(colors.scaled(128, 24)));
  }
  return box;
}

}  // namespace sounder::controls
