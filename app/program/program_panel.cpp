#include "app/program/program_panel.h"

#include <QGuiApplication>
#include <QLabel>
#include <QSettings>
#include <QVBoxLayout>

#include <utility>

#include "app/program/code_editor.h"
#include "app/program/completion.h"
#include "app/program/parameter_panel.h"
#include "core/lang/lexer.h"
#include "core/state/program.h"

namespace sounder {
namespace {

constexpr int kPauseMs = 250;
constexpr const char* kDraftKey = "program/draft";

QString summary_of(const Script* script) {
  if (script == nullptr) return "Ctrl+Space lists variables and functions.";
  QStringList parts;
  for (const auto& [count, noun] : {std::pair(script->renders.size(), "picture"),
                                    {script->fields.size(), "field"},
                                    {script->selections.size(), "selection"}}) {
    if (count > 0) parts.append(QString("%1 %2%3").arg(count).arg(noun, count == 1 ? "" : "s"));
  }
  return parts.isEmpty() ? "It has no render, field or select yet." : parts.join(" · ");
}

}  // namespace

ProgramPanel::ProgramPanel(Workbench& bench)
    : bench_(bench), editor_(new CodeEditor), status_(new QLabel), checks_(bench.engine()) {
  editor_->setObjectName("program");
  editor_->setPlaceholderText("Type a program, or choose one from Program > Examples.");
  editor_->setPlainText(QSettings().value(kDraftKey).toString());
  status_->setObjectName("program status");
  status_->setTextFormat(Qt::PlainText);
  status_->setWordWrap(true);
  status_->setAlignment(Qt::AlignTop);
  status_->setMinimumHeight(2 * fontMetrics().lineSpacing());
  status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(4, 4, 4, 4);
  layout->addWidget(editor_, 1);
  layout->addWidget(status_);
  layout->addWidget(make_parameter_panel(bench));
  setFocusProxy(editor_);

  pause_.setSingleShot(true);
  connect(&pause_, &QTimer::timeout, this, [this] { run(); });
  // Qt also signals a change when the text is only coloured, so the text is compared.
  connect(editor_, &QPlainTextEdit::textChanged, this, [this] {
    if (isVisible() && text() != tried_) pause_.start(kPauseMs);
  });
  connect(editor_, &QPlainTextEdit::cursorPositionChanged, this, [this] { show_status(); });
  bench.observe(this, [this] { follow_document(); });
}

ProgramPanel::~ProgramPanel() { QSettings().setValue(kDraftKey, editor_->toPlainText()); }

std::string ProgramPanel::text() const { return editor_->toPlainText().toStdString(); }

void ProgramPanel::load(const std::string& source) {
  editor_->replace_text(QString::fromStdString(source));
  run();
}

void ProgramPanel::show_document_program() {
  pause_.stop();
  tried_ = program_of(bench_.document()).text;
  fault_.clear();
  editor_->mark_fault(-1);
  editor_->replace_text(QString::fromStdString(*tried_));
  show_status();
}

void ProgramPanel::showEvent(QShowEvent* /*event*/) {
  if (text() != tried_) pause_.start(0);
}

void ProgramPanel::run() {
  pause_.stop();
  tried_ = text();
  if (!bench_.document().data) return;
  // The program is tried on the engine's thread first, since an endless loop takes a while to be
  // refused, and would freeze the window.
  checks_.submit<bool>(
      [document = bench_.document(), source = *tried_](Session&) -> Task<bool> {
        Document trial = document;
        commands::set_program(source).apply(trial);
        co_return true;
      },
      [this, source = *tried_](const Outcome<bool>& outcome) { finish(source, outcome.error); });
}

void ProgramPanel::finish(const std::string& source, const std::exception_ptr& error) {
  if (source != text()) return;
  fault_.clear();
  int position = -1;
  try {
    if (error) std::rethrow_exception(error);
    if (source != program_of(bench_.document()).text || !source.empty()) {
      bench_.store().apply(commands::set_program(source));
    }
  } catch (const SourceError& fault) {
    const QString before = QString::fromStdString(source.substr(0, fault.offset()));
    position = static_cast<int>(before.size());
    fault_ =
        QString("Line %1: ").arg(before.count('\n') + 1) + QString::fromStdString(fault.cause());
  } catch (const std::exception&) {
    fault_ = QString::fromStdString(describe(std::current_exception()));
  }
  editor_->mark_fault(position);
  show_status();
}

void ProgramPanel::follow_document() {
  const Document& document = bench_.document();
  editor_->set_dataset(document.data);
  const bool other_data =
      std::exchange(opened_, document.main_data()).lock() != document.main_data();
  const bool other_program =
      std::exchange(program_, program_of(document).text) != program_of(document).text;
  if (other_data && bench_.store().came_from_history()) {
    // After an undo or a redo nothing is run, since that new step would discard the steps to redo.
    pause_.stop();
    if (other_program) show_document_program();
  } else if (other_data) {
    // The text stays, even where it has no meaning on the new data.
    tried_.reset();
    if (isVisible()) pause_.start(0);
  } else if (other_program && program_of(document).text != text()) {
    show_document_program();
  }
  show_status();
}

void ProgramPanel::show_status() {
  const QString hint = editor_->hasFocus() ? call_hint(editor_->before_cursor()) : QString();
  QStringList lines{fault_, hint};
  lines.removeAll("");
  if (!bench_.document().data) lines = QStringList{"Open a file to run it on."};
  status_->setText(lines.isEmpty() ? summary_of(bench_.document().script.get()) : lines.join('\n'));
  QPalette colors = QGuiApplication::palette();
  colors.setColor(QPalette::WindowText, fault_.isEmpty() ? colors.color(QPalette::PlaceholderText)
                                                         : CodeEditor::fault_color());
  status_->setPalette(colors);
}

}  // namespace sounder
