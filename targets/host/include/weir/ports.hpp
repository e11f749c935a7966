// How a program feeds, drains and steers a graph. Nothing here blocks, locks or allocates, and each handle is valid
// for as long as its Flowgraph.
#pragma once

#include <memory>
#include <span>
#include <weir/setup.hpp>

namespace weir {

class Flowgraph;
class Rehearser;
namespace run {
class Channel;
}
namespace host {
struct Dial;
}

/// A top-level port as bytes. One thread at a time may use it, which need not be the one that steps.
class RawPort {
 public:
  RawPort(run::Channel* const& channel, const Stream& stream) : channel_(&channel), stream_(stream) {}

  /// Returns how many tokens there was room for: none, once the port is closed or abandoned.
  int push(const void* tokens, int count);
  /// Returns how many tokens there were.
  int pull(void* tokens, int count);
  /// Ends an input.
  void close();
  /// The tokens that are in the port, and those that would fit.
  int held() const;
  int room() const;
  /// An output has ended and been emptied.
  bool ended() const;
  /// The graph takes nothing more from this input.
  bool abandoned() const;
  const Stream& stream() const { return stream_; }

 private:
  friend Flowgraph;

  run::Channel* const* channel_;
  Stream stream_;
};

/// Counts in items of T, which is the token or, if tokens have a shape, may be their element. Only whole tokens move.
template <class T> class TypedPort {
 public:
  explicit TypedPort(const RawPort& raw) : raw_(raw), width_(static_cast<int>(stream().token.bytes() / sizeof(T))) {}

  const Stream& stream() const { return raw_.stream(); }
  /// The items in a token.
  int width() const { return width_; }

 protected:
  friend Flowgraph;

  int tokens_in(std::size_t items) const {
    return static_cast<int>(min<std::size_t>(width_ == 1 ? items : items / width_, INT32_MAX));
  }
  std::size_t items_in(int tokens) const { return static_cast<std::size_t>(tokens) * width_; }

  RawPort raw_;

 private:
  int width_;
};

template <class T> struct InputPort : TypedPort<T> {
  using TypedPort<T>::TypedPort;

  /// Returns how many items there was room for. The rest are still the caller's.
  [[nodiscard]] std::size_t push(std::span<const T> items) {
    return this->items_in(this->raw_.push(items.data(), this->tokens_in(items.size())));
  }
  std::size_t room() const { return this->items_in(this->raw_.room()); }
  /// Ends the stream.
  void close() { this->raw_.close(); }
  /// The graph takes no more.
  bool abandoned() const { return this->raw_.abandoned(); }
};

template <class T> struct OutputPort : TypedPort<T> {
  using TypedPort<T>::TypedPort;

  /// Fills the start of `items`, and returns how many.
  [[nodiscard]] std::size_t pull(std::span<T> items) {
    return this->items_in(this->raw_.pull(items.data(), this->tokens_in(items.size())));
  }
  std::size_t held() const { return this->items_in(this->raw_.held()); }
  /// The stream has ended, and all of it has been pulled.
  bool ended() const { return this->raw_.ended(); }
};

/// What `Flowgraph::process` moved.
struct Passed {
  std::size_t taken = 0;  ///< The rest of the input is still the caller's.
  std::size_t given = 0;
};

/// Sets one live number, from an audio callback if need be. One thread at a time may use it; a copy serves another.
class Knob {
 public:
  explicit Knob(host::Dial& dial);
  Knob(const Knob& other) : Knob(*other.dial_) {}
  Knob& operator=(const Knob& other);
  ~Knob();

  /// Takes effect before the box's next firing. Throws GraphError for a value that the graph could not have been
  /// loaded with.
  void set(double value);

 private:
  host::Dial* dial_;
  std::unique_ptr<Rehearser> rehearser_;  ///< Null if the box has no checks.
};

}  // namespace weir
