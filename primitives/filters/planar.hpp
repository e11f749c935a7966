// Moves samples between a stream, where the numbers of a firing lie together, and a row for each of those numbers.
#pragma once

#include "primitives/filters/lanes.hpp"

namespace weir::kernels {

/// A stream of int16 has rows of doubles, which are sums with `shift` more fractional bits on the way back.
template <class Real> struct Planar {
  Real* rows;
  std::ptrdiff_t pitch;
  std::ptrdiff_t numbers;  ///< In a firing.
  int shift = 0;

  /// Fills places `first` to `first + count` of each row.
  template <class Part> HWY_NOINLINE void take(const Part* stream, int first, int count) const {
    Planar{rows + first, pitch, numbers}.move(stream, count);
  }
  template <class Part> HWY_NOINLINE void give(Part* stream, int first, int count) const {
    Planar{rows + first, pitch, numbers, shift}.move(stream, count);
  }

 private:
  using Unit = hwy::MakeUnsigned<Real>;
  static constexpr Widest<Real> d{};
  static constexpr int lanes = widest_lanes<Real>;

  /// From a stream that is const, or else to it. A narrow firing is moved as a whole vector, which runs into those
  /// after it, so the last go singly.
  template <class Part> HWY_INLINE void move(Part* stream, int count) const {
    int done = 0;
    if constexpr (lanes > 1) {
      const int last = count - (numbers > 2 && numbers < lanes ? (lanes - 1) / static_cast<int>(numbers) : 0);
      if (last >= lanes) {
        if (numbers == 1) squares<1>(stream, last);
        else if (numbers == 2) squares<2>(stream, last);
        else if (numbers <= 4) squares<weir::min(4, lanes)>(stream, last);
        else if (numbers <= 8) squares<weir::min(8, lanes)>(stream, last);
        else squares<lanes>(stream, last);
        done = last;
      }
    }
    for (; done < count; ++done) {
      for (std::ptrdiff_t row = 0; row < numbers; ++row) {
        if constexpr (std::is_const_v<Part>) rows[row * pitch + done] = stream[done * numbers + row];
        else stream[done * numbers + row] = narrowed<Part>(rows[row * pitch + done]);
      }
    }
  }

  template <int Rows, class Part> HWY_INLINE void squares(Part* stream, int count) const {
    cover(count, lanes, [&](std::ptrdiff_t at) __attribute__((always_inline)) {
      const auto from_row = [&](std::ptrdiff_t row) __attribute__((always_inline)) {
        if constexpr (std::is_const_v<Part>) take_square<Rows>(stream + at * numbers + row, rows + row * pitch + at);
        else give_square<Rows>(stream + at * numbers + row, rows + row * pitch + at);
      };
      if (Rows < lanes) from_row(0);
      else cover(weir::max<int>(numbers, lanes), lanes, from_row);
    });
  }

  /// A vector of each of up to `Rows` rows.
  template <int Rows, class Part> HWY_INLINE void take_square(const Part* stream, Real* to) const {
    constexpr bool packed = Rows <= 2 && Rows < lanes;
    decltype(Zero(d)) v[packed ? Rows : lanes];
    int k = 0;
    WEIR_UNROLLED for (auto& each : v) each = load(stream + k++ * (packed ? lanes : numbers));
    if constexpr (packed && Rows == 2) {
      const auto first_row = evens<Unit>(v[0], v[1]);
      v[1] = odds<Unit>(v[0], v[1]), v[0] = first_row;
    } else if constexpr (!packed) {
      zip_square(v);
    }
    WEIR_UNROLLED for (k = 0; k < Rows; ++k) if (is_row<Rows>(k)) StoreU(v[k], d, to + k * pitch);
  }

  template <int Rows, class Part> HWY_INLINE void give_square(Part* stream, const Real* from) const {
    const auto row = [&](int k) { return is_row<Rows>(k) ? LoadU(d, from + k * pitch) : Zero(d); };
    if constexpr (Rows == 1) {
      store(row(0), stream);
    } else if constexpr (Rows == 2 && Rows < lanes) {
      const auto a = row(0), b = row(1);
      store(zipped<0>(a, b), stream), store(zipped<1>(a, b), stream + lanes);
    } else {
      transpose<Unit, lanes>(row, [&](int k, auto firing) { store(firing, stream + k * numbers); });
    }
  }

  template <int Rows> bool is_row(int k) const { return k < Rows && (k <= Rows / 2 || k < numbers); }

  /// Transposes in the order that leaves least to do when only the first columns are wanted.
  template <class V, int Size> static HWY_INLINE void zip_square(V (&v)[Size]) {
    WEIR_UNROLLED for (int span = Size; span > 1; span /= 2) {
      V next[Size];
      WEIR_UNROLLED for (int i = 0; i < Size / 2; ++i) next[2 * i] = zipped<0>(v[i], v[i + Size / 2]),
                                                                next[2 * i + 1] = zipped<1>(v[i], v[i + Size / 2]);
      WEIR_UNROLLED for (int i = 0; i < Size; ++i) v[i] = next[i];
    }
  }

  /// A Q15 sum is nearly whole, so a half more takes it clear of any tie. It is raised so that truncation rounds down.
  Real scale() const { return Real{1} / static_cast<Real>(1 << shift); }
  Real offset() const { return (Real{0.5} + static_cast<Real>(1 << shift >> 1)) * scale() + 32768; }

  template <class Part> Part narrowed(Real sum) const {
    if constexpr (!std::is_integral_v<Part>) return sum;
    else return static_cast<int16>(static_cast<int>(weir::clamp<Real>(sum * scale() + offset(), 0, 65535)) - 32768);
  }
  template <class Part> static HWY_INLINE auto load(const Part* from) {
    using D = Widest<Real>;
    if constexpr (!std::is_integral_v<Part>) return LoadU(d, from);
    else return PromoteTo(d, PromoteTo(hn::Rebind<int, D>(), LoadU(hn::Rebind<int16, D>(), from)));
  }
  template <class Part, class V> HWY_INLINE void store(V vector, Part* to) const {
    if constexpr (!std::is_integral_v<Part>) {
      StoreU(vector, d, to);
    } else {
      const hn::Rebind<int, Widest<Real>> ints;
      const hn::Rebind<int16, Widest<Real>> shorts;
      const auto raised = Max(MulAdd(vector, Set(d, scale()), Set(d, offset())), Zero(d));
      StoreU(DemoteTo(shorts, DemoteTo(ints, raised) - Set(ints, 32768)), shorts, to);
    }
  }
};

}  // namespace weir::kernels
