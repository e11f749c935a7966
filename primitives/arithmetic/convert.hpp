#pragma once

#include <weir/box.hpp>

#include "primitives/arithmetic/elements.hpp"

namespace weir::boxes {

/// Gives the same value in another type, rounded to nearest (ties to even) and saturated. NaN becomes the integer 0.
///
///   y = clip(rint(x), lowest, highest).astype(to)
///
/// Example: {box: convert, to: int16}
template <class T> struct convert : Box {
  Input<T> in{{.shape = same_shape}};
  Output<any> out;
  Param<Text> to;  ///< float, complex, double, int, int64, int16, complex16 or byte.
  Element element = Element::any;
  WEIR_MEMBERS(in, out, to, element);

  void Configure(Setup& setup) {
    const int choice = setup.choose(to, {"float", "complex", "double", "int", "int64", "int16", "complex16", "byte"});
    element = static_cast<Element>(static_cast<int>(Element::f32) + choice);
    setup.require(!kernels::Complex<T> || element == Element::complex || element == Element::complex16, to,
                  "is %s, which has no imaginary part: choose what to keep with real, imag, abs or angle", to);
    setup[out].token = {element, setup[in].token.shape};
  }
  void Apply() const {
    if (element == Element::complex) return write<complex>();
    if (element == Element::complex16) return write<complex16>();
    if constexpr (!kernels::Complex<T>) {
      switch (element) {
        case Element::f32: return write<float>();
        case Element::f64: return write<double>();
        case Element::i32: return write<int>();
        case Element::i64: return write<int64>();
        case Element::i16: return write<int16>();
        default: return write<byte>();
      }
    }
  }

 private:
  template <class To> void write() const {
    if constexpr (kernels::Complex<T>) write<kernels::PartOf<T>, kernels::PartOf<To>>(2 * elements(in));
    else write<T, To>(elements(in));
  }
  template <class From, class To> void write(int count) const {
    const From* __restrict x = in.template as<From>();
    To* __restrict y = out.template as<To>();
    if constexpr (std::is_same_v<From, double> && std::is_same_v<To, float>) {
      // A plain cast is twice as quick, and right unless it gives infinity.
      int largest = 0;
      for (int i = 0; i < count; ++i) {
        y[i] = static_cast<float>(x[i]);
        largest = weir::max(largest, __builtin_bit_cast(int, kernels::magnitude(y[i])));
      }
      if (__builtin_isfinite(__builtin_bit_cast(float, largest))) return;
    }
    for (int i = 0; i < count; ++i) y[i] = kernels::nearest<To>(x[i]);
  }
};
WEIR_BOX(convert, float, complex, double, int, int64, int16, complex16, byte);

}  // namespace weir::boxes
