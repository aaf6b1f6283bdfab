#include "cellsplit/api.h"

#include "entry.hpp"

using namespace cellsplit;

const cellsplit_api* cellsplit_get_api(int version) {
#define CELLSPLIT_ADDRESS(name) cellsplit_##name,
  static constexpr cellsplit_api kTable = {CELLSPLIT_CALLS(CELLSPLIT_ADDRESS)};
#undef CELLSPLIT_ADDRESS
  constexpr int kNewest = CELLSPLIT_API_VERSION;
  const cellsplit_status status = guarded([&] {
    if (version < 1 || version > kNewest) {
      fail(Status::invalid_argument, "the API version is ", version, "; this library has 1 to ", kNewest);
    }
  });
  return status == CELLSPLIT_OK ? &kTable : nullptr;
}
