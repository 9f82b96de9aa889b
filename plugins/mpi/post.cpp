#include "core/cluster/post.h"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <stdexcept>
#include <utility>

namespace sounder::cluster {
namespace {

/// MPI counts in ints, so a letter goes in pieces, whose tags tell whether more follow.
constexpr std::size_t kPieceBytes = 64 << 20;
constexpr int kLastPiece = 0;
constexpr int kMorePieces = 1;

void check(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw std::runtime_error("MPI failed: " + std::string(text.data(), length));
}

bool is_done(MPI_Request& request) {
  int done = 0;
  check(MPI_Test(&request, &done, MPI_STATUS_IGNORE));
  return done != 0;
}

class MpiPost final : public Post {
 public:
  MpiPost() {
    int granted = 0;
    check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted));
    check(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
    check(MPI_Comm_rank(MPI_COMM_WORLD, &place_.rank));
    check(MPI_Comm_size(MPI_COMM_WORLD, &place_.ranks));
    MPI_Comm node = MPI_COMM_NULL;
    check(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
    check(MPI_Comm_rank(node, &place_.node_rank));
    check(MPI_Comm_size(node, &place_.node_ranks));
    check(MPI_Comm_free(&node));
  }

  Place place() const override { return place_; }

  void send(Packet letter) override {
    const auto bytes = std::make_shared<const std::string>(std::move(letter.bytes));
    for (std::size_t first = 0; first < bytes->size(); first += kPieceBytes) {
      const std::size_t count = std::min(kPieceBytes, bytes->size() - first);
      leaving_.push_back({bytes});
      check(MPI_Isend(bytes->data() + first, static_cast<int>(count), MPI_BYTE, letter.rank,
                      first + count < bytes->size() ? kMorePieces : kLastPiece, MPI_COMM_WORLD,
                      &leaving_.back().request));
    }
  }

  std::optional<Packet> receive() override {
    accept();
    for (auto entry = arriving_.begin(); entry != arriving_.end(); ++entry) {
      auto& [rank, pieces] = *entry;
      while (!pieces.empty() && is_done(pieces.front().request)) {
        Arriving piece = std::move(pieces.front());
        pieces.pop_front();
        std::string& whole = begun_[rank];
        whole = whole.empty() ? std::move(piece.bytes) : std::move(whole) + piece.bytes;
        if (piece.tag == kMorePieces) continue;
        Packet letter{rank, std::exchange(whole, {})};
        if (pieces.empty()) arriving_.erase(entry);
        return letter;
      }
    }
    return std::nullopt;
  }

  bool busy() override {
    leaving_.remove_if([](Leaving& piece) { return is_done(piece.request); });
    return !leaving_.empty() || !arriving_.empty();
  }

  void finish() override { MPI_Finalize(); }
  void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

 private:
  struct Leaving {
    std::shared_ptr<const std::string> bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };
  struct Arriving {
    std::string bytes;
    int tag;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  /// Starts receiving every message that is waiting.
  void accept() {
    // Probes until two find nothing, since a failed probe makes MPI fetch new messages, which only
    // the next probe shows.
    for (int misses = 0; misses < 2;) {
      int found = 0;
      MPI_Message message = MPI_MESSAGE_NULL;
      MPI_Status status;
      check(MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &message, &status));
      misses += found == 0 ? 1 : 0;
      if (found == 0) continue;
      int count = 0;
      check(MPI_Get_count(&status, MPI_BYTE, &count));
      std::deque<Arriving>& pieces = arriving_[status.MPI_SOURCE];
      pieces.push_back({std::string(count, 0), status.MPI_TAG});
      check(MPI_Imrecv(pieces.back().bytes.data(), count, MPI_BYTE, &message,
                       &pieces.back().request));
    }
  }

  Place place_;
  std::list<Leaving> leaving_;
  // By rank.
  std::map<int, std::deque<Arriving>> arriving_;
  std::map<int, std::string> begun_;
};

}  // namespace
}  // namespace sounder::cluster

extern "C" [[gnu::visibility("default")]] sounder::cluster::Post* sounder_mpi_post_1() {
  return new sounder::cluster::MpiPost;
}
