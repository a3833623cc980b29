#ifndef GP_BASE_DISK_H
#define GP_BASE_DISK_H

#include "base/output.h"

/* Fails if the open output is a file whose disk has fewer than `bytes` free. */
gp_status gp_disk_check_room(const gp_output *output, size_t bytes);
/* Has the disk start on what a file's stream has written, so that less is left for its last flush.
 */
void gp_disk_hasten(FILE *stream);
/* fwrite, hastened after each few MiB. */
void gp_disk_write(FILE *stream, const void *data, size_t size);

#endif
