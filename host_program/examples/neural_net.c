/* Trains 64 small nets on XOR at once, and prints what they predict together.
 *
 *     cc neural_net.c -lcellsplit
 */
#include <cellsplit.h>
#include <stdio.h>
#include <stdlib.h>

static void check(cellsplit_status status) {
  if (status == CELLSPLIT_OK) return;
  fprintf(stderr, "%s\n", cellsplit_last_error());
  exit(EXIT_FAILURE);
}

int main(void) {
  const double features[] = {0, 0, 0, 1, 1, 0, 1, 1};
  const double targets[] = {0, 1, 1, 0};
  const int widths[] = {2, 8, 1};
  const cellsplit_dataset_view view = {
      .size = sizeof view, .samples = 4, .inputs = 2, .outputs = 1, .features = features, .targets = targets};
  const cellsplit_mlp_options net = {.size = sizeof net, .layers = 2, .widths = widths, .members = 64};
  const cellsplit_train_options schedule = {
      .size = sizeof schedule, .epochs = 2000, .learning_rate = 0.02, .target_loss = 1e-4};

  cellsplit_context* context = NULL;
  cellsplit_dataset* dataset = NULL;
  cellsplit_mlp* mlp = NULL;
  check(cellsplit_context_init(&context, NULL));
  check(cellsplit_dataset_init(&dataset, context, &view));
  check(cellsplit_mlp_init(&mlp, context, &net));

  cellsplit_train_stats stats = {.size = sizeof stats};
  double answers[4];
  check(cellsplit_mlp_train(mlp, dataset, &schedule, NULL, &stats));
  check(cellsplit_mlp_predict(mlp, CELLSPLIT_ENSEMBLE, features, 4, answers));
  printf("XOR: %d %d %d %d\n", answers[0] > 0.5, answers[1] > 0.5, answers[2] > 0.5, answers[3] > 0.5);
  printf("%d of %d nets reached the target loss\n", stats.reached_target, net.members);

  cellsplit_mlp_free(&mlp);
  cellsplit_dataset_free(&dataset);
  cellsplit_context_free(&context);
  return 0;
}
