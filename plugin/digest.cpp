#include "digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace cellsplit {

Hash128 digest_bytes(const void* bytes, size_t size) {
  const XXH128_hash_t hash = XXH3_128bits(bytes, size);
  return {hash.high64, hash.low64};
}

}  // namespace cellsplit
