// What crosses a link. Every target is little-endian and lays these structures out alike, so they are sent as they are.
//
// A part repeats `offer` until the host answers `start`. Tokens then flow against credit: each edge has a ring of the
// same size at both ends, and the sender keeps a token until it hears that the receiver has used it. So whatever
// arrives has a place, and one full edge never holds up another. The part ends with its totals and `goodbye`.
#pragma once

#include <weir/numbers.hpp>
#include <weir/span.hpp>

namespace weir::links {

/// Raise it with any change here. `Header` and `Offer` stay as they are, so that versions can refuse each other.
inline constexpr std::uint32_t protocol_version = 2;
inline constexpr int most_edges = 1 << 16;
inline constexpr int most_message_bytes = 240;
/// What a board on a serial line must be able to hold while its boxes run.
inline constexpr int uart_buffer_bytes = 1024;

using Bytes = Span<const byte>;

enum class Frame : byte {
  no_frame,
  offer,
  start,
  // The endpoints' own.
  tokens,   ///< The next bytes of an edge, which need not be whole tokens.
  credit,   ///< The receiver has used `value` more tokens.
  close,    ///< The sender has no more.
  abandon,  ///< The receiver wants no more.
  alive,    ///< `value` bytes of frames have been taken in so far.
  // From the host.
  finish,  ///< A node's number.
  grow,    ///< A node's number: double the queue that it waits on.
  stop,    ///< Finish the sources.
  halt,    ///< Finish every node.
  // From the part.
  ready,   ///< Every box has been reset.
  wait,    ///< One for each node,
  report,  ///< and then how many `finish` and `grow` orders had been obeyed.
  said,
  fault,
  call,
  node_total,
  input_total,
  trouble,
  // From both.
  goodbye,
};

struct Header {
  Frame kind;
  byte sequence;  ///< Counts the frames that follow `offer` and `start`.
  std::uint16_t edge;
  std::uint32_t value;  ///< The bytes of the payload, if there is one.
  std::uint32_t payload_check;
  std::uint32_t header_check;
};

enum class Trouble : byte { no_trouble, lost, silent, corrupt, frame_missing, malformed, restarted };

/// How a link is driven, to suit what carries it.
struct Pace {
  int most_payload = 1 << 19;
  int window = 0;      ///< If not 0, the most bytes that may be on their way to the part.
  int quiet_ms = 2;    ///< How long small credits and reports are held back.
  int timeout_ms = 0;  ///< If not 0, how much silence means that the link is cut.
};

struct Offer {
  std::uint64_t version;
  std::uint64_t fingerprint;
};

struct Start {
  Offer expected;
  Pace pace;
  int timed_calls;  ///< The most a second.
  int queues_grow;
};

struct WaitMessage {
  int node;
  byte kind, closing, holds_tokens, drained;
  int on, port;
  std::uint32_t count;
  int held, needed;
};

/// The text follows. A long one comes in several messages.
struct SaidMessage {
  int node;
  std::uint16_t speech, is_last;
};

struct FaultMessage {
  int kind, node, port, asked, allowed;
};

struct CallMessage {
  int node, firings;
  int64 start, duration;  ///< Nanoseconds, from `start`.
};

struct NodeTotal {
  int64 node, firings, calls;
};

struct InputTotal {
  int input, fate, left_over;
};

template <class Message> Bytes bytes_of(const Message& message) {
  static_assert(__has_unique_object_representations(Message), "padding would differ between targets");
  return {reinterpret_cast<const byte*>(&message), sizeof message};
}

/// False if the payload is of another size.
template <class Message> bool unpack(Bytes payload, Message& message) {
  if (payload.size() != sizeof message) return false;
  __builtin_memcpy(&message, payload.data(), sizeof message);
  return true;
}

}  // namespace weir::links
