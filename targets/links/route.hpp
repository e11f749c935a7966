// How the host reaches one part.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "targets/links/endpoint.hpp"

namespace weir::links {

/// A wire, and the process at its other end if there is one. Destroying it ends both.
class Connection : public Wire {
 public:
  virtual ~Connection() = default;

  /// Until the wire can be read, or written if that is wanted, or the descriptor `waker` can be read.
  virtual void wait(int waker, bool wants_to_write, int milliseconds) = 0;
  /// Whether the part is a process on this machine that has computed since this was last asked.
  virtual bool is_computing() = 0;
  /// What is known of why the wire has gone.
  virtual std::string explain_loss() = 0;
};

/// Takes a line that a part, or a tool that reaches it, has printed.
using Log = std::function<void(const std::string&)>;

struct Route {
  int part = 0;      ///< In `Plan::parts`.
  std::string link;  ///< For messages: `ssh pi@radio`.
  std::uint64_t fingerprint = 0;
  Pace pace;
  int timeout_ms = 0;   ///< The silence that the host takes for a cut; `pace` has the part's.
  int patience_ms = 0;  ///< For the part's first word.
  std::string advice;   ///< For when that runs out.
  int timed_calls = 0;  ///< A second, when the run is measured.
  bool queues_grow = false;
  /// Starts the part. The process does not outlive the calling thread. Throws std::runtime_error.
  std::function<std::unique_ptr<Connection>(const Log&)> connect;
};

}  // namespace weir::links
