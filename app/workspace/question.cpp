#include "app/workspace/question.h"

#include <QPushButton>
#include <QTimer>

namespace sounder {

void ask_user(QWidget* parent, const QString& question, const QString& details,
              const std::vector<Reply>& replies) {
  auto* box = new QMessageBox(QMessageBox::NoIcon, "Sounder", "", QMessageBox::NoButton, parent);
  box->setIconPixmap(parent->windowIcon().pixmap(QSize(48, 48)));
  box->setTextFormat(Qt::RichText);
  box->setText("<p><b>" + question.toHtmlEscaped() + "</b></p><p style='white-space:pre-wrap'>" +
               details.toHtmlEscaped() + "</p>");
  box->setAttribute(Qt::WA_DeleteOnClose);
  for (const Reply& reply : replies) {
    QPushButton* button = box->addButton(reply.text, reply.role);
    button->setObjectName(QString(reply.text).remove('&'));
    if (&reply == &replies.front()) box->setDefaultButton(button);
    if (reply.role == QMessageBox::RejectRole) box->setEscapeButton(button);
    // The reply runs after the box has closed, since it may open another box.
    QObject::connect(button, &QPushButton::clicked, parent, [parent, act = reply.act] {
      if (act) QTimer::singleShot(0, parent, act);
    });
  }
  box->open();
}

}  // namespace sounder
