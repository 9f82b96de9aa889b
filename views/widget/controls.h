#pragma once

#include <QStringList>
#include <QWidget>

#include "views/widget/binding.h"

class QComboBox;
class QLineEdit;
class QSlider;

/// Widgets that show a bound value and keep up with the document.
namespace sounder::controls {

struct FieldOptions {
  /// If given, the value may be empty, and is then shown as this.
  QString none;
  /// Offered and accepted in place of the data set's fields.
  QStringList keywords;
};

/// Offers the data set's fields, and takes any expression that has a meaning on it.
QWidget* field(Workbench& bench, const Binding<std::string>& binding,
               const FieldOptions& options = {});
QWidget* weight(Workbench& bench, const Binding<std::string>& binding);
/// The name of one of the data set's axes, or "" for an automatic choice.
QWidget* axis(Workbench& bench, const Binding<std::string>& binding);
QComboBox* choice(Workbench& bench, const Binding<int>& binding, const QStringList& names);
QWidget* check(Workbench& bench, const Binding<bool>& binding, const QString& text);
QWidget* count(Workbench& bench, const Binding<int>& binding, int least, int most);
QWidget* number(Workbench& bench, const Binding<double>& binding);
/// Sets the binding when the user has ended typing. A UsageError from that is shown at the box.
QLineEdit* text(Workbench& bench, const Binding<std::string>& binding);
QWidget* color_map(Workbench& bench, const Binding<std::string>& binding);

/// A slider from 0 to `last`, on which a drag is one step to undo. The slider stays where it is
/// while `position` gives NaN.
QSlider* slider(Workbench& bench, int last, const std::function<double()>& position,
                const std::function<Command(int)>& move_to);
/// `Store::preview`, which reports an error rather than throwing it.
void preview(Workbench& bench, const Command& command);

}  // namespace sounder::controls
