// Makes a forked child harmless, so that code can be tried in it. This guards against accidents, and not against
// malice.
#pragma once

namespace weir::host {

/// From now on the process can only compute, sleep and end. It has no files, and no writable memory in common with
/// anything else but the mapping that starts at `results`. SIGPROF ends it after `microseconds` of processor time, and
/// SIGALRM after a second in all. False if the system would not allow all of that.
bool seal_off(const void* results, int microseconds);

}  // namespace weir::host
