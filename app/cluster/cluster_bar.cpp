#include <QAbstractEventDispatcher>
#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QStatusBar>
#include <QTimer>

#include <thread>

#include "app/cluster/cluster_menu.h"
#include "app/window/banner.h"
#include "app/window/main_window.h"
#include "core/base/text.h"
#include "core/cluster/connection.h"
#include "views/widget/icons.h"

namespace sounder {
namespace {

using cluster::Connection;
using Phase = Connection::Status::Phase;

/// A strip above the views while the cluster's ranks start or are gone, and a line in the status
/// bar while they work. Neither losing the ranks nor reconnecting changes the document.
class ClusterBar final : public Banner {
 public:
  explicit ClusterBar(MainWindow& window) : bench_(window.bench()), summary_(new QLabel) {
    setObjectName("cluster bar");
    summary_->setTextFormat(Qt::PlainText);
    summary_->setObjectName("cluster summary");
    window.statusBar()->addPermanentWidget(summary_);
    connect(button(), &QPushButton::clicked, this, [this] { press(); });
    // The timer runs only while there may be ranks to report on.
    const auto in_use = [this, &opener = window.opener()] {
      return own_ || spare_ || opener.progress();
    };
    connect(&timer_, &QTimer::timeout, this, [this, in_use] {
      refresh();
      if (!in_use()) timer_.stop();
    });
    connect(QAbstractEventDispatcher::instance(), &QAbstractEventDispatcher::aboutToBlock, this,
            [this, in_use] {
              if (!timer_.isActive() && in_use()) timer_.start(200);
            });
    bench_.observe(this, [this] { follow_document(); });
    refresh();
  }

  /// Closes the connection, since a read that waits for the cluster would keep the engine from
  /// ending.
  ~ClusterBar() override {
    if (own_) own_->close();
  }

 private:
  void follow_document() {
    const auto now = cluster::connection_of(bench_.document().main_data());
    // The old connection is closed to free its nodes, although undo still holds its data set.
    if (own_ && own_ != now) own_->close();
    own_ = now;
  }

  static std::shared_ptr<Connection> any_starting() {
    for (const auto& connection : Connection::all()) {
      if (connection->status().phase == Phase::starting) return connection;
    }
    return nullptr;
  }

  void press() {
    if (const auto starting = any_starting()) {
      starting->close();
    } else if (own_) {
      reconnecting_ = std::jthread([connection = own_](const std::stop_token& stop) {
        try {
          connection->open(stop);
        } catch (const std::exception&) {
          // The connection's status has the reason.
          return;
        }
      });
    }
  }

  void refresh() {
    const Connection::Status status = own_ ? own_->status() : Connection::Status();
    const bool gone = own_ && status.phase != Phase::open;
    summary_->setVisible(own_ && !gone);
    if (own_ && !gone) {
      summary_->setText(QString::fromStdString("· Cluster of " + status.text));
      summary_->setToolTip(plain_tooltip(
          QString::fromStdString(own_->launcher() + "\n" + format_bytes(status.bytes_received) +
                                 " received, " + format_bytes(status.bytes_sent) + " sent")));
    }
    // An empty change of the preferences makes the views ask again for what they failed to get.
    if (std::exchange(was_gone_, gone) && !gone) bench_.prefer([](Preferences& /*same*/) {});

    if (cluster::Clock::now() > spare_until_) spare_.reset();
    if (const auto starting = any_starting()) {
      spare_ = starting;
      spare_until_ = cluster::Clock::now() + std::chrono::minutes(2);
      present("Waiting for the cluster's ranks… " + starting->status().text, Tone::notice,
              "Cancel");
    } else if (gone) {
      present(
          "Not connected to the cluster. Your views and selections are kept, and can be saved." +
              (status.text.empty() ? "" : "\n" + status.text),
          Tone::error, "Reconnect");
    } else {
      hide();
    }
  }

  Workbench& bench_;
  QLabel* summary_;
  QTimer timer_;
  /// The connection of the document's data set.
  std::shared_ptr<Connection> own_;
  /// Ranks that were waited for stay a while, so that a mistyped file name costs no second wait.
  std::shared_ptr<Connection> spare_;
  cluster::Clock::time_point spare_until_;
  bool was_gone_ = false;
  std::jthread reconnecting_;
};

}  // namespace

void watch_cluster(MainWindow& window) {
  static_cast<QBoxLayout*>(window.centralWidget()->layout())
      ->insertWidget(0, new ClusterBar(window));
}

}  // namespace sounder
