#include "labs/isolation.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <system_error>

namespace weir::labs {
namespace {

constexpr int busy_seconds = 2;
constexpr int blocked_seconds = 20;

struct Shared {
  Watch watch;
  bool returned = false;
  char exception[512] = {};
};

/// Either timer ends the process with its signal.
void set_timers(int busy, int blocked) {
  const itimerval processor{.it_value = {.tv_sec = busy}};
  setitimer(ITIMER_PROF, &processor, nullptr);
  alarm(blocked);
}

[[noreturn]] void be_the_child(Shared& shared, const std::function<int(Watch&)>& work) {
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGPIPE, SIGPROF, SIGALRM})
    std::signal(number, SIG_DFL);
  int status = 1;
  try {
    status = work(shared.watch);
    shared.returned = true;
  } catch (const std::exception& error) {
    std::snprintf(shared.exception, sizeof shared.exception, "%s", error.what());
  }
  std::fflush(nullptr);
  _exit(status);
}

std::string describe_signal(int number) {
  switch (number) {
    case SIGPROF:
    case SIGALRM:
      return "Your code did not return: it seems to be in an endless loop. Check each loop's condition. Apply cannot "
             "wait for tokens in a loop, since none arrive until it has returned.";
    case SIGSEGV:
    case SIGBUS:
      return "Your code crashed: it touched memory that is not its own. Look for an index far outside a port, or a "
             "null pointer.";
    case SIGFPE: return "Your code crashed: it divided an integer by zero. An input may hold no tokens.";
    default: return fmt::format("Your code crashed ({}).", strsignal(number));
  }
}

}  // namespace

void Watch::begin(const std::string& where) {
  std::fflush(nullptr);
  std::snprintf(where_, sizeof where_, "%s", where.c_str());
  set_timers(busy_seconds, blocked_seconds);
}

void Watch::end() {
  set_timers(0, 0);
  where_[0] = 0;
}

Outcome run_isolated(const std::function<int(Watch&)>& work) {
  void* page = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "cannot map memory");
  const std::shared_ptr<Shared> shared(new (page) Shared, [](Shared* memory) { munmap(memory, sizeof(Shared)); });

  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) be_the_child(*shared, work);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }

  if (shared->returned) return {WEXITSTATUS(status)};
  Outcome outcome{.timed_out = WIFSIGNALED(status) && (WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM),
                  .where = shared->watch.where()};
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE) return {128 + SIGPIPE};
  if (WIFSIGNALED(status)) outcome.accident = describe_signal(WTERMSIG(status));
  else if (shared->exception[0] != 0)
    outcome.accident = fmt::format("Your code threw an exception: {}", shared->exception);
  else outcome.accident = "Your code ended the program. Leave Apply with return.";
  return outcome;
}

}  // namespace weir::labs
