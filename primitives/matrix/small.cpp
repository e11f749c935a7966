#include "primitives/matrix/small.hpp"

#include <cstring>

#include "primitives/radar/transpose_kernel.hpp"

namespace weir::kernels {
namespace {

constexpr int lanes = max<int>(__BIGGEST_ALIGNMENT__ / sizeof(float), 4);
using Reals = float __attribute__((vector_size(lanes * sizeof(float))));
using Mask = int __attribute__((vector_size(lanes * sizeof(int))));

struct Complexes {
  Reals re, im;

  Complexes operator+(Complexes b) const { return {re + b.re, im + b.im}; }
  Complexes operator-(Complexes b) const { return {re - b.re, im - b.im}; }
  Complexes operator*(Reals b) const { return {re * b, im * b}; }
  Complexes operator*(Complexes b) const { return {re * b.re - im * b.im, re * b.im + im * b.re}; }
};

Reals conjugate(Reals x) { return x; }
Complexes conjugate(Complexes z) { return {z.re, -z.im}; }
Reals real_part(Reals x) { return x; }
Reals real_part(Complexes z) { return z.re; }
Reals pivot_size(Reals x) { return x < 0 ? -x : x; }
Reals pivot_size(Complexes z) { return pivot_size(z.re) + pivot_size(z.im); }

Reals reciprocal(Reals x) { return 1 / x; }
Complexes reciprocal(Complexes z) {
  const Reals scale = 1 / pivot_size(z);  // The squares may not fit a float.
  z = z * scale;
  return conjugate(z) * (scale / (z.re * z.re + z.im * z.im));
}

Reals root(Reals x) {
  for (int i = 0; i < lanes; ++i) x[i] = __builtin_sqrtf(x[i]);
  return x;
}

void swap_where(Mask mask, Reals& a, Reals& b) {
  const Reals old = a;
  a = mask ? b : a;
  b = mask ? old : b;
}
void swap_where(Mask mask, Complexes& a, Complexes& b) {
  swap_where(mask, a.re, b.re);
  swap_where(mask, a.im, b.im);
}

unsigned bits_of(Mask mask, int count) {
  unsigned bits = 0;
  for (int i = 0; i < count; ++i) bits |= mask[i] & 1 << i;
  return bits;
}

template <class T, int Most = SmallMatrices<T>::most_in_system> class Matrices {
 public:
  using Element = std::conditional_t<std::is_same_v<T, complex>, Complexes, Reals>;

  static Element of_reals(Reals x) {
    if constexpr (std::is_same_v<T, complex>) return {x, Reals{}};
    else return x;
  }

  explicit Matrices(MatrixSize size)
      : columns_(size.columns), floats_(static_cast<int>(size.elements() * sizeof(T) / sizeof(float))) {}
  Matrices(MatrixSize size, const T* tokens, int count) : Matrices(size) {
    if (count < lanes) std::memset(elements_, 0, floats_ * sizeof(Reals));
    transpose(tokens, floats_ * sizeof(float), elements_, sizeof(Reals), count, floats_, sizeof(float));
  }
  void store(T* tokens, int count) const {
    transpose(elements_, sizeof(Reals), tokens, floats_ * sizeof(float), floats_, count, sizeof(float));
  }
  Element* operator[](int row) { return elements_ + row * columns_; }

 private:
  int columns_;
  int floats_;
  Element elements_[Most];
};

}  // namespace

template <class T> const int SmallMatrices<T>::together = lanes;

template <class T> void SmallMatrices<T>::matmul(Product product, const T* a, const T* b, T* out, int count) {
  const MatrixSize size = product.result();
  Matrices<T> left(product.a, a, count), right(product.b, b, count), result(size);
  for (int i = 0; i < size.rows; ++i)
    for (int j = 0; j < size.columns; ++j) {
      typename Matrices<T>::Element sum{};
      for (int k = 0; k < product.b.rows; ++k)
        sum = sum + (product.adjoint ? conjugate(left[k][i]) : left[i][k]) * right[k][j];
      result[i][j] = sum;
    }
  result.store(out, count);
}

template <class T> void SmallMatrices<T>::covariance(MatrixSize size, const T* x, T* out, int count) {
  Matrices<T> samples(size, x, count), result({size.columns, size.columns});
  const Reals scale = Reals{} + 1.0F / static_cast<float>(size.rows);
  for (int i = 0; i < size.columns; ++i)
    for (int j = 0; j <= i; ++j) {
      typename Matrices<T>::Element sum{};
      for (int k = 0; k < size.rows; ++k) sum = sum + samples[k][i] * conjugate(samples[k][j]);
      result[j][i] = conjugate(sum * scale);
      result[i][j] = i == j ? Matrices<T>::of_reals(real_part(sum * scale)) : sum * scale;
    }
  result.store(out, count);
}

template <class T> unsigned SmallMatrices<T>::cholesky(int order, const T* a, T* out, int count) {
  Matrices<T, most_in_factor> l({order, order}, a, count);
  Mask failed{};
  for (int j = 0; j < order; ++j) {
    const auto remainder = [&](int i) {
      auto rest = l[i][j];
      for (int k = 0; k < j; ++k) rest = rest - l[i][k] * conjugate(l[j][k]);
      return rest;
    };
    const Reals square = real_part(remainder(j)), diagonal = root(square), inverse = 1 / diagonal;
    failed |= square <= 0;
    l[j][j] = Matrices<T>::of_reals(diagonal);
    for (int i = j + 1; i < order; ++i) {
      l[i][j] = remainder(i) * inverse;
      l[j][i] = Matrices<T>::of_reals(Reals{});
    }
  }
  l.store(out, count);
  return bits_of(failed, count);
}

template <class T> unsigned SmallMatrices<T>::solve(MatrixSize b_size, const T* a, const T* b, T* out, int count) {
  const int order = b_size.rows, columns = b_size.columns;
  Matrices<T> u({order, order}, a, count), x(b_size, b, count);
  Mask failed{};
  for (int k = 0; k < order; ++k) {
    for (int i = k + 1; i < order; ++i) {
      const Mask larger = pivot_size(u[i][k]) > pivot_size(u[k][k]);
      for (int j = k; j < order; ++j) swap_where(larger, u[k][j], u[i][j]);
      for (int j = 0; j < columns; ++j) swap_where(larger, x[k][j], x[i][j]);
    }
    failed |= pivot_size(u[k][k]) == 0;
    u[k][k] = reciprocal(u[k][k]);
    for (int i = k + 1; i < order; ++i) {
      const auto factor = u[i][k] * u[k][k];
      for (int j = k + 1; j < order; ++j) u[i][j] = u[i][j] - factor * u[k][j];
      for (int j = 0; j < columns; ++j) x[i][j] = x[i][j] - factor * x[k][j];
    }
  }
  for (int i = order - 1; i >= 0; --i)
    for (int j = 0; j < columns; ++j) {
      auto rest = x[i][j];
      for (int k = i + 1; k < order; ++k) rest = rest - u[i][k] * x[k][j];
      x[i][j] = rest * u[i][i];
    }
  x.store(out, count);
  return bits_of(failed, count);
}

template struct SmallMatrices<float>;
template struct SmallMatrices<complex>;

}  // namespace weir::kernels
