#include "primitives/protocols/hdlc.hpp"

#include "primitives/protocols/crc_code.hpp"

namespace weir::boxes {
namespace {

constexpr Crc frame_check{x25_code};
constexpr std::uint32_t flag = 0b01111110;

using kernels::first_bits;
using kernels::word_bits;

/// Bit k is set where five 1s start at bit k.
template <class Word> Word five_ones(Word bits) { return bits & bits >> 1 & bits >> 2 & bits >> 3 & bits >> 4; }

/// Writes bits, with a 0 after each five 1s.
struct Stuffer {
  int* out;
  int ones = 0;

  void send_flag() {
    kernels::unpack(flag, out, 8);
    out += 8;
    ones = 0;
  }
  /// Up to 24 bits.
  void send(std::uint32_t bits, int count) {
    while (count > 0) {
      const std::uint32_t line = bits << ones | first_bits(ones), runs = five_ones(line);
      const int sent = runs != 0 ? __builtin_ctz(runs) + 5 - ones : count;
      kernels::unpack(bits, out, word_bits);
      out[sent] = 0;
      out += sent + (runs != 0);
      ones = runs != 0 ? 0 : __builtin_clz(~(line << (word_bits - count - ones)));
      bits >>= sent;
      count -= sent;
    }
  }
};

void start_word(hdlc_deframe::Reader& reader, std::uint32_t word, int count) {
  const auto line = reader.line = (reader.line >> reader.next & 0xFF) | static_cast<unsigned long long>(word) << 8;
  const auto fives = five_ones(line);
  reader.stuffed = fives >> 3 & ~word;
  reader.flags = reader.stuffed & line >> 2 & ~line >> 1 & first_bits(count);
  reader.aborts = fives >> 2 & fives >> 4;
  reader.next = 0;
}

/// Takes the word's bits before `end`, of which none ends a flag.
void keep(hdlc_deframe::Reader& reader, int end) {
  const int first = reader.next;
  reader.next = end;
  if (first == end || !reader.in_frame) return;
  const auto part = [&](std::uint32_t word) { return (word & first_bits(end)) >> first; };
  std::uint32_t bits = part(reader.line >> 8);
  int count = end - first;
  for (std::uint32_t stuffed = part(reader.stuffed); stuffed != 0; --count) {
    const std::uint32_t before = first_bits(__builtin_ctz(stuffed));
    bits = (bits & before) | (bits >> 1 & ~before);
    stuffed = (stuffed & (stuffed - 1)) >> 1;
  }
  byte* const last = reader.bytes + reader.count / 8;
  const auto joined = (*last & first_bits(reader.count % 8)) | static_cast<unsigned long long>(bits)
                                                                   << reader.count % 8;
  for (int i = 0; i <= word_bits / 8; ++i) last[i] = joined >> 8 * i;
  reader.count += count;
  reader.in_frame = part(reader.aborts) == 0 && reader.count < 8 * hdlc_deframe::Reader::most_bytes;
}

bool same_bytes(const Packet& packet, const byte* bytes) {
  for (const byte item : packet)
    if (item != *bytes++) return false;
  return true;
}

}  // namespace

void hdlc_frame::Apply() const {
  Stuffer line{out.data()};
  for (int g = 0; g < granularity; ++g) {
    const Packet& packet = in[g];
    for (int k = 0; k < flags; ++k) line.send_flag();
    const byte* item = packet.items;
    for (; packet.end() - item >= 3; item += 3) line.send(item[0] | item[1] << 8 | item[2] << 16, 24);
    for (; item < packet.end(); ++item) line.send(*item, 8);
    line.send(frame_check.of(packet.items, packet.size()), 16);
    line.send_flag();
  }
  produce(out, static_cast<int>(line.out - out.data()));
}

/// At a flag: the length of the good frame that it ends, or 0.
int hdlc_deframe::close_frame(Reader& reader) const {
  const int length = reader.count / 8 - frame_check.bytes();  // Seven bits of the flag have been kept.
  bool good = reader.in_frame && reader.count % 8 == 7 && length >= shortest &&
              frame_check.syndrome(reader.bytes, reader.count / 8) == 0;
  // The low bit marks an address field's last byte.
  for (int i = 0; good && !reader.expected && i < address - 1; ++i) good = (reader.bytes[i] & 1) == 0;
  reader.expected = good || (reader.in_frame && reader.count <= 7);
  reader.in_frame = true;
  reader.count = 0;
  return good ? length : 0;
}

/// Says whether any guess has a flag that ends a good frame at this bit of the word.
bool hdlc_deframe::close_frames(int at, Packet& packet) const {
  bool found = false;
  int lead = 0;  // A damaged frame passes its check once in 32,768, so the guesses vote.
  for (Reader& reader : readers) {
    if ((reader.flags >> at & 1) == 0) continue;
    keep(reader, at);
    ++reader.next;
    if (const int length = close_frame(reader); length > 0) {
      if (lead == 0) assign(packet, reader.bytes, length);
      lead += length == packet.size() && same_bytes(packet, reader.bytes) ? 1 : -1;
      found = true;
    }
  }
  return found;
}

void hdlc_deframe::Apply() {
  search_for_packets(*this, in, out, [&](const int* guesses, int held, Packet& packet) {
    Search done{min(held, word_bits), false};
    std::uint32_t flags = 0;
    for (Reader& reader : readers) {
      start_word(reader, kernels::packed(guesses++, done.tokens, readers.size()), done.tokens);
      flags |= reader.flags;
    }
    for (; flags != 0 && !done.found; flags &= flags - 1)
      if (const int at = __builtin_ctz(flags); close_frames(at, packet)) done = {at + 1, true};
    for (Reader& reader : readers) keep(reader, done.tokens);
    return done;
  });
}

}  // namespace weir::boxes
