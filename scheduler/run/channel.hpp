// A lock-free ring of tokens from one thread, interrupt or program to another, and the boxes at its ends.
#pragma once

#include <weir/box.hpp>
#include <weir/copy.hpp>

#include "scheduler/run/waits.hpp"

namespace weir::run {

class Channel {
 public:
#ifdef WEIR_BOARD
  static constexpr std::size_t cache_line = alignof(void*);
#else
  static constexpr std::size_t cache_line = 128;
#endif

  constexpr Channel(byte* memory, int capacity, int token_bytes)
      : memory_(memory), capacity_(capacity), token_bytes_(token_bytes) {}

  /// Copies in as many of the tokens as fit, and returns how many.
  int push(const void* tokens, int count) {
    count = min(count, room());
    const auto* from = static_cast<const byte*>(tokens);
    transfer(sender_, receiver_, count,
             [from](byte* ring, Index at, Index bytes) { copy_bytes(ring, from + at, bytes); });
    return count;
  }
  /// Copies out up to `count` tokens, and returns how many.
  int pull(void* tokens, int count) {
    count = min(count, held());
    auto* to = static_cast<byte*>(tokens);
    transfer(receiver_, sender_, count, [to](byte* ring, Index at, Index bytes) { copy_bytes(to + at, ring, bytes); });
    return count;
  }

  // The same for a ring that is mostly emptied after each push. It is used from its front each time, so it stays in
  // the first-level cache, and no address waits on a count.
  int push_block(const void* tokens, int count) {
    if (held() != 0 || count == 0 || count >= capacity_) [[unlikely]]
      return push(tokens, count);
    __builtin_memcpy(memory_, tokens, Index{count} * token_bytes_);
    receiver_.at = 0;  // The receiver does not look at it until it sees tokens.
    sender_.at = count;
    publish(sender_, receiver_, count);
    return count;
  }
  int pull_block(void* tokens, int most) {
    const int count = held();
    if (count == 0 || count > most || count == capacity_ || receiver_.at != 0) [[unlikely]]
      return pull(tokens, most);
    __builtin_memcpy(tokens, memory_, Index{count} * token_bytes_);
    receiver_.at = count;
    publish(receiver_, sender_, count);
    return count;
  }

  // For a link, which reads and writes the ring where it lies.
  byte* memory() const { return memory_; }
  void commit(int count) {
    transfer(sender_, receiver_, count, [](byte*, Index, Index) {});
  }
  void release(int count) {
    transfer(receiver_, sender_, count, [](byte*, Index, Index) {});
  }

  /// The sender has no more.
  void close() { leave(sender_, receiver_); }
  /// The receiver wants no more.
  void abandon() { leave(receiver_, sender_); }

  int held() const { return static_cast<int>(load(sender_.count) - load(receiver_.count)); }
  int room() const { return capacity_ - held(); }
  int capacity() const { return capacity_; }
  int token_bytes() const { return token_bytes_; }
  bool abandoned() const { return load(receiver_.gone); }
  bool closed() const { return load(sender_.gone); }
  bool ended() const { return closed() && held() == 0; }

  /// Whom to ring when room or tokens appear. Null for an end that polls.
  void ring_for_room(Doorbell* bell) { __atomic_store_n(&sender_.bell, bell, __ATOMIC_RELEASE); }
  void ring_for_tokens(Doorbell* bell) { __atomic_store_n(&receiver_.bell, bell, __ATOMIC_RELEASE); }

 private:
  struct alignas(cache_line) End {
    std::uint32_t count = 0;
    int at = 0;
    bool gone = false;
    Doorbell* bell = nullptr;
  };

  template <class T> static T load(const T& shared) { return __atomic_load_n(&shared, __ATOMIC_ACQUIRE); }

  template <class Copy> void transfer(End& own, const End& other, int count, Copy copy) {
    if (count == 0) return;
    const Index bytes = token_bytes_;
    const int before_wrap = min(count, capacity_ - own.at);
    copy(memory_ + own.at * bytes, 0, before_wrap * bytes);
    if (count > before_wrap) copy(memory_, before_wrap * bytes, (count - before_wrap) * bytes);
    own.at += own.at + count < capacity_ ? count : count - capacity_;
    publish(own, other, count);
  }
  static void publish(End& own, const End& other, int count) {
    __atomic_store_n(&own.count, own.count + count, __ATOMIC_RELEASE);
    if (Doorbell* bell = load(other.bell)) bell->ring();
  }
  static void leave(End& own, const End& other) {
    __atomic_store_n(&own.gone, true, __ATOMIC_RELEASE);
    if (Doorbell* bell = load(other.bell)) bell->ring();
  }

  byte* memory_;
  int capacity_;
  int token_bytes_;
  End sender_;
  End receiver_;
};

struct send : BridgeEnd {
  Input<any> in;
  Channel* channel = nullptr;
  WEIR_MEMBERS(in);

  void Apply() {
    if (channel->abandoned()) return finish(0);
    const int sent = channel->push(in.data(), granularity);
    count = count + sent;
    cut_short(sent);
    if (sent < granularity) await("room on the way to another part");
  }
  void Finish() const { channel->close(); }
};
WEIR_BOX(send);

struct receive : BridgeEnd {
  Output<any> out;
  Channel* channel = nullptr;
  WEIR_MEMBERS(out);

  void Apply() {
    const int received = channel->pull(out.data(), granularity);
    count = count + received;
    cut_short(received);
    const bool ended = channel->ended();
    drained = ended;
    if (ended) finish();
    else if (received < granularity) await("tokens from another part");
  }
  void Finish() const { channel->abandon(); }
};
WEIR_BOX(receive);

}  // namespace weir::run
