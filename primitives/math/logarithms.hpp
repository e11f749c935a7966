// Logarithms of arrays, with the bits of those in elementary.hpp. AVX-512 takes a float apart in two instructions,
// which the compiler does not find. Elsewhere a plain loop does as well, and these do not exist.
#pragma once

#ifdef __AVX512F__
#define WEIR_ARRAY_LOGARITHMS

namespace weir::kernels {

// `out` is `in`, or apart from it.
void log(float* out, const float* in, int count);
void log2(float* out, const float* in, int count);
void log10(float* out, const float* in, int count);

}  // namespace weir::kernels
#endif
