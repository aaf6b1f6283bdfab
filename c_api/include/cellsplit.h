/* cellsplit: exact partition refinement on the GPU and the CPU. This header includes the whole C API. */
#ifndef CELLSPLIT_H
#define CELLSPLIT_H

#include "cellsplit/base.h"
#include "cellsplit/canon.h"
#include "cellsplit/context.h"
#include "cellsplit/count.h"
#include "cellsplit/evolve.h"
#include "cellsplit/graph.h"
#include "cellsplit/io.h"
#include "cellsplit/mlp.h"
#include "cellsplit/refine.h"
#include "cellsplit/search.h"
#include "cellsplit/table.h"

#endif
