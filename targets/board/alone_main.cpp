// The main loop of a self-contained program.
#include "targets/board/alone.hpp"
#include "targets/board/platform.hpp"

namespace weir::board {
namespace {

constinit Alone graph(program);

}  // namespace

int main() {
  graph.start_boxes(platform::say);
  while (!graph.finished())
    if (!graph.step() && !graph.finished()) platform::idle(graph.bell(), {});
  if (graph.failed()) return 1;
  graph.tell_leftovers();
  return 0;
}

}  // namespace weir::board
