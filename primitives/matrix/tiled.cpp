#include "primitives/matrix/tiled.hpp"

#include <algorithm>

#include "primitives/matrix/elimination.hpp"
#include "primitives/matrix/factor.hpp"
#include "primitives/radar/transpose_kernel.hpp"

namespace weir::kernels {
namespace {

template <class T> T conjugate(T x) {
  if constexpr (std::is_same_v<T, complex>) return conj(x);
  else return x;
}

template <class T> void copy(Block<T> to, Block<T> from) {
  if (to.data == from.data) return;
  if (to.stride == to.columns && from.stride == to.columns) std::copy(from.data, from.row(to.rows), to.data);
  else
    for (int row = 0; row < to.rows; ++row) std::copy_n(from.row(row), to.columns, to.row(row));
}

template <class T> void copy_adjoint(Block<T> to, Block<T> from) {
  transpose(from.data, from.stride * sizeof(T), to.data, to.stride * sizeof(T), from.rows, from.columns, sizeof(T));
  if constexpr (std::is_same_v<T, complex>)
    for (int row = 0; row < to.rows; ++row)
      std::transform(to.row(row), to.row(row) + to.columns, to.row(row), conjugate<T>);
}

template <class T> void clear(Block<T> block) {
  for (int row = 0; row < block.rows; ++row) std::fill_n(block.row(row), block.columns, T{});
}

template <class T> Tiles<T> load(Tasks& tasks, Workspace<T>& space, MatrixSize size, const T* matrix) {
  const Tiles<T> tiles = space.take(size, matrix);
  if (tiles.data == matrix) return tiles;
  for (int i = 0; i < tiles.down(); ++i)
    for (int j = 0; j < tiles.across(); ++j)
      tasks.submit({.name = "load"}, {tiles.handle(i, j).write()},
                   [to = tiles.tile(i, j), from = tiles.tile_of(matrix, i, j)] { copy(to, from); });
  return tiles;
}

/// Tile (i, j) of c becomes that of a @ b, or of a' @ b.
template <class T> void multiply_into(Tasks& tasks, Tiles<T> c, int i, int j, Tiles<T> a, Tiles<T> b, bool adjoint) {
  for (int k = 0; k < b.down(); ++k) {
    const int row = adjoint ? k : i;
    const int column = adjoint ? i : k;
    tasks.submit({.name = "multiply"}, {c.handle(i, j).write(), a.handle(row, column).read(), b.handle(k, j).read()},
                 [k, adjoint, sum = c.tile(i, j), left = a.tile(row, column), right = b.tile(k, j)] {
                   if (k == 0) std::fill(sum.data, sum.row(sum.rows), T{});
                   if (adjoint) BlockMath<T>::add_adjoint_product(sum, 1, left, right);
                   else BlockMath<T>::add_product(sum, 1, left, right);
                 });
  }
}

/// Gives both triangles from one, so that the result is exactly Hermitian.
template <class T> void store_hermitian(Block<T> upper, Block<T> lower, Block<T> sums, float scale) {
  for (int row = 0; row < sums.rows; ++row) {
    for (int column = upper.data == lower.data ? row : 0; column < sums.columns; ++column) {
      const T value = sums.row(row)[column] * scale;
      upper.row(row)[column] = conjugate(value);
      lower.row(column)[row] = value;
    }
    if constexpr (std::is_same_v<T, complex>)
      if (upper.data == lower.data) upper.row(row)[row].im = 0;
  }
}

template <class T> void store_factor(Block<T> lower, Block<T> upper, Block<T> factor) {
  copy_adjoint(lower, factor);
  if (upper.data != lower.data) return clear(upper);
  for (int row = 0; row < lower.rows; ++row) {
    std::fill(lower.row(row) + row + 1, lower.row(row) + lower.columns, T{});
    if constexpr (std::is_same_v<T, complex>) lower.row(row)[row].im = 0;
  }
}

template <class T> void substitute_back(Tiles<T> u, Block<T> x) {
  for (int k = u.across() - 1; k >= 0; --k) {
    const Block<T> diagonal = u.tile(k, k);
    const int above = k * Tiles<T>::side;
    const Block<T> known = x.part(above, 0, diagonal.rows, x.columns);
    BlockMath<T>::solve_upper(diagonal, known);
    BlockMath<T>::add_product(x.part(0, 0, above, x.columns), -1, u.panel(k), known);
  }
}

}  // namespace

template <class T>
void Tiled<T>::matmul(Tasks& tasks, Workspace<T> space, Product product, const T* a, const T* b, T* out) {
  const Tiles<T> left = load(tasks, space, product.a, a);
  const Tiles<T> right = load(tasks, space, product.b, b);
  const Tiles<T> c = space.take(product.result(), out);
  for (int i = 0; i < c.down(); ++i) {
    for (int j = 0; j < c.across(); ++j) {
      multiply_into(tasks, c, i, j, left, right, product.adjoint);
      tasks.submit({.name = "store"}, {c.handle(i, j).read()},
                   [to = c.tile_of(out, i, j), from = c.tile(i, j)] { copy(to, from); });
    }
  }
}

template <class T> void Tiled<T>::covariance(Tasks& tasks, Workspace<T> space, MatrixSize size, const T* x, T* out) {
  const Tiles<T> samples = load(tasks, space, size, x);
  const Tiles<T> sums = space.take({size.columns, size.columns});
  const float scale = 1.0F / size.rows;
  for (int i = 0; i < sums.down(); ++i) {
    for (int j = i; j < sums.across(); ++j) {
      multiply_into(tasks, sums, i, j, samples, samples, true);
      tasks.submit({.name = "store"}, {sums.handle(i, j).read()},
                   [=] { store_hermitian(sums.tile_of(out, i, j), sums.tile_of(out, j, i), sums.tile(i, j), scale); });
    }
  }
}

// It finds the upper factor u = l', whose updates are the products that covariance needs too.
template <class T> void Tiled<T>::cholesky(Tasks& tasks, Workspace<T> space, int order, const T* a, T* out) {
  const Tiles<T> u = space.take({order, order});
  const int count = u.down();
  for (int i = 0; i < count; ++i)
    for (int j = i; j < count; ++j)
      tasks.submit({.name = "load"}, {u.handle(i, j).write()}, [=] { copy_adjoint(u.tile(i, j), u.tile_of(a, j, i)); });

  for (int k = 0; k < count; ++k) {
    tasks.submit({.name = "factor"}, {u.handle(k, k).write()}, [=](Task& task) {
      if (!factor_upper(u.tile(k, k))) task.fail(not_definite);
    });
    for (int j = k + 1; j < count; ++j)
      tasks.submit({.name = "divide"}, {u.handle(k, j).write(), u.handle(k, k).read()},
                   [=] { BlockMath<T>::solve_upper_adjoint(u.tile(k, k), u.tile(k, j)); });
    for (int i = k + 1; i < count; ++i)
      for (int j = i; j < count; ++j)
        tasks.submit({.name = "update"}, {u.handle(i, j).write(), u.handle(k, i).read(), u.handle(k, j).read()},
                     [=] { BlockMath<T>::add_adjoint_product(u.tile(i, j), -1, u.tile(k, i), u.tile(k, j)); });
    for (int j = k; j < count; ++j)
      tasks.submit({.name = "store"}, {u.handle(k, j).read()},
                   [=] { store_factor(u.tile_of(out, j, k), u.tile_of(out, k, j), u.tile(k, j)); });
  }
}

// Rows are swapped across tiles, so each task has a whole panel. b's panels are eliminated along with a's.
template <class T>
void Tiled<T>::solve(Tasks& tasks, Workspace<T> space, MatrixSize b_size, const T* a, const T* b, T* out) {
  constexpr int side = Tiles<T>::side;
  const Tiles<T> lu = space.take({b_size.rows, b_size.rows});
  const Tiles<T> x = space.take(b_size);
  int* const pivots = space.pivots;
  const auto load_panels = [&](Tiles<T> tiles, const T* matrix) {
    for (int j = 0; j < tiles.across(); ++j)
      tasks.submit({.name = "load"}, {tiles.handle(0, j).write()},
                   [=] { copy(tiles.panel(j), tiles.tile_of(matrix, 0, j)); });
  };
  const auto factor = [&](int k) {
    tasks.submit({.name = "factor"}, {lu.handle(0, k).write()}, [=](Task& task) {
      if (!factor_panel(lu.panel(k).from(k * side, 0), pivots + k * side)) task.fail(singular);
    });
  };
  const auto update = [&](int k, Tiles<T> tiles, int j) {
    tasks.submit({.name = "update"}, {tiles.handle(0, j).write(), lu.handle(0, k).read()}, [=] {
      eliminate(lu.panel(k).from(k * side, 0), pivots + k * side, tiles.panel(j).from(k * side, 0));
    });
  };

  load_panels(lu, a);
  load_panels(x, b);
  factor(0);
  for (int k = 0; k < lu.across(); ++k) {
    for (int j = k + 1; j < lu.across(); ++j) {
      update(k, lu, j);
      if (j == k + 1) factor(j);  // Early, since the next round waits for it.
    }
    for (int j = 0; j < x.across(); ++j) update(k, x, j);
  }
  // A panel of x has by now waited for every panel of a.
  for (int j = 0; j < x.across(); ++j)
    tasks.submit({.name = "substitute"}, {x.handle(0, j).write()}, [=] {
      substitute_back(lu, x.panel(j));
      const Block<T> columns{out + j * side, x.rows, x.panel(j).columns, x.columns};
      copy(columns, x.panel(j));
    });
}

template struct Tiled<float>;
template struct Tiled<complex>;

}  // namespace weir::kernels
