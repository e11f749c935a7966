#include "primitives/protocols/crc_code.hpp"

#ifdef WEIR_FOLDS_CRC
#include <immintrin.h>

namespace weir::boxes {

/// Each block is multiplied onto the next, which leaves one block with the check of them all.
std::uint32_t Crc::by_folding(const byte* message, int length) const {
  constexpr int block = sizeof(__m128i);
  const __m128i forwards = _mm_set_epi64x(0x0F0E0D0C0B0A0908, 0x0706050403020100);
  const __m128i order = code_.reflected ? forwards : forwards ^ _mm_set1_epi8(block - 1);
  const __m128i factors = _mm_slli_epi64(_mm_set_epi64x(folds_[1], folds_[0]), code_.reflected ? 32 : 0);
  const auto load = [&] { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(message)); };
  __m128i sum = _mm_shuffle_epi8(load() ^ _mm_cvtsi32_si128(static_cast<int>(start_)), order);
  for (message += block, length -= block; length >= block; message += block, length -= block)
    sum = _mm_clmulepi64_si128(sum, factors, 0) ^ _mm_clmulepi64_si128(sum, factors, 0x11) ^
          _mm_shuffle_epi8(load(), order);
  sum = _mm_shuffle_epi8(sum, order);
  return extend(extend(0, reinterpret_cast<const byte*>(&sum), block), message, length);
}

}  // namespace weir::boxes
#endif
