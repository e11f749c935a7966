#pragma once

#include "primitives/protocols/bit_words.hpp"
#include "primitives/protocols/packet.hpp"

namespace weir::boxes {

/// Makes each packet an HDLC frame, as bits: flags, the packet and its 16-bit check with a 0 after each five 1s, and
/// a flag.
///
/// Example: {box: hdlc_frame, flags: 16}
struct hdlc_frame : Box {
  Input<Packet> in;
  Output<int, dynamic> out;
  Param<int> flags{1};  ///< How many come before a frame, to let a receiver settle.
  WEIR_MEMBERS(in, out, flags);

  void Configure(Setup& setup) {
    setup.require(flags >= 1 && flags <= 4096, flags, "must be from 1 to 4096");
    out.rate = 8 * (flags + 1) + (Packet::bound + 2) * 8 * 6 / 5 + kernels::word_bits;  // Whole words are written.
  }
  void Apply() const;
};
WEIR_BOX(hdlc_frame);

/// Finds the HDLC frames whose check is right, and gives them without it. A token may be several guesses at one bit,
/// from a bank of slicers: each is followed, and a frame comes out once however many of them find it.
///
/// Example: {box: hdlc_deframe, shortest: 15}
struct hdlc_deframe : Box {
  /// One guess's progress through a frame.
  struct Reader {
    static constexpr int most_bytes = Packet::bound + 3;
    unsigned long long line;               ///< Eight bits from before and then a word, as sent, the earliest lowest.
    std::uint32_t flags, stuffed, aborts;  ///< The bits of the word that end a flag, are stuffed, or end seven 1s.
    int next;                              ///< The first bit of the word that has not been dealt with.
    int count;                             ///< Bits kept since the last flag.
    bool in_frame;
    bool expected;  ///< The flag came straight after another, or after a good frame.
    byte bytes[most_bytes + sizeof(std::uint32_t)];
  };
  Input<int, nondet> in{{.shape = any_shape}};
  Output<Packet, dynamic> out;
  Param<int> shortest{2};  ///< The fewest bytes in a frame, without its check.
  Param<int> address{0};   ///< Against noise: after a lone flag, a frame needs an address field of this many bytes.
  Work<Reader> readers;
  WEIR_MEMBERS(in, out, shortest, address, readers);

  void Configure(Setup& setup) {
    setup.require(shortest >= 1, shortest, "must be 1 or more");
    setup.require(address >= 0 && address <= shortest, address, "must be from 0 to shortest");
    setup.reserve(readers, setup[in].token.shape.elements());
    setup[out].token.shape = {};
  }
  void Apply();

 private:
  int close_frame(Reader& reader) const;
  bool close_frames(int at, Packet& packet) const;
};
WEIR_BOX(hdlc_deframe);

}  // namespace weir::boxes
