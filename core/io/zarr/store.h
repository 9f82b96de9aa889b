#pragma once

#include <memory>
#include <optional>

#include "core/data/types.h"

namespace sounder::zarr {

/// The items of a store by their keys, such as "temp/0.0". No key leads outside it. Any thread.
/// Every function throws DataError.
class Store {
 public:
  class Item {
   public:
    virtual ~Item() = default;
    virtual Index size() const = 0;
    /// `bytes` must lie within the item.
    virtual void read(Range bytes, void* out) const = 0;
  };

  virtual ~Store() = default;
  /// As the user gave it, for messages.
  virtual const std::string& path() const = 0;
  /// Null if there is none.
  virtual std::unique_ptr<const Item> find(const std::string& key) const = 0;
  /// The names of the folders right under `prefix`, which is "" or ends in a slash. Ascending.
  virtual std::vector<std::string> folders(const std::string& prefix) const = 0;
};

/// A file with one of these names, which are separated by spaces, marks the top of a store.
constexpr std::string_view kTopNames = "zarr.json .zgroup .zarray .zmetadata";

/// Both give null if there is no store at `path`.
std::shared_ptr<const Store> folder_store(const std::string& path);
std::shared_ptr<const Store> zip_store(const std::string& path);

/// A folder that has a file of this name holds only metadata. Its chunks are an xarray object's,
/// and are asked for one by one, so that a lazy array is never loaded whole.
constexpr const char* kLentMark = ".lent";
std::shared_ptr<const Store> lent_store(std::shared_ptr<const Store> metadata);
/// Sets the socket on which a lent store asks for its chunks, by "folder/array/chunk". It must
/// preserve the boundaries of messages.
void borrow_from(int socket);

}  // namespace sounder::zarr
