// Folds an array along one axis with an associative operation. The order of the operations depends on the lengths
// alone, and halves long axes, so that the error of a sum grows only with the logarithm of its length.
#pragma once

#include <weir/box.hpp>

#include "primitives/arithmetic/elements.hpp"
#include "primitives/radar/transpose_kernel.hpp"

namespace weir::kernels {

/// Adds in the type `Wide`.
template <class Wide> struct Sum {
  using Total = Wide;
  static Total join(Total a, Total b) { return plus(a, b); }
};

template <class T> struct Largest {
  using Total = T;
  static T join(T a, T b) { return larger(a, b); }
};

template <class T> struct Smallest {
  using Total = T;
  static T join(T a, T b) { return smaller(a, b); }
};

/// The type in which many T are added up.
template <class T> using TotalOf = std::conditional_t<std::is_integral_v<T>, int64, T>;

/// A sum over its number of terms. Integers round half up.
template <class T> T mean_of(TotalOf<T> total, int64 terms) {
  if constexpr (std::is_same_v<T, int16>) {  // Doubles hold these exactly, and divide in vectors.
    const int64 above_lowest = total + terms / 2 - lowest<T> * terms;
    return static_cast<T>(static_cast<int>(static_cast<double>(above_lowest) / static_cast<double>(terms)) + lowest<T>);
  } else if constexpr (std::is_integral_v<T>) {
    const int64 raised = total + terms / 2;
    return static_cast<T>(raised / terms - (raised % terms < 0));
  } else {
    return total / static_cast<T>(terms);
  }
}

/// Calls `use(length, inner)`: with constants for the commonest short axes, so that the loop over runs vectorises.
template <class Use> void with_short_axis(int length, int inner, Use use) {
  constexpr std::integral_constant<int, 1> one;
  if (inner == 1 && length == 2) use(std::integral_constant<int, 2>(), one);
  else if (inner == 1 && length == 3) use(std::integral_constant<int, 3>(), one);
  else if (inner == 1 && length == 4) use(std::integral_constant<int, 4>(), one);
  else use(length, inner);
}

/// Whether such an axis goes through `side_by_side`, which needs more stack than a board has.
#ifdef WEIR_BOARD
template <class Length> inline constexpr bool is_turned = false;
#else
template <class Length> inline constexpr bool is_turned = std::is_same_v<Length, int>;
#endif

/// Lays blocks of short runs side by side, so that `fold(out, in, columns)` has one run of long rows. Says how many
/// runs it did.
template <class Out, class T, class Use>
int side_by_side(Out* out, const T* in, int outer, int length, int inner, Use fold) {
  constexpr int block = 32, longest = 64;
  const int size = length * inner;
  if (size > longest) return 0;
  alignas(64) T turned[longest * block];
  alignas(64) Out folded[longest * block];
  for (int left = outer; left >= block; left -= block, in += block * size, out += block * inner) {
    transpose(in, size * sizeof(T), turned, block * sizeof(T), block, size, sizeof(T));
    fold(inner == 1 ? out : folded, turned, inner * block);
    if (inner > 1) transpose(folded, block * sizeof(Out), out, inner * sizeof(Out), inner, block, sizeof(Out));
  }
  return outer - outer % block;
}

template <class Op, class T> class Fold {
 public:
  using Total = typename Op::Total;

  /// Folds `outer` runs of `length` rows of `inner` elements, and stores `finish(total)` for each column.
  template <class Out, class Finish>
  static void run(Out* __restrict out, const T* __restrict in, int outer, int length, int inner, Finish finish) {
    const std::ptrdiff_t run_size = static_cast<std::ptrdiff_t>(length) * inner;
    if (inner < tile / 2 && run_size <= 2 * tile) {
      return with_short_axis(length, inner, [=](auto rows, auto columns) {
        std::ptrdiff_t k = 0;
        if constexpr (is_turned<decltype(rows)>)
          k = side_by_side(out, in, outer, rows, columns,
                           [&](Out* to, const T* from, int wide) { run(to, from, 1, rows, wide, finish); });
        for (; k < outer; ++k)
          for (int i = 0; i < columns; ++i)
            out[k * columns + i] = finish(column(in + k * rows * columns + i, rows, columns));
      });
    }
    Total totals[tile];
    for (int k = 0; k < outer; ++k, in += run_size, out += inner) {
      int i = 0;
      for (; i + tile <= inner; i += tile) {
        rows(totals, in + i, length, inner, tile);
        for (int j = 0; j < tile; ++j) out[i + j] = finish(totals[j]);
      }
      if (i == inner) continue;
      if (inner < tile / 2) narrow_rows(totals, in, length, inner);
      else rows(totals, in + i, length, inner, inner - i);
      for (int j = 0; j < inner - i; ++j) out[i + j] = finish(totals[j]);
    }
  }

 private:
  static constexpr int tile = 32;  // Columns at a time, on every target.
  static constexpr int straight_rows = 64;

  static Total column(const T* in, int count, int step) {
    Total total = in[0];
    for (int r = 1; r < count; ++r) total = Op::join(total, in[r * step]);
    return total;
  }

  [[gnu::noinline]] static void join_into(Total* __restrict totals, const Total* __restrict more, int width) {
    for (int j = 0; j < width; ++j) totals[j] = Op::join(totals[j], more[j]);
  }

  template <class Width>
  static void straight(Total* __restrict totals, const T* __restrict in, int count, std::ptrdiff_t step, Width width) {
    for (int j = 0; j < width; ++j) totals[j] = in[j];
    for (int r = 1; r < count; ++r)
      for (int j = 0; j < width; ++j) totals[j] = Op::join(totals[j], in[r * step + j]);
  }

  [[gnu::noinline]] static void rows(Total* totals, const T* in, int count, std::ptrdiff_t step, int width) {
    if (count > straight_rows) {
      Total second[tile];
      rows(totals, in, count / 2, step, width);
      rows(second, in + count / 2 * step, count - count / 2, step, width);
      join_into(totals, second, width);
    } else if (width == tile) {
      straight(totals, in, count, step, std::integral_constant<int, tile>());
    } else {
      straight(totals, in, count, step, width);
    }
  }

  /// Takes several short rows as one long one, and then folds that.
  static void narrow_rows(Total* totals, const T* in, int count, int inner) {
    int width = inner;
    int together = 1;
    for (; 2 * width <= tile; width *= 2) together *= 2;
    rows(totals, in, count / together, width, width);
    const T* rest = in + static_cast<std::ptrdiff_t>(count / together) * width;
    for (int j = 0; j < count % together * inner; ++j) totals[j] = Op::join(totals[j], rest[j]);
    for (width /= 2; width >= inner; width /= 2) join_into(totals, totals + width, width);
  }
};

/// Adds along an axis, and stores `finish(total)`. A complex number's parts are columns of their own.
template <class T, class Finish> void sum_along(T* out, const T* in, int outer, int length, int inner, Finish finish) {
  using Part = PartOf<T>;
  Fold<Sum<TotalOf<Part>>, Part>::run(reinterpret_cast<Part*>(out), reinterpret_cast<const Part*>(in), outer, length,
                                      Complex<T> ? 2 * inner : inner, finish);
}

template <class T> void total_along(T* out, const T* in, int outer, int length, int inner) {
  sum_along(out, in, outer, length, inner, [](auto total) {
    if constexpr (std::is_same_v<T, int16>) return saturate16(total);
    else return static_cast<PartOf<T>>(total);
  });
}

template <class T> void mean_along(T* out, const T* in, int outer, int length, int inner) {
  sum_along(out, in, outer, length, inner, [=](auto total) { return mean_of<PartOf<T>>(total, length); });
}

/// The Largest or Smallest along an axis.
template <class Op, class T> void extreme_along(T* out, const T* in, int outer, int length, int inner) {
  Fold<Op, T>::run(out, in, outer, length, inner, [](T extreme) { return extreme; });
}

/// Where it first occurs.
template <class Op, class T>
void find_extreme_along(int* __restrict out, const T* __restrict in, int outer, int length, int inner) {
  const auto earlier = [](unsigned first, unsigned index, T x, T extreme) {
    return weir::min(first, index | (static_cast<unsigned>((x == extreme) | is_nan(x)) - 1));
  };
  if (inner == 1 && length >= 64) {  // Two passes that vectorise beat one that does not.
    for (; outer > 0; --outer, in += length) {
      T extreme;
      extreme_along<Op>(&extreme, in, 1, length, 1);
      unsigned first = length;
      for (int i = 0; i < length; ++i) first = earlier(first, i, in[i], extreme);
      *out++ = first;
    }
    return;
  }
  if (inner < 8) {
    return with_short_axis(length, inner, [=](auto rows, auto columns) {
      std::ptrdiff_t k = 0;
      if constexpr (is_turned<decltype(rows)>)
        k = side_by_side(out, in, outer, rows, columns,
                         [&](int* to, const T* from, int wide) { find_extreme_along<Op>(to, from, 1, rows, wide); });
      for (; k < outer; ++k)
        for (int column = 0; column < columns; ++column) {
          const T* x = in + k * rows * columns + column;
          T extreme = x[0];
          for (int i = 1; i < rows; ++i) extreme = Op::join(extreme, x[i * columns]);
          unsigned first = rows;
          for (int i = 0; i < rows; ++i) first = earlier(first, i, x[i * columns], extreme);
          out[k * columns + column] = first;
        }
    });
  }
  constexpr int tile = 64;
  T extremes[tile];
  for (; outer > 0; --outer, in += static_cast<std::ptrdiff_t>(length) * inner)
    for (int left = 0, width = 0; left < inner; left += width, out += width) {
      width = weir::min(tile, inner - left);
      for (int j = 0; j < width; ++j) extremes[j] = in[left + j], out[j] = 0;
      for (int i = 1; i < length; ++i)
        for (int j = 0; j < width; ++j) {
          const T next = Op::join(extremes[j], in[i * inner + left + j]);
          out[j] = ((next == extremes[j]) | is_nan(extremes[j])) ? out[j] : i;
          extremes[j] = next;
        }
    }
}

}  // namespace weir::kernels
