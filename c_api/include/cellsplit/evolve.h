/* Evolves the weights of a net. A generation reads only the one before it, so a seed fixes the whole run. */
#ifndef CELLSPLIT_EVOLVE_H
#define CELLSPLIT_EVOLVE_H

#include "mlp.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cellsplit_population cellsplit_population;

typedef int cellsplit_evolution;
enum {
  CELLSPLIT_DIFFERENTIAL = 0, /* rand/1/bin: a trial replaces its individual if its loss is lower */
  CELLSPLIT_GENETIC = 1       /* tournaments, uniform crossover, mutation and elitism */
};

/* Where zero is a useful value but means the default, a negative value stands for it. */
typedef struct cellsplit_population_options {
  size_t size;
  cellsplit_evolution method;
  int individuals; /* at least 4; 0 is 128 */
  uint64_t seed;
  double crossover;      /* the chance of a mutant's gene, or of a second parent; 0 is 0.9 */
  double difference;     /* differential: the factor F; 0 is 0.25 */
  int tournament;        /* genetic: individuals that compete to be a parent; 0 is 4 */
  int elites;            /* genetic: the fittest, which stay as they are; 0 is 2 */
  double mutation_rate;  /* genetic: the chance that a gene mutates; 0 is 0.1 */
  double mutation_scale; /* genetic: the standard deviation of a mutation; 0 is 0.1 */
} cellsplit_population_options;

/* Makes and evaluates generation 0. `net` gives the shape, loss and precision; its members and seeds are not
 * used. Individual k starts as a new net with the seed `options->seed + k`. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_population_init(cellsplit_population** out,
                                                            cellsplit_dataset* dataset,
                                                            const cellsplit_mlp_options* net,
                                                            const cellsplit_population_options* options);
CELLSPLIT_EXPORT void cellsplit_population_free(cellsplit_population** population);

typedef struct cellsplit_population_info {
  size_t size;
  int individuals;
  size_t parameters;
  int64_t generations; /* stepped so far */
  int best;            /* the first individual with the lowest loss */
  double best_loss;
} cellsplit_population_info;

CELLSPLIT_EXPORT cellsplit_status cellsplit_population_describe(cellsplit_population* population,
                                                                cellsplit_population_info* info);

/* Two calls give the same bits as one. The watch may be NULL; generations that are done are kept. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_population_step(cellsplit_population* population, int generations,
                                                            const cellsplit_watch* watch);

/* Fills fitness[k] with individual k's loss, so lower is better. A loss that is not finite is infinity. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_population_fitness(cellsplit_population* population,
                                                               double* fitness);

/* `weights` is [parameters], or [individuals][parameters] for CELLSPLIT_ENSEMBLE. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_population_get_weights(cellsplit_population* population,
                                                                   int individual, double* weights);

/* A copy of the best individual, with the data set's scaling, as a model of one member. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_population_best(cellsplit_mlp** out,
                                                            cellsplit_population* population);

#ifdef __cplusplus
}
#endif
#endif
