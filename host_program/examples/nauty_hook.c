/* A sparsenauty() program that uses cellsplit's refiner. The three marked lines are all that changed.
 *
 *     cc nauty_hook.c -lcellsplit $(pkg-config --cflags --libs nauty)
 */
#include <cellsplit/nauty.h> /* 1 */
#include <gtools.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 10 };

int main(void) {
  char petersen[] = "IheA@GUAo"; /* in graph6 */
  int loops = 0;
  SG_DECL(sg);
  SG_DECL(canonical);
  stringtosparsegraph(petersen, &sg, &loops);

  int lab[N];
  int ptn[N];
  int orbits[N];
  statsblk stats;
  DEFAULTOPTIONS_SPARSEGRAPH(options);
  options.getcanon = TRUE;

  cellsplit_sparsenauty(NULL, &sg, lab, ptn, orbits, &options, &stats, &canonical); /* 2 */
  if (stats.errstatus != 0) {
    fprintf(stderr, "%s\n", cellsplit_last_error()); /* 3 */
  } else {
    printf("group order %.0f, orbits %d\n", stats.grpsize1, stats.numorbits);
  }

  SG_FREE(sg);
  SG_FREE(canonical);
  return stats.errstatus != 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
