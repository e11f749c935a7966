#pragma once

#include <weir/box.hpp>

namespace weir::boxes {

/// The token of the boxes that work on packets of any length: 4 KiB with its length.
using Packet = List<byte, 4092>;

inline void assign(Packet& packet, const byte* bytes, int length) {
  packet.clear();
  packet.length = length;
  __builtin_memcpy(packet.items, bytes, length);
}

/// The tokens that were read, and whether the last of them completed a packet.
struct Search {
  int tokens;
  bool found;
};

/// Runs a box that reads many tokens for each packet that it finds, by `search(tokens, count, packet)`. A static input
/// would need room for a packet a token.
template <class T, class Token, class Read>
void search_for_packets(Box& box, const Input<T, Flow::nondet>& in, const Output<Token, Flow::dynamic>& out,
                        Read search) {
  int used = 0;
  int made = 0;
  while (used < Box::avail(in) && made < box.size(out)) {
    const Search done = search(in.token(used), Box::avail(in) - used, out[made]);
    used += done.tokens;
    made += done.found;
  }
  Box::consume(in, used);
  Box::produce(out, made);
  if (used == 0) box.embSuspendQueueWait("for more of a packet");
}

/// The same a token at a time: `read(token, packet)` says whether it completed one.
template <class T, class Token, class Read>
void find_packets(Box& box, const Input<T, Flow::nondet>& in, const Output<Token, Flow::dynamic>& out, Read read) {
  search_for_packets(box, in, out, [&](const T* token, int, Token& packet) { return Search{1, read(token, packet)}; });
}

/// Cuts a stream of bytes into packets. The last may be shorter.
///
/// Example: {box: packetize, bytes: 256}
struct packetize : Box {
  Input<byte, nondet> in;
  Output<Packet, dynamic> out;
  Param<int> bytes;  ///< The length of a packet.
  WEIR_MEMBERS(in, out, bytes);

  void Configure(Setup& setup) {
    setup.require(bytes >= 1 && bytes <= Packet::bound, bytes, "must be from 1 to %d", Packet::bound);
    in.rate = bytes;  // So that its queue starts large enough.
  }
  void Apply() {
    const int made = min(size(out), ended(in) ? divide_up(avail(in), *bytes) : avail(in) / bytes);
    for (int k = 0; k < made; ++k) assign(out[k], in.data() + k * bytes, min(*bytes, avail(in) - k * bytes));
    consume(in, min(avail(in), made * bytes));
    produce(out, made);
    if (made == 0) embSuspendQueueWait("for a packet's bytes");
  }
};
WEIR_BOX(packetize);

/// Gives each packet's bytes one by one.
///
/// Example: {box: depacketize}
struct depacketize : Box {
  Input<Packet> in;
  Output<byte, dynamic> out{{.rate = Packet::bound}};
  WEIR_MEMBERS(in, out);

  void Apply() const {
    for (int g = 0; g < granularity; ++g) {
      __builtin_memcpy(out, in[g].items, in[g].size());
      out += in[g].size();
      produce(out, in[g].size());
    }
  }
};
WEIR_BOX(depacketize);

}  // namespace weir::boxes
