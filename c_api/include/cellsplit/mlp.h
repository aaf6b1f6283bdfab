/* Multilayer perceptrons, one or thousands at once, trained by backpropagation.
 *
 * Every array here is host memory, and holds doubles whatever the precision of the net. Matrices are
 * row-major. A member's parameters are, layer by layer, its weights [outputs][inputs] and then its biases. */
#ifndef CELLSPLIT_MLP_H
#define CELLSPLIT_MLP_H

#include "context.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cellsplit_dataset cellsplit_dataset;
typedef struct cellsplit_mlp cellsplit_mlp;

typedef int cellsplit_scaling;
enum {
  CELLSPLIT_SCALE_NONE = 0,
  CELLSPLIT_SCALE_MIN_MAX = 1, /* each sample to [0, 1]; a constant sample becomes zeros */
  CELLSPLIT_SCALE_STANDARD = 2 /* each feature to mean 0 and deviation 1; a constant one is only shifted */
};

/* A model takes its scaling from the first data set that it is trained on, and from then on applies that to
 * all data, including other data sets. */
typedef struct cellsplit_dataset_view {
  size_t size;
  int samples, inputs, outputs;
  const double* features; /* [samples][inputs], finite */
  const double* targets;  /* [samples][outputs], finite; or NULL, with `classes` */
  const int* classes;     /* [samples], each below `outputs`: stands for a target row with a single 1 */
  cellsplit_scaling scaling;
  int standardize_targets; /* for squared error: losses are in scaled units, predictions are scaled back */
} cellsplit_dataset_view;

/* Copies the arrays. They go to the device once, when first needed there. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_dataset_init(cellsplit_dataset** out, cellsplit_context* context,
                                                         const cellsplit_dataset_view* view);
CELLSPLIT_EXPORT void cellsplit_dataset_free(cellsplit_dataset** dataset);

typedef int cellsplit_activation;
enum { CELLSPLIT_LINEAR = 0, CELLSPLIT_SIGMOID = 1, CELLSPLIT_TANH = 2, CELLSPLIT_RELU = 3 };

typedef int cellsplit_loss;
enum {
  CELLSPLIT_SQUARED_ERROR = 0, /* the mean over outputs and samples */
  CELLSPLIT_CROSS_ENTROPY = 1  /* of the softmax of a linear last layer; predictions are probabilities */
};

typedef int cellsplit_precision;
enum { CELLSPLIT_FLOAT = 0, CELLSPLIT_DOUBLE = 1 };

enum { CELLSPLIT_MAX_LAYERS = 64, CELLSPLIT_ENSEMBLE = -1 };

typedef struct cellsplit_mlp_options {
  size_t size;
  int layers;                              /* of weights: a 16-64-1 net has 2 */
  const int* widths;                       /* [layers + 1], from the inputs to the outputs */
  const cellsplit_activation* activations; /* [layers]; NULL is tanh, with a linear last layer */
  int no_biases;
  cellsplit_loss loss;
  cellsplit_precision precision;
  int members;           /* independent nets of this shape; 0 is 1 */
  uint64_t seed;         /* member k has seed + k, which fixes its first weights and its shuffling */
  const uint64_t* seeds; /* [members], in place of `seed` */
} cellsplit_mlp_options;

typedef struct cellsplit_mlp_info {
  size_t size;
  int layers;
  const int* widths; /* these two last as long as the model */
  const cellsplit_activation* activations;
  int no_biases;
  cellsplit_loss loss;
  cellsplit_precision precision;
  int members, inputs, outputs;
  size_t parameters; /* of one member */
  cellsplit_scaling scaling;
} cellsplit_mlp_info;

CELLSPLIT_EXPORT cellsplit_status cellsplit_mlp_init(cellsplit_mlp** out, cellsplit_context* context,
                                                     const cellsplit_mlp_options* options);
CELLSPLIT_EXPORT void cellsplit_mlp_free(cellsplit_mlp** mlp);
CELLSPLIT_EXPORT cellsplit_status cellsplit_mlp_describe(const cellsplit_mlp* mlp, cellsplit_mlp_info* info);

/* Both follow PyTorch's formulas. Adam has its defaults: betas of 0.9 and 0.999, and an epsilon of 1e-8. */
typedef int cellsplit_optimizer;
enum { CELLSPLIT_ADAM = 0, CELLSPLIT_SGD = 1 };

typedef struct cellsplit_train_options {
  size_t size;
  int epochs;                    /* 0 is 100 */
  int batch;                     /* samples a step: 1 trains per sample; 0 is 32 */
  cellsplit_optimizer optimizer; /* a change between calls clears the optimizer's state */
  double learning_rate;          /* 0 is 0.001 for Adam and 0.01 for SGD */
  const double* learning_rates;  /* [members], in place of `learning_rate` */
  double momentum;               /* for SGD, in [0, 1) */
  int in_order;                  /* do not shuffle the samples in each epoch */
  double target_loss;            /* a member rests once an epoch's loss is at most this; 0 is no target */
  const cellsplit_watch* watch;  /* polled between epochs; those that are done are kept */
} cellsplit_train_options;

typedef int cellsplit_member_state;
enum {
  CELLSPLIT_TRAINING = 0,
  CELLSPLIT_REACHED_TARGET = 1,
  CELLSPLIT_DIVERGED = 2 /* an epoch's loss was not finite; the member rests until its weights are set */
};

typedef struct cellsplit_member {
  uint64_t seed;
  int64_t epochs; /* trained so far */
  double loss;    /* of the last of them; NaN before the first */
  cellsplit_member_state state;
} cellsplit_member;

typedef struct cellsplit_train_stats {
  size_t size;
  int reached_target, diverged; /* how many members */
  int best_member;              /* by its last loss; -1 if all have diverged */
  double best_loss;
} cellsplit_train_stats;

/* Goes on where the last call stopped: two calls give the same bits as one. An epoch's loss is the mean of
 * its samples' losses, each taken before its step. `losses` is [epochs][members], and repeats the last loss
 * of a member that rests. `losses` and `stats` may be NULL. A diverged member does not fail the call. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_mlp_train(cellsplit_mlp* mlp, cellsplit_dataset* dataset,
                                                      const cellsplit_train_options* options, double* losses,
                                                      cellsplit_train_stats* stats);

/* Fills members[k] for every member. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_mlp_members(cellsplit_mlp* mlp, cellsplit_member* members);

/* Fills losses[k] with member k's mean loss on the data set, or infinity if that is not finite. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_mlp_evaluate(cellsplit_mlp* mlp, cellsplit_dataset* dataset,
                                                         double* losses);

/* Turns unscaled features [samples][inputs] into predictions [samples][outputs]. The member
 * CELLSPLIT_ENSEMBLE gives the mean of those that have not diverged. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_mlp_predict(cellsplit_mlp* mlp, int member,
                                                        const double* features, int samples,
                                                        double* predictions);

/* `weights` is [parameters], or [members][parameters] for CELLSPLIT_ENSEMBLE. Setting them starts the member
 * afresh: no epochs, and no optimizer state. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_mlp_get_weights(cellsplit_mlp* mlp, int member, double* weights);
CELLSPLIT_EXPORT cellsplit_status cellsplit_mlp_set_weights(cellsplit_mlp* mlp, int member,
                                                            const double* weights);

/* UTF-8 text that is saved with the model, such as column and class names. A NULL value removes the key.
 * Keys that start with "cellsplit." are the library's. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_mlp_set_metadata(cellsplit_mlp* mlp, const char* key,
                                                             const char* value);
/* NULL if there is no such key. Valid until the key is set again or the model is freed. */
CELLSPLIT_EXPORT const char* cellsplit_mlp_metadata(const cellsplit_mlp* mlp, const char* key);

/* A safetensors file with the weights, scaling and metadata, but no optimizer state. It replaces an old file
 * only once it is whole. Loading a damaged file gives CELLSPLIT_INVALID_FILE. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_mlp_save(cellsplit_mlp* mlp, const char* path);
CELLSPLIT_EXPORT cellsplit_status cellsplit_mlp_load(cellsplit_mlp** out, cellsplit_context* context,
                                                     const char* path);

#ifdef __cplusplus
}
#endif
#endif
