// Products of arrays of complex16. x86 multiplies and adds pairs of int16 in one instruction, which the compiler does
// not find. Elsewhere a plain loop serves, and this does not exist.
#pragma once

#ifdef __AVX2__
#define WEIR_Q15_PRODUCTS

#include <weir/numbers.hpp>

namespace weir::kernels {

/// `shifted_product` of each pair, for a shift of 0 or 15. `out` is an input, or apart from them.
template <int Shift> void shifted_products(complex16* out, const complex16* a, const complex16* b, int count);

}  // namespace weir::kernels
#endif
