// Times one kernel of VOLK, liquid-dsp, FFTW or GNU Radio: `peer_kernels NAME SIZE` prints the nanoseconds that it
// takes for an element of its first input. SIZE is the length of a frame or packet, or the order of a matrix.
#include <fftw3.h>
#include <gnuradio/digital/crc.h>
#include <volk/volk.h>

#include <algorithm>
#include <complex>
#include <ctime>
#include <functional>
#include <iostream>
#include <map>
#include <random>

// It takes std::complex only if that comes first.
#include <liquid/liquid.h>

namespace {

using Complex = std::complex<float>;
constexpr int length = 4096;

/// Room for `length` elements of any type, twice over.
struct Array {
  alignas(64) float floats[4 * length];

  Array() {
    static std::minstd_rand random;
    std::ranges::generate(floats, [] { return std::uniform_real_distribution<float>(0.01F, 1)(random); });
  }
  template <class T> operator T*() { return reinterpret_cast<T*>(floats); }
} x, y, out;

/// Does some work, and says on how many elements.
using Work = std::function<int()>;
using Kernel = std::function<Work(int size)>;

template <class Function, class... Arguments> Kernel volk(Function& function, Arguments&&... arguments) {
  return [&function, ... arguments = std::tuple<Arguments>(arguments)](int) -> Work {
    return [&function, arguments...]() mutable { return function(out, std::get<0>(arguments)..., length), length; };
  };
}

/// Calls `use(first, size)` for each frame.
template <class Use> Kernel frames(Use use) {
  return [=](int size) -> Work {
    return [=] {
      for (int first = 0; first + size <= length; first += size) use(first, size);
      return length - length % size;
    };
  };
}

/// Calls `use(a, order)` on a matrix that is positive definite.
template <class T, class Use> Kernel matrices(Use use) {
  return [=](int n) -> Work {
    T* const a = x;
    for (int i = 0; i < n; ++i)
      for (int j = 0; j <= i; ++j) a[j * n + i] = a[i * n + j] = i == j ? 2.0F * n : std::real(a[i * n + j]);
    return [=] {
      for (int done = 0; done < length; done += n * n) use(a, n);
      return (length + n * n - 1) / (n * n) * n * n;
    };
  };
}

template <class T, class Multiply, class Gram, class Factor, class Join, class Eliminate>
void add_matrices(std::map<std::string, Kernel>& kernels, const std::string& prefix, Multiply multiply, Gram gram,
                  Factor factor, Join join, Eliminate eliminate) {
  kernels[prefix + "_mul"] = matrices<T>([=](T* a, int n) { multiply(a, n, n, y, n, n, out, n, n); });
  kernels[prefix + "_transpose_mul"] = matrices<T>([=](T* a, int n) { gram(a, n, n, out); });
  kernels[prefix + "_chol"] = matrices<T>([=](T* a, int n) { factor(a, n, out); });
  // As its `linsolve` does, but for every column of the second matrix.
  kernels[prefix + "_gjelim"] =
      matrices<T>([=](T* a, int n) { join(a, n, n, y, n, n, out, n, 2 * n), eliminate(out, n, 2 * n); });
}

/// One plan does as many frames as fit.
template <class Plan> Kernel fftw(Plan make_plan) {
  return [=](int size) -> Work {
    const int count = std::max(length / size, 1);
    const fftwf_plan plan = make_plan(size, count);
    x = {};  // Planning overwrites it.
    return [=] { return fftwf_execute(plan), size * count; };
  };
}

std::map<std::string, Kernel> all_kernels() {
  static gr::digital::crc crc32(32, 0x04C11DB7, 0xFFFFFFFF, 0xFFFFFFFF, true, true);
  std::map<std::string, Kernel> kernels = {
      {"volk_32f_sqrt_32f", volk(volk_32f_sqrt_32f, x)},
      {"volk_32f_exp_32f", volk(volk_32f_exp_32f, x)},
      {"volk_32f_log2_32f", volk(volk_32f_log2_32f, x)},
      {"volk_32f_sin_32f", volk(volk_32f_sin_32f, x)},
      {"volk_32f_cos_32f", volk(volk_32f_cos_32f, x)},
      {"volk_32f_tanh_32f", volk(volk_32f_tanh_32f, x)},
      {"volk_32f_s32f_power_32f", volk(volk_32f_s32f_power_32f, x, 0.3F)},
      {"volk_16ic_magnitude_16i", volk(volk_16ic_magnitude_16i, x)},
      {"volk_16ic_x2_multiply_16ic", volk(volk_16ic_x2_multiply_16ic, x, y)},
      {"volk_16ic_convert_32fc", volk(volk_16ic_convert_32fc, x)},
      {"volk_32fc_convert_16ic", volk(volk_32fc_convert_16ic, x)},
      {"volk_32f_convert_64f", volk(volk_32f_convert_64f, x)},
      {"volk_64f_convert_32f", volk(volk_64f_convert_32f, x)},
      {"volk_32fc_s32f_power_spectrum_32f", volk(volk_32fc_s32f_power_spectrum_32f, x, 1.0F)},
      {"digital.crc", frames([](int first, int size) { crc32.compute(static_cast<std::uint8_t*>(x) + first, size); })},
      {"liquid.crc_generate_key", frames([](int first, int size) {
         crc_generate_key(LIQUID_CRC_32, static_cast<std::uint8_t*>(x) + first, size);
       })},
      {"liquid.fft_shift", frames([](int first, int size) { fft_shift(static_cast<Complex*>(x) + first, size); })},
      {"liquid.matrixf_trans", matrices<float>([](float* a, int n) { matrixf_trans(a, n, n); })},
      {"liquid.matrixcf_hermitian", matrices<Complex>([](Complex* a, int n) { matrixcf_hermitian(a, n, n); })},
      {"fftw.c2r", fftw([](int bins, int count) {
         const int n = 2 * (bins - 1);
         return fftwf_plan_many_dft_c2r(1, &n, count, x, nullptr, 1, bins, out, nullptr, 1, n, FFTW_PRESERVE_INPUT);
       })},
      {"fftw.redft10", fftw([](int n, int count) {
         const fftwf_r2r_kind kind = FFTW_REDFT10;
         return fftwf_plan_many_r2r(1, &n, count, x, nullptr, 1, n, out, nullptr, 1, n, &kind, FFTW_MEASURE);
       })}};
  add_matrices<float>(kernels, "liquid.matrixf", matrixf_mul, matrixf_transpose_mul, matrixf_chol, matrixf_aug,
                      matrixf_gjelim);
  add_matrices<Complex>(kernels, "liquid.matrixcf", matrixcf_mul, matrixcf_transpose_mul, matrixcf_chol, matrixcf_aug,
                        matrixcf_gjelim);
  return kernels;
}

}  // namespace

int main(int count, char** words) {
  if (count != 3) return std::cerr << "usage: peer_kernels NAME SIZE\n", 2;
  const Work work = all_kernels().at(words[1])(std::stoi(words[2]));
  double least = 1e9;
  for (int round = 0; round < 5; ++round) {
    const std::clock_t start = std::clock();
    double elements = 0;
    for (int calls = 1; std::clock() - start < CLOCKS_PER_SEC / 500; calls *= 2)
      for (int k = 0; k < calls; ++k) elements += work();
    least = std::min(least, 1e9 / CLOCKS_PER_SEC * static_cast<double>(std::clock() - start) / elements);
  }
  std::cout << least << '\n';
}
