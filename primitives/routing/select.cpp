#include "primitives/routing/select.hpp"

#include "primitives/routing/copy.hpp"

#if defined(__x86_64__) || defined(__aarch64__)
#include "primitives/routing/select_vectors.hpp"
#endif

namespace weir::kernels {
namespace {

using Offset = std::ptrdiff_t;

/// Calls `use` with the vector kernels for tokens of this size, if there are any and a vector's worth of tokens.
template <class Result = Sides, class Use>
Result by_vectors([[maybe_unused]] int bytes, [[maybe_unused]] int count, [[maybe_unused]] Use use) {
#ifdef WEIR_SELECT_VECTORS
  if (bytes == 1 && count >= SelectVectors<byte>::lanes) return use(SelectVectors<byte>());
  if (bytes == 2 && count >= SelectVectors<int16>::lanes) return use(SelectVectors<int16>());
  if (bytes == 4 && count >= SelectVectors<std::int32_t>::lanes) return use(SelectVectors<std::int32_t>());
  if (bytes == 8 && count >= SelectVectors<std::int64_t>::lanes) return use(SelectVectors<std::int64_t>());
#endif
  return {};
}

template <bool KeepZeros> Sides part(byte* zero, byte* other, const byte* in, const int* c, int bytes, int count) {
  const Sides done = by_vectors(
      bytes, count, [&](auto vectors) { return vectors.template branch<KeepZeros>(zero, other, in, c, count); });
  return with_size(bytes, [=](auto size) {
    Offset zeros = done.zero;
    for (Offset i = done.total(); i < count; ++i) {
      // A number is written to both sides, which costs less than a branch that cannot be predicted.
      const bool number = !std::is_same_v<decltype(size), int>;
      const bool is_zero = c[i] == 0;
      if (KeepZeros && (number || is_zero)) copy_piece(zero + zeros * size, in + i * size, size);
      if (number || !is_zero) copy_piece(other + (i - zeros) * size, in + i * size, size);
      zeros += is_zero;
    }
    return Sides{static_cast<int>(zeros), static_cast<int>(count - zeros)};
  });
}

}  // namespace

Sides branch(byte* zero, byte* other, const byte* in, const int* c, int bytes, int count) {
  return part<true>(zero, other, in, c, bytes, count);
}

int compress(byte* out, const byte* in, const int* c, int bytes, int count) {
  return part<false>(nullptr, out, in, c, bytes, count).other;
}

Sides merge(byte* out, const byte* zero, const byte* other, Sides held, const int* c, int bytes, int count) {
  const Sides done =
      by_vectors(bytes, count, [&](auto vectors) { return vectors.merge(out, zero, other, held, c, count); });
  return with_size(bytes, [=](auto size) {
    Offset zeros = done.zero;
    Offset i = done.total();
    for (; i < count; ++i) {
      const bool is_zero = c[i] == 0;
      if (zeros + is_zero > held.zero || i + 1 - zeros - is_zero > held.other) break;
      const byte* const from[] = {other + (i - zeros) * size, zero + zeros * size};
      copy_piece(out + i * size, from[is_zero], size);
      zeros += is_zero;
    }
    return Sides{static_cast<int>(zeros), static_cast<int>(i - zeros)};
  });
}

int branch_many(Span<const Port> out, int* sent, const byte* in, const int* c, int bytes, int count) {
  int i = by_vectors<int>(bytes, count, [&](auto vectors) { return vectors.branch_many(out, sent, in, c, count); });
  with_size(bytes, [&](auto size) {
    for (; i < count && c[i] >= 0 && c[i] < out.size(); ++i)
      copy_piece(static_cast<byte*>(out[c[i]].call.data) + Offset{sent[c[i]]++} * size, in + Offset{i} * size, size);
  });
  return i;
}

int merge_many(byte* out, Span<const Port> in, int* taken, const int* c, int bytes, int count) {
  int i = by_vectors<int>(bytes, count, [&](auto vectors) { return vectors.merge_many(out, in, taken, c, count); });
  with_size(bytes, [&](auto size) {
    for (; i < count && c[i] >= 0 && c[i] < in.size() && taken[c[i]] < in[c[i]].call.held; ++i)
      copy_piece(out + Offset{i} * size, static_cast<const byte*>(in[c[i]].call.data) + Offset{taken[c[i]]++} * size,
                 size);
  });
  return i;
}

}  // namespace weir::kernels
