#include "primitives/routing/copy.hpp"

namespace weir::kernels {
namespace {

using Offset = std::ptrdiff_t;

template <class Size, class ToStep, class FromStep>
void copy_pieces(byte* __restrict to, ToStep to_step, const byte* __restrict from, FromStep from_step, Size bytes,
                 int count) {
#pragma GCC unroll 4
  for (Offset i = 0; i < count; ++i) __builtin_memcpy(to + i * to_step, from + i * from_step, bytes);
}

/// Pieces of `Least` bytes up to twice that, as two moves that overlap. A call of memcpy would cost more.
template <int Least>
void copy_short_pieces(byte* to, Offset to_step, const byte* from, Offset from_step, int bytes, int count) {
  if constexpr (Least > 2)
    if (bytes < Least) return copy_short_pieces<Least / 2>(to, to_step, from, from_step, bytes, count);
  for (; count > 0; --count, to += to_step, from += from_step) {
    __builtin_memcpy(to, from, Least);
    __builtin_memcpy(to + bytes - Least, from + bytes - Least, Least);
  }
}

template <int Times, class Size>
void repeat_numbers(byte* __restrict to, const byte* __restrict from, Size bytes, int count) {
  for (Offset i = 0; i < count; ++i)
    for (int k = 0; k < Times; ++k) __builtin_memcpy(to + (i * Times + k) * bytes, from + i * bytes, bytes);
}

template <class Size>
void interleave_pieces(byte* __restrict to, const byte* __restrict even, const byte* __restrict odd, Size bytes,
                       int count) {
  for (Offset i = 0; i < count; ++i) {
    __builtin_memcpy(to + 2 * i * bytes, even + i * bytes, bytes);
    __builtin_memcpy(to + (2 * i + 1) * bytes, odd + i * bytes, bytes);
  }
}

template <class Size>
void repeat_pieces(byte* __restrict to, const byte* __restrict from, Size bytes, int count, int times) {
  // Copies are written a vector at a time where there is room: the next piece overwrites those too many.
  Offset i = 0;
  if constexpr (!std::is_same_v<Size, int>) {
    constexpr int group = 32 / Size::value;
    for (const int roomy = count - 1 - group / times; i < roomy; ++i) {
      byte copies[32];
      for (int j = 0; j < group; ++j) __builtin_memcpy(copies + j * bytes, from + i * bytes, bytes);
      for (Offset k = 0; k < times; k += group) __builtin_memcpy(to + (i * times + k) * bytes, copies, sizeof copies);
    }
  }
  for (; i < count; ++i)
    for (Offset k = 0; k < times; ++k) __builtin_memcpy(to + (i * times + k) * bytes, from + i * bytes, bytes);
}

/// For a few kilobytes from cache, a loop of vectors beats the string instruction that x86 libraries choose.
void copy_block(byte* to, const byte* from, std::size_t bytes) {
  std::size_t done = 0;
#ifdef __AVX2__
  constexpr std::size_t step = 256;
  for (; done + step <= bytes; done += step) {
    __builtin_memcpy(to + done, from + done, step);
    asm("" : "+r"(done));  // Keeps the compiler from making a call of the loop.
  }
  if (done == bytes) return;
#endif
  copy_bytes(to + done, from + done, bytes - done);
}

template <int N> using Constant = std::integral_constant<int, N>;

}  // namespace

void copy_strided(byte* to, Offset to_step, const byte* from, Offset from_step, int bytes, int count) {
  if (to_step == bytes && from_step == bytes) {
    if (to != from) __builtin_memcpy(to, from, static_cast<Offset>(count) * bytes);
    return;
  }
  with_size(bytes, [&]<class Size>(Size size) {
    if constexpr (std::is_same_v<Size, int>) {
      if (size > 2 && size <= 64) return copy_short_pieces<32>(to, to_step, from, from_step, size, count);
    } else if (to_step == size) {  // Small constant steps vectorise.
      if (from_step == 2 * size) return copy_pieces(to, size, from, Constant<2 * Size::value>(), size, count);
      if (from_step == 4 * size) return copy_pieces(to, size, from, Constant<4 * Size::value>(), size, count);
    }
    copy_pieces(to, to_step, from, from_step, size, count);
  });
}

void copy_interleaved(byte* to, const byte* even, const byte* odd, int bytes, int count) {
  with_size(bytes, [=]<class Size>(Size size) {
    if constexpr (std::is_same_v<Size, int>) {
      copy_strided(to, Offset{2} * size, even, size, size, count);
      copy_strided(to + size, Offset{2} * size, odd, size, size, count);
    } else {
      interleave_pieces(to, even, odd, size, count);
    }
  });
}

void copy_repeated(byte* to, const byte* from, int bytes, int count, int times) {
  if (times == 2) return copy_interleaved(to, from, from, bytes, count);
  with_size(bytes, [=]<class Size>(Size size) {
    if constexpr (!std::is_same_v<Size, int>) {
      if (times == 3) return repeat_numbers<3>(to, from, size, count);
      if (times == 4) return repeat_numbers<4>(to, from, size, count);
    }
    repeat_pieces(to, from, size, count, times);
  });
}

void copy_chosen(byte* to, const byte* from, int bytes, int length, Span<const int> chosen, int rows) {
  with_size(bytes, [=](auto size) {
    byte* __restrict next = to;
    for (Offset row = 0; row < rows; ++row)
      for (const int piece : chosen) {
        __builtin_memcpy(next, from + (row * length + piece) * size, size);
        next += size;
      }
  });
}

void copy_looped(void* to, const void* table, std::size_t table_bytes, std::size_t first, std::size_t bytes) {
  auto* out = static_cast<byte*>(to);
  const std::size_t to_the_end = weir::min(bytes, table_bytes - first);
  copy_block(out, static_cast<const byte*>(table) + first, to_the_end);
  if (to_the_end == bytes) return;
  copy_bytes(out + to_the_end, table, weir::min(bytes - to_the_end, first));
  repeat_start(out, table_bytes, bytes);
}

}  // namespace weir::kernels
