#pragma once

#include <weir/box.hpp>

#if defined(__PCLMUL__) && defined(__SSSE3__)
#define WEIR_FOLDS_CRC
#endif

namespace weir::boxes {

/// A cyclic redundancy check of whole bytes, in the terms that catalogues of them use.
struct CrcCode {
  int bytes = 0;
  std::uint32_t polynomial = 0;
  std::uint32_t initial = 0;
  bool reflected = false;  ///< The least significant bit comes first; and so does the check's least significant byte.
  std::uint32_t final_xor = 0;
};

class Crc {
 public:
  constexpr Crc() = default;
  constexpr explicit Crc(const CrcCode& code) : code_(code) {
    const std::uint32_t polynomial = as_register(code.polynomial);
    const auto shifted = [&](std::uint32_t rest, int bits) {
      for (; bits > 0; --bits)
        rest = code.reflected ? rest >> 1 ^ (rest & 1) * polynomial : rest << 1 ^ (rest >> 31) * polynomial;
      return rest;
    };
    for (std::uint32_t index = 0; index < 256; ++index)
      table_[index] = code.reflected ? shifted(index, 8) : __builtin_bswap32(shifted(index << 24, 8));
    // A product of reflected numbers comes out one place along.
    folds_[0] = code.reflected ? shifted(1U << 31, 191) : shifted(1, 128);
    folds_[1] = code.reflected ? shifted(1U << 31, 127) : shifted(1, 192);
    start_ = code.reflected ? as_register(code.initial) : __builtin_bswap32(as_register(code.initial));
    end_ = code.reflected ? code.final_xor : __builtin_bswap32(as_register(code.final_xor));
  }

  constexpr int bytes() const { return code_.bytes; }
  /// The check of a message, with the byte that is sent first lowest.
  constexpr std::uint32_t of(const byte* message, int length) const {
#ifdef WEIR_FOLDS_CRC
    if (length >= 32 && !std::is_constant_evaluated()) return by_folding(message, length) ^ end_;
#endif
    return extend(start_, message, length) ^ end_;
  }
  /// 0 if the packet ends in its check. It is at least as long as the check.
  constexpr std::uint32_t syndrome(const byte* packet, int length) const {
    std::uint32_t rest = of(packet, length - bytes());
    for (int i = 0; i < bytes(); ++i) rest ^= static_cast<std::uint32_t>(packet[length - bytes() + i]) << 8 * i;
    return rest;
  }

 private:
  constexpr std::uint32_t extend(std::uint32_t rest, const byte* message, int length) const {
    for (int i = 0; i < length; ++i) rest = rest >> 8 ^ table_[(rest ^ message[i]) & 0xFF];
    return rest;
  }
  std::uint32_t by_folding(const byte* message, int length) const;
  constexpr std::uint32_t as_register(std::uint32_t value) const {
    if (!code_.reflected) return value << (32 - 8 * code_.bytes);
    std::uint32_t mirrored = 0;
    for (int bit = 0; bit < 8 * code_.bytes; ++bit) mirrored = mirrored << 1 | (value >> bit & 1);
    return mirrored;
  }

  CrcCode code_;
  std::uint32_t table_[256] = {};
  std::uint32_t folds_[2] = {};  ///< Powers of x that move each half of a 128-bit block on by a block.
  std::uint32_t start_ = 0;
  std::uint32_t end_ = 0;
};

inline constexpr CrcCode x25_code{2, 0x1021, 0xFFFF, true, 0xFFFF};
inline constexpr CrcCode mode_s_code{3, 0xFFF409, 0, false, 0};

}  // namespace weir::boxes
