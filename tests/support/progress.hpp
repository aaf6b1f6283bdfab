// A progress callback that checks how it is called, and can cancel.
#pragma once

#include <thread>

#include "support/handles.hpp"

namespace cellsplit::test {

struct Progress {
  int cancel_at = 0;
  int calls = 0;
  bool well_formed = true;
  std::thread::id caller = std::this_thread::get_id();

  cellsplit_watch watch() { return sized<cellsplit_watch>({.progress = report, .user = this}); }

  static int report(void* user, const char* stage, double fraction) {
    Progress& self = *static_cast<Progress*>(user);
    self.well_formed &= stage != nullptr && fraction <= 1 && std::this_thread::get_id() == self.caller;
    return ++self.calls == self.cancel_at ? 1 : 0;
  }
};

}  // namespace cellsplit::test
