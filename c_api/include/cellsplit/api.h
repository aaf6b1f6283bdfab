/* Every call in one table, so that a program that uses dlopen resolves a single symbol:
 *
 *     const cellsplit_api* api = get_api(CELLSPLIT_API_VERSION);
 *     api->context_init(&context, NULL);
 */
#ifndef CELLSPLIT_API_H
#define CELLSPLIT_API_H

#include "../cellsplit.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The calls without their prefix. The order is part of the ABI, so a new call goes at the end. */
/* clang-format off */
#define CELLSPLIT_CALLS(CALL) \
  CALL(version) \
  CALL(last_error) \
  CALL(hash_text) \
  CALL(context_init) \
  CALL(context_free) \
  CALL(context_start_device) \
  CALL(context_counters) \
  CALL(context_tune) \
  CALL(built_with_cuda) \
  CALL(device_count) \
  CALL(device_describe) \
  CALL(graph_init) \
  CALL(graph_free) \
  CALL(graph_describe) \
  CALL(count_neighbors) \
  CALL(count_dense) \
  CALL(count_sparse) \
  CALL(refine) \
  CALL(refine_batch) \
  CALL(is_equitable) \
  CALL(quotient_init) \
  CALL(quotient_free) \
  CALL(quotient_get) \
  CALL(reader_init) \
  CALL(reader_init_memory) \
  CALL(reader_free) \
  CALL(reader_next) \
  CALL(reader_has_more) \
  CALL(reader_vertex_name) \
  CALL(reader_find_vertex) \
  CALL(format_of_path) \
  CALL(output_init) \
  CALL(output_free) \
  CALL(output_write) \
  CALL(output_graph) \
  CALL(output_take) \
  CALL(output_flush) \
  CALL(output_commit) \
  CALL(output_temporary_path) \
  CALL(partition_init) \
  CALL(partition_free) \
  CALL(partition_get) \
  CALL(partition_individualize) \
  CALL(partition_backtrack) \
  CALL(hook_init) \
  CALL(hook_free) \
  CALL(hook_refine) \
  CALL(canon_init) \
  CALL(canon_free) \
  CALL(canonize) \
  CALL(canonize_view) \
  CALL(canon_hash) \
  CALL(isomorphism) \
  CALL(group_init) \
  CALL(group_free) \
  CALL(group_get) \
  CALL(group_order) \
  CALL(reader_split) \
  CALL(dataset_init) \
  CALL(dataset_free) \
  CALL(mlp_init) \
  CALL(mlp_free) \
  CALL(mlp_describe) \
  CALL(mlp_train) \
  CALL(mlp_members) \
  CALL(mlp_evaluate) \
  CALL(mlp_predict) \
  CALL(mlp_get_weights) \
  CALL(mlp_set_weights) \
  CALL(mlp_set_metadata) \
  CALL(mlp_metadata) \
  CALL(mlp_save) \
  CALL(mlp_load) \
  CALL(population_init) \
  CALL(population_free) \
  CALL(population_describe) \
  CALL(population_step) \
  CALL(population_fitness) \
  CALL(population_get_weights) \
  CALL(population_best) \
  CALL(table_init) \
  CALL(table_free) \
  CALL(table_describe) \
  CALL(table_texts) \
  CALL(table_numbers) \
  /* end of the calls */
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is declared here */
#define CELLSPLIT_API_FIELD(name) __typeof__(cellsplit_##name)* name;
typedef struct cellsplit_api {
  CELLSPLIT_CALLS(CELLSPLIT_API_FIELD)
} cellsplit_api;
#undef CELLSPLIT_API_FIELD

/* The table only grows, so the number of calls in it is its version. */
enum { CELLSPLIT_API_VERSION = sizeof(cellsplit_api) / sizeof(void (*)(void)) };

/* Returns NULL if the library is older than `version`. The table lasts as long as the process. */
CELLSPLIT_EXPORT const cellsplit_api* cellsplit_get_api(int version);
typedef const cellsplit_api* (*cellsplit_get_api_function)(int version);

#ifdef __cplusplus
}
#endif
#endif
