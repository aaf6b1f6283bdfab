#include "cellsplit/context.h"

#include <cstdio>

#include "handles.hpp"

using namespace cellsplit;

namespace {

int read_range(int value, int low, int high, const char* name) {
  if (value != 0 && (value < low || value > high)) {
    fail(Status::invalid_argument, name, " is ", value, "; it must be 0, or ", low, " to ", high);
  }
  return value;
}

}  // namespace

cellsplit_status cellsplit_context_init(cellsplit_context** out, const cellsplit_context_options* options) {
  return init_handle(out, [&] {
    const auto given = read_struct(options, "options");
    return cellsplit_context{std::make_shared<Context>(ContextOptions{
        .backend = read_enum(given.backend, Backend::cuda, "the back end"),
        .threads = given.threads,
        .device = {.number = given.device, .stream = given.stream, .memory_limit = given.device_memory_limit},
    })};
  });
}

void cellsplit_context_free(cellsplit_context** context) { free_handle(context); }

cellsplit_status cellsplit_context_start_device(cellsplit_context* context) {
  return guarded([&] { enter(context)->device(); });
}

cellsplit_status cellsplit_context_counters(const cellsplit_context* context, cellsplit_counters* counters) {
  return guarded([&] {
    Context& self = *required(context, "the context").context;
    const Counters& totals = self.host().counters;
    write_struct(counters,
                 {.host_allocations = totals.host_allocations,
                  .device_allocations = totals.device_allocations,
                  .device_bytes = totals.device_bytes,
                  .peak_device_bytes = totals.peak_device_bytes,
                  .bytes_to_device = totals.bytes_to_device,
                  .bytes_to_host = totals.bytes_to_host,
                  .graph_uploads = totals.graph_uploads,
                  .launches = totals.launches,
                  .startup_seconds = self.startup_seconds(),
                  .last_backend = static_cast<cellsplit_backend>(self.last_backend())},
                 "counters");
  });
}

cellsplit_status cellsplit_context_tune(cellsplit_context* context, const cellsplit_tuning* tuning) {
  return guarded([&] {
    const auto given = read_struct(tuning, "tuning");
    enter(context)->host().tuning = {
        .gather = read_enum(given.gather, Gather::pull, "gather"),
        .handoff = read_enum(given.handoff, Handoff::every_round, "handoff"),
        .signature_bits = read_range(given.signature_bits, 1, 63, "signature_bits"),
        .grain = read_range(given.grain, 1, INT32_MAX, "grain"),
        .max_blocks = read_range(given.max_blocks, 1, INT32_MAX, "max_blocks"),
        .shared_memory_limit = read_range(given.shared_memory_limit, 32768, INT32_MAX, "shared_memory_limit"),
    };
  });
}

int cellsplit_built_with_cuda() { return built_with_cuda() ? 1 : 0; }

int cellsplit_device_count() { return device_count(); }

cellsplit_status cellsplit_device_describe(int device, cellsplit_device_info* info) {
  return guarded([&] {
    const DeviceDescription found = describe_device(device);
    cellsplit_device_info result{.major = found.major,
                                 .minor = found.minor,
                                 .multiprocessors = found.multiprocessors,
                                 .memory_bytes = found.memory_bytes};
    std::snprintf(result.name, sizeof result.name, "%s", found.name.c_str());
    write_struct(info, result, "info");
  });
}
