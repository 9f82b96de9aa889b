#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFile>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>

#include "app/cluster/cluster_menu.h"
#include "app/window/main_window.h"
#include "app/window/qt_paths.h"
#include "core/cluster/launcher.h"

namespace sounder {
namespace {

constexpr int kMostLaunchers = 8;

QLabel* hint(const QString& text) {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  label->setForegroundRole(QPalette::PlaceholderText);
  return label;
}

class ClusterDialog final : public QDialog {
 public:
  explicit ClusterDialog(MainWindow& window)
      : QDialog(&window), launcher_(new QComboBox), paths_(new QPlainTextEdit) {
    setWindowTitle("Open on a Cluster");
    setAttribute(Qt::WA_DeleteOnClose);
    const QSettings settings;
    launcher_->setObjectName("launcher");
    launcher_->setEditable(true);
    launcher_->setCompleter(nullptr);
    launcher_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    launcher_->addItems(settings.value("cluster/launchers").toStringList());
    launcher_->lineEdit()->setPlaceholderText("ssh login.example.org mpirun -n 16");
    paths_->setObjectName("paths");
    paths_->setPlaceholderText("/scratch/run/ocean_*.nc");
    paths_->setPlainText(settings.value("cluster/paths").toString());
    paths_->setTabChangesFocus(true);
    paths_->setLineWrapMode(QPlainTextEdit::NoWrap);

    QLabel* command = hint("");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    auto* form = new QFormLayout(this);
    form->addRow(new QLabel("The files stay on the cluster, and its ranks do the counting."));
    form->addRow("&Launcher", launcher_);
    form->addRow("", command);
    form->addRow("&Files", paths_);
    form->addRow("", hint("One on each line, as the cluster names them; * and ? match many."));
    form->addRow(buttons);
    const auto refresh = [this, command, buttons] {
      const Source own = source();
      command->setText(own.launcher.empty()
                           ? "A command that starts programs there; ssh needs a key or an agent."
                           : "Runs: " + to_qt_path(cluster::serving_command(own.launcher)));
      buttons->button(QDialogButtonBox::Open)
          ->setEnabled(!own.launcher.empty() && !own.paths.empty());
    };
    connect(launcher_, &QComboBox::currentTextChanged, this, refresh);
    connect(paths_, &QPlainTextEdit::textChanged, this, refresh);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this, &window] {
      remember();
      window.opener().open(source());
      accept();
    });
    refresh();
    resize(640, 300);
  }

 private:
  Source source() const {
    Source own;
    own.launcher = from_qt_path(launcher_->currentText().trimmed());
    for (const QString& line : paths_->toPlainText().split('\n')) {
      const QString path = line.trimmed();
      if (!path.isEmpty()) own.paths.push_back(from_qt_path(path));
    }
    return own;
  }

  void remember() const {
    QSettings settings;
    QStringList launchers = settings.value("cluster/launchers").toStringList();
    launchers.prepend(launcher_->currentText().trimmed());
    launchers.removeDuplicates();
    settings.setValue("cluster/launchers", launchers.mid(0, kMostLaunchers));
    settings.setValue("cluster/paths", paths_->toPlainText());
  }

  QComboBox* launcher_;
  QPlainTextEdit* paths_;
};

}  // namespace

void ask_for_cluster(MainWindow& window) { (new ClusterDialog(window))->open(); }

}  // namespace sounder
