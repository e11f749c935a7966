#pragma once

#include "primitives/protocols/crc_code.hpp"
#include "primitives/protocols/packet.hpp"

namespace weir::boxes {

inline Crc choose_crc(Setup& setup, const Param<Text>& kind) {
  constexpr CrcCode codes[] = {{1, 0x07, 0, false, 0},
                               x25_code,
                               {2, 0x1021, 0xFFFF, false, 0},
                               {2, 0x1021, 0, false, 0},
                               {2, 0x1021, 0, true, 0},
                               {2, 0x8005, 0xFFFF, true, 0},
                               mode_s_code,
                               {4, 0x04C11DB7, 0xFFFFFFFF, true, 0xFFFFFFFF},
                               {4, 0x1EDC6F41, 0xFFFFFFFF, true, 0xFFFFFFFF}};
  return Crc(
      codes[setup.choose(kind, {"crc8", "x25", "ccitt", "xmodem", "kermit", "modbus", "mode_s", "crc32", "crc32c"})]);
}

/// Ends each packet with its cyclic redundancy check.
///
/// Example: {box: crc_append, kind: crc32}
struct crc_append : Box {
  Input<Packet> in;
  Output<Packet> out{{.in_place = true}};
  Param<Text> kind{"crc32"};  ///< crc8, x25, ccitt (from 0xFFFF), xmodem, kermit, modbus, mode_s, crc32 or crc32c.
  Crc crc;
  WEIR_MEMBERS(in, out, kind, crc);

  void Configure(Setup& setup) { crc = choose_crc(setup, kind); }
  void Apply() const {
    for (int g = 0; g < granularity; ++g) {
      const std::uint32_t check = crc.of(in[g].items, in[g].size());
      if (out.data() != in.data()) out[g] = in[g];
      for (int i = 0; i < crc.bytes(); ++i)
        if (!out[g].push(check >> 8 * i)) return fail("a packet and its check are over 4092 bytes");
    }
  }
};
WEIR_BOX(crc_append);

/// Passes the packets that end in their cyclic redundancy check, without it, and reports if any did not.
///
/// Example: {box: crc_check, kind: crc32}
struct crc_check : Box {
  Input<Packet> in;
  Output<Packet, dynamic> out;
  Param<Text> kind{"crc32"};  ///< As for `crc_append`.
  Crc crc;
  WEIR_MEMBERS(in, out, kind, crc);
  bool dropped = false;

  void Configure(Setup& setup) { crc = choose_crc(setup, kind); }
  void Apply() {
    int made = 0;
    for (int g = 0; g < granularity; ++g) {
      const Packet& packet = in[g];
      if (packet.size() >= crc.bytes() && crc.syndrome(packet.items, packet.size()) == 0)
        assign(out[made++], packet.items, packet.size() - crc.bytes());
    }
    dropped |= made < granularity;
    produce(out, made);
  }
  void Finish() {
    if (dropped) note("packets that failed their check were left out");
  }
};
WEIR_BOX(crc_check);

}  // namespace weir::boxes
