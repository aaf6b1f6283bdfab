/* Statuses, memory tags, hashes and time limits: what every part of the API shares.
 *
 * A struct whose first field is `size` must have it set to the struct's sizeof. Its other fields read zero
 * as the default, and a NULL options pointer means all defaults:
 *
 *     cellsplit_refine_options options = {sizeof options};
 */
#ifndef CELLSPLIT_BASE_H
#define CELLSPLIT_BASE_H

#include <stddef.h>
#include <stdint.h>

#define CELLSPLIT_EXPORT __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef int cellsplit_status;
enum {
  CELLSPLIT_OK = 0,
  CELLSPLIT_INVALID_ARGUMENT = 1,
  CELLSPLIT_INVALID_GRAPH = 2,
  CELLSPLIT_OUT_OF_MEMORY = 3,
  CELLSPLIT_NO_DEVICE = 4,
  CELLSPLIT_DEVICE_ERROR = 5,
  CELLSPLIT_TIME_LIMIT = 6,
  CELLSPLIT_CANCELLED = 7,
  CELLSPLIT_IO_ERROR = 8,
  CELLSPLIT_INVALID_FILE = 9,
  CELLSPLIT_LIMIT_EXCEEDED = 10,
  CELLSPLIT_INTERNAL_ERROR = 11
};

/* Where the arrays of a call live. A wrong tag is an error. */
typedef int cellsplit_memory;
enum { CELLSPLIT_HOST = 0, CELLSPLIT_DEVICE = 1 };

/* Two hashes can be compared only if their tags are equal: the tag names the method and its version. */
typedef struct cellsplit_hash {
  char tag[16];
  uint64_t high, low;
} cellsplit_hash;

enum { CELLSPLIT_HASH_TEXT_SIZE = 49 };

/* Bounds a long call. The callback runs on the calling thread and must not call into the same context. */
typedef struct cellsplit_watch {
  size_t size;
  double time_limit; /* seconds from the start of the call; 0 is no limit */
  /* `fraction` is in [0, 1], or negative when unknown. A non-zero result cancels the call. */
  int (*progress)(void* user, const char* stage, double fraction);
  void* user;
} cellsplit_watch;

/* The library's version, such as "0.1.0". */
CELLSPLIT_EXPORT const char* cellsplit_version(void);

/* Why this thread's last failed call failed. Valid until the thread's next failure. */
CELLSPLIT_EXPORT const char* cellsplit_last_error(void);

/* Writes "tag:" and 32 hexadecimal digits into `text`, which holds CELLSPLIT_HASH_TEXT_SIZE bytes. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_hash_text(const cellsplit_hash* hash, char* text);

#ifdef __cplusplus
}
#endif
#endif
