#ifndef GP_BASE_DISK_H
#define GP_BASE_DISK_H

#include "base/output.h"

/* Fails if the open output is a file whose disk has fewer than `bytes` free. */
gp_status gp_disk_check_room(const gp_output *output, size_t bytes);

#endif
