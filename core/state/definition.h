#pragma once

#include <memory>
#include <string>
#include <vector>

namespace sounder {

struct Document;
class Namespace;
namespace workspace {
class Entry;
}

/// Something that adds fields to the inputs': a formula, the program or an analysis. It says what
/// it uses and what it publishes, and `derive` evaluates all in the order that follows from that.
/// Its settings are a plain struct in its own folder, which `Defined` wraps.
class Definition {
 public:
  virtual ~Definition() = default;

  /// Orders definitions that don't depend on one another: the lowest is evaluated first.
  virtual int turn() const = 0;
  /// The names that its texts mention.
  virtual std::vector<std::string> uses(const Document& document) const = 0;
  virtual std::vector<std::string> publishes() const = 0;
  /// Adds its fields, without reading data. Throws UsageError.
  virtual void publish(Document& document, Namespace& names) const = 0;
  /// Whether the definition may be dropped when a command removes the fields that it uses. A search
  /// for change may.
  virtual bool ends_with_its_fields() const = 0;

  /// For opening other data: gives `to` what still has a meaning there.
  virtual void carry(const Document& from, Document& to) const = 0;
  /// Whether `next` lacks a part of this definition that took the user more than a click to make.
  virtual bool is_lost_in(const Document& next) const = 0;
  /// Prepares for saving, by releasing what a workspace doesn't store. Returns the path of a file
  /// that the definition needs besides the data; null or empty for none.
  virtual std::string* pack() = 0;
  /// Undoes `pack` after loading, on a document that has only its inputs. Throws DataError or
  /// UsageError.
  virtual void unpack(const Document& document, std::vector<std::string>& notices) = 0;
  /// Forgets what was found in the data, because other files are taking its place.
  virtual void forget_findings() = 0;

  virtual std::unique_ptr<Definition> copy() const = 0;
  virtual bool equals(const Definition& other) const = 0;
  /// Whether its settings are all the defaults, so that it is as good as absent.
  virtual bool is_blank() const = 0;
};

/// Wraps a settings struct as a Definition. The struct must have `kTurn`, `uses`, `publishes` and
/// `publish`; the other methods are optional.
template <class Settings>
class Defined final : public Definition {
 public:
  explicit Defined(Settings own = {}) : settings(std::move(own)) {}

  int turn() const override { return Settings::kTurn; }
  std::vector<std::string> uses(const Document& document) const override {
    return settings.uses(document);
  }
  std::vector<std::string> publishes() const override { return settings.publishes(); }
  void publish(Document& document, Namespace& names) const override {
    settings.publish(document, names);
  }
  bool ends_with_its_fields() const override {
    return requires { Settings::kEndsWithItsFields; };
  }
  void carry(const Document& from, Document& to) const override {
    if constexpr (requires { settings.carry(from, to); }) settings.carry(from, to);
  }
  bool is_lost_in(const Document& next) const override {
    if constexpr (requires { settings.is_lost_in(next); }) return settings.is_lost_in(next);
    return false;
  }
  std::string* pack() override {
    if constexpr (requires { settings.pack(); }) return settings.pack();
    return nullptr;
  }
  void unpack(const Document& document, std::vector<std::string>& notices) override {
    if constexpr (requires { settings.unpack(document, notices); })
      settings.unpack(document, notices);
  }
  void forget_findings() override {
    if constexpr (requires { settings.forget_findings(); }) settings.forget_findings();
  }
  std::unique_ptr<Definition> copy() const override { return std::make_unique<Defined>(settings); }
  bool equals(const Definition& other) const override {
    const auto* alike = dynamic_cast<const Defined*>(&other);
    return alike != nullptr && alike->settings == settings;
  }
  bool is_blank() const override { return settings == Settings(); }

  Settings settings;
};

/// A document's definitions, as a value. They are sorted by `turn()`.
class Definitions {
 public:
  Definitions() = default;
  Definitions(const Definitions& other);
  Definitions(Definitions&&) = default;
  Definitions& operator=(Definitions other) noexcept;
  ~Definitions() = default;

  /// The definitions that aren't blank.
  std::vector<const Definition*> all() const;
  std::vector<Definition*> all();
  void remove(const Definition* definition);

  /// For a kind of definition that occurs at most once: its settings, or the defaults.
  template <class Settings>
  const Settings& get() const {
    static const Settings blank;
    for (const auto& own : list_) {
      if (const Settings* found = settings_in<Settings>(*own)) return *found;
    }
    return blank;
  }
  /// Like `get`, but for changing them. The reference is valid for as long as this list is.
  template <class Settings>
  Settings& edit() {
    for (const auto& own : list_) {
      if (Settings* found = settings_in<Settings>(*own)) return *found;
    }
    return add(Settings());
  }

  // For a kind of which there may be many.
  template <class Settings>
  Settings& add(Settings settings) {
    auto fresh = std::make_unique<Defined<Settings>>(std::move(settings));
    Settings& added = fresh->settings;
    insert(std::move(fresh));
    return added;
  }
  template <class Settings>
  std::vector<Settings> each() const {
    std::vector<Settings> found;
    for (const auto& own : list_) {
      if (const Settings* one = settings_in<Settings>(*own)) found.push_back(*one);
    }
    return found;
  }
  template <class Settings>
  void set_each(std::vector<Settings> replacements) {
    std::erase_if(list_, [](const auto& own) { return settings_in<Settings>(*own) != nullptr; });
    for (Settings& one : replacements) add(std::move(one));
  }

  bool operator==(const Definitions& other) const;

 private:
  template <class Settings>
  static Settings* settings_in(Definition& definition) {
    auto* defined = dynamic_cast<Defined<Settings>*>(&definition);
    return defined != nullptr ? &defined->settings : nullptr;
  }
  void insert(std::unique_ptr<Definition> definition);

  std::vector<std::unique_ptr<Definition>> list_;
};

/// The names in an expression or a program, and the text itself, which may be a field's name.
std::vector<std::string> names_in(const std::string& text);

}  // namespace sounder
