#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <weir/graph.hpp>

#include "cli/commands.hpp"
#include "cli/log.hpp"
#include "cli/parser.hpp"
#include "targets/host/vector_target.hpp"

namespace {

/// Otherwise a file that is opened later would take a closed stream's number, and its messages. What takes its
/// place can be neither read nor written.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0) open("/", O_PATH);
}

}  // namespace

int main(int argc, char** argv) {
  using namespace weir::cli;
  occupy_closed_streams();
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // So that a write past `ulimit -f` is an error that names the file.
  start_logging();
  try {
    return dispatch(commands(), std::string("weir " WEIR_VERSION ", vector target ") + weir::host::vector_target(),
                    argc, argv);
  } catch (const weir::GraphError& error) {
    log_report(error.what());
    return refused;
  } catch (const std::bad_alloc&) {
    log_error("the system has no more memory to give");
    return failed;
  } catch (const std::exception& error) {
    log_error(error.what());
    return failed;
  }
}
