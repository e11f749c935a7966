// Moving tokens as bytes.
#pragma once

#include <weir/box.hpp>
#include <weir/copy.hpp>

namespace weir::kernels {

/// Copies `count` pieces of `bytes` each. A step is the bytes from the start of one piece to the next.
void copy_strided(byte* to, std::ptrdiff_t to_step, const byte* from, std::ptrdiff_t from_step, int bytes, int count);

/// Copies `count` pieces from each of two places, alternately.
void copy_interleaved(byte* to, const byte* even, const byte* odd, int bytes, int count);

/// Copies each of `count` pieces `times` times.
void copy_repeated(byte* to, const byte* from, int bytes, int count, int times);

/// Copies the `chosen` pieces of each of `rows` rows of `length` pieces.
void copy_chosen(byte* to, const byte* from, int bytes, int length, Span<const int> chosen, int rows);

/// Fills `bytes` with repeats of the `period` bytes that they start with. It doubles, so a short period is quick too.
inline void repeat_start(void* start, std::size_t period, std::size_t bytes) {
  for (std::size_t done = period; done < bytes; done *= 2)
    copy_bytes(static_cast<byte*>(start) + done, start, weir::min(done, bytes - done));
}

/// Copies `bytes` from a table, starting at `first` and going round as often as it takes.
void copy_looped(void* to, const void* table, std::size_t table_bytes, std::size_t first, std::size_t bytes);

/// Calls `use` with `bytes`: as a constant where it is the size of a number, so that a copy is one move.
template <class Use> auto with_size(int bytes, Use use) {
  if (needs(4) && bytes == 4) return use(std::integral_constant<int, 4>());
  if (needs(8) && bytes == 8) return use(std::integral_constant<int, 8>());
  if (needs(2) && bytes == 2) return use(std::integral_constant<int, 2>());
  if (needs(1) && bytes == 1) return use(std::integral_constant<int, 1>());
  return use(bytes);
}

/// Copies one piece of a size that `with_size` gave.
template <class Size> void copy_piece(void* to, const void* from, Size size) {
  if constexpr (std::is_same_v<Size, int>) copy_bytes(to, from, size);
  else __builtin_memcpy(to, from, size);
}

}  // namespace weir::kernels

namespace weir::boxes {

/// The bytes that one firing moves through an `any` port.
inline std::ptrdiff_t firing_bytes(const Port& port) { return static_cast<std::ptrdiff_t>(port.rate) * port.width(); }

/// Copies the first `tokens` of `in` to an `in_place` output, unless they are there already.
template <Flow F> void pass_on(const Output<any>& out, const Input<any, F>& in, int tokens) {
  if (out.data() != in.data()) copy_bytes(out.data(), in.data(), in.token(tokens) - in.data());
}

}  // namespace weir::boxes
