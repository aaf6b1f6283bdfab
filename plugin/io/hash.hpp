// xxHash, compiled in: short keys hash faster inlined, and start-up loads one library fewer.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>
