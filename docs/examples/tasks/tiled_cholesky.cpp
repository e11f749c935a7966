// A tiled Cholesky factorisation on a pool of threads, with no graph. It prints the task graph as Graphviz text:
//
//   tiled_cholesky | dot -Tsvg -o tasks.svg
#include <algorithm>
#include <cmath>
#include <iostream>

#include "primitives/matrix/block.hpp"
#include "primitives/matrix/factor.hpp"
#include "scheduler/tasks/task_graph.hpp"
#include "scheduler/tasks/task_pool.hpp"

int main() {
  constexpr int tiles = 4;
  constexpr int side = 64;
  constexpr int order = tiles * side;
  using Math = weir::kernels::BlockMath<float>;

  // The upper factor of min(i, j) + 1 is all ones.
  std::vector<float> elements(order * order);
  const weir::kernels::Block<float> a{elements.data(), order, order};
  for (int i = 0; i < order; ++i) std::fill(a.row(i) + i, a.row(i) + order, i + 1);
  const auto tile = [a](int i, int j) { return a.part(i * side, j * side, side, side); };
  weir::Handle handle[tiles][tiles];

  weir::TaskGraph graph;
  weir::TaskPool pool(2);
  pool.scheduler().record(graph);
  pool.run([&](weir::Tasks& tasks) {
    for (int k = 0; k < tiles; ++k) {
      tasks.submit({.name = "factor"}, {handle[k][k].write()}, [=](weir::Task& task) {
        if (!weir::kernels::factor_upper(tile(k, k))) task.fail("not positive definite");
      });
      for (int j = k + 1; j < tiles; ++j) {
        tasks.submit({.name = "divide"}, {handle[k][j].write(), handle[k][k].read()},
                     [=] { Math::solve_upper_adjoint(tile(k, k), tile(k, j)); });
        // Updates of one tile may come in any order.
        for (int i = k + 1; i <= j; ++i)
          tasks.submit({.name = "update"}, {handle[i][j].add(), handle[k][i].read(), handle[k][j].read()},
                       [=] { Math::add_adjoint_product(tile(i, j), -1, tile(k, i), tile(k, j)); });
      }
    }
  });

  float worst = 0;
  for (int i = 0; i < order; ++i)
    for (int j = i; j < order; ++j) worst = std::max(worst, std::abs(a.row(i)[j] - 1));
  std::cout << graph.dot();
  std::cerr << "largest error: " << worst << "\n";
  return worst < 1e-4F ? 0 : 1;
}
