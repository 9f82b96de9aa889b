#pragma once

namespace sounder {

class MainWindow;

/// Asks for a launcher command and for files on the cluster, and opens them.
void ask_for_cluster(MainWindow& window);

/// Has the window show the state of its connection to a cluster, and offer to reconnect. Call it
/// once for a window.
void watch_cluster(MainWindow& window);

}  // namespace sounder
