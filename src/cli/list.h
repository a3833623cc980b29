/* The list that --batch names: UTF-8 text with one path a line. */
#ifndef GP_CLI_LIST_H
#define GP_CLI_LIST_H

#include <limits.h>
#include <stdio.h>

#include "gpuprove/status.h"

typedef struct {
    const char *name;
    FILE *stream;
    size_t count; /* of the paths still to come in a regular file; SIZE_MAX for a stream */
    const char *fault, *later_fault;
    char line[PATH_MAX];
} gp_list;

gp_status gp_list_open(gp_list *list, const char *path);
/* The next path, without the marks that editors leave; NULL at the end, or at a fault. */
const char *gp_list_next(gp_list *list);
/* Returns that fault. Also takes a list that is zeroed. */
gp_status gp_list_close(gp_list *list);

#endif
