#include "targets/host/crash.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <cstring>

#include "targets/host/bound_part.hpp"

namespace weir::host {
namespace {

const char* cause_of(int signal) {
  switch (signal) {
    case SIGFPE: return "it divided an integer by zero\n";
    case SIGILL:
    case SIGTRAP: return "it reached a trap or an illegal instruction\n";
    case SIGABRT: return "it called abort, failed an assert, or found the heap damaged\n";
    default:
      return "it touched memory that is not its own\n  help: look for an index outside a port, a null pointer, or a "
             "large local array\n";
  }
}

iovec piece(const char* text) { return {const_cast<char*>(text), std::strlen(text)}; }

void on_crash(int signal) {
  const BoundPart* part = RunningPart::current;
  const int node = part != nullptr ? part->part().last_called() : run::none;
  if (node >= 0 && node < part->plan().network.size()) {
    const iovec report[] = {piece("weir: error: "), piece(part->name(node).c_str()), piece(" crashed: "),
                            piece(cause_of(signal))};
    if (writev(STDERR_FILENO, report, std::size(report)) > 0) _exit(1);
  }
  raise(signal);  // The handler has been reset.
}

}  // namespace

CrashStack::CrashStack() {
  const stack_t own{.ss_sp = memory_.data(), .ss_size = memory_.size()};
  sigaltstack(&own, &outer_);
}

CrashStack::~CrashStack() { sigaltstack(&outer_, nullptr); }

void report_crashes() {
  struct sigaction action = {};
  action.sa_handler = on_crash;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) sigaction(signal, &action, nullptr);
}

}  // namespace weir::host
