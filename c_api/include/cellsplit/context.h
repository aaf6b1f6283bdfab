/* A context owns the threads' workspace, the device and its scratch memory. One thread uses a context and
 * its handles at a time; contexts are independent. Handles may be freed in any order. */
#ifndef CELLSPLIT_CONTEXT_H
#define CELLSPLIT_CONTEXT_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cellsplit_context cellsplit_context;

typedef int cellsplit_backend;
enum {
  CELLSPLIT_AUTO = 0, /* the faster one for each call; CUDA starts only once that pays off */
  CELLSPLIT_CPU = 1,
  CELLSPLIT_CUDA = 2 /* runs the kernels, or fails */
};

typedef struct cellsplit_context_options {
  size_t size;
  cellsplit_backend backend;
  int threads;  /* at most 1,024; 0 is one for each core that the process may use */
  int device;   /* CUDA device number */
  void* stream; /* a cudaStream_t on that device; NULL makes one that waits for the default stream */
  size_t device_memory_limit; /* bytes; 0 is no limit */
} cellsplit_context_options;

/* Totals since the context was made. */
typedef struct cellsplit_counters {
  size_t size;
  uint64_t host_allocations, device_allocations;
  uint64_t device_bytes, peak_device_bytes;
  uint64_t bytes_to_device, bytes_to_host;
  uint64_t graph_uploads, launches;
  double startup_seconds;         /* spent starting CUDA */
  cellsplit_backend last_backend; /* CELLSPLIT_CUDA if the last call ran a kernel, else CELLSPLIT_CPU */
} cellsplit_counters;

enum { CELLSPLIT_GATHER_AUTO = 0, CELLSPLIT_GATHER_PUSH = 1, CELLSPLIT_GATHER_PULL = 2 };
enum { CELLSPLIT_HANDOFF_AUTO = 0, CELLSPLIT_HANDOFF_NEVER = 1, CELLSPLIT_HANDOFF_EVERY_ROUND = 2 };

/* Forces the paths that the library otherwise picks by itself, for tests and benchmarks. Results stay the
 * same, except that `signature_bits` changes cell order, round counts and hashes. */
typedef struct cellsplit_tuning {
  size_t size;
  int gather;              /* CELLSPLIT_GATHER_*: how a round collects signatures */
  int handoff;             /* CELLSPLIT_HANDOFF_*: when a refinement moves between device and host */
  int signature_bits;      /* 1 to 63 narrows signatures, to provoke collisions */
  int grain;               /* the most items a thread takes at once; small values thread small inputs */
  int max_blocks;          /* acts as if the device had this many multiprocessors */
  int shared_memory_limit; /* acts as if a block had this many bytes, at least 32,768 */
} cellsplit_tuning;

typedef struct cellsplit_device_info {
  size_t size;
  char name[256];
  int major, minor; /* compute capability */
  int multiprocessors;
  uint64_t memory_bytes;
} cellsplit_device_info;

CELLSPLIT_EXPORT cellsplit_status cellsplit_context_init(cellsplit_context** out,
                                                         const cellsplit_context_options* options);
CELLSPLIT_EXPORT void cellsplit_context_free(cellsplit_context** context);

/* Starts CUDA now, so that CELLSPLIT_AUTO need not weigh its start-up time. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_context_start_device(cellsplit_context* context);

CELLSPLIT_EXPORT cellsplit_status cellsplit_context_counters(const cellsplit_context* context,
                                                             cellsplit_counters* counters);
CELLSPLIT_EXPORT cellsplit_status cellsplit_context_tune(cellsplit_context* context,
                                                         const cellsplit_tuning* tuning);

/* Whether this build has the CUDA back end. */
CELLSPLIT_EXPORT int cellsplit_built_with_cuda(void);

/* How many CUDA devices are visible: 0 without a driver. */
CELLSPLIT_EXPORT int cellsplit_device_count(void);
CELLSPLIT_EXPORT cellsplit_status cellsplit_device_describe(int device, cellsplit_device_info* info);

#ifdef __cplusplus
}
#endif
#endif
