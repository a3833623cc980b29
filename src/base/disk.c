#include "base/disk.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "base/log.h"
#include "gpuprove/util.h"

#define PIECE_BYTES ((size_t)4 << 20)

gp_status gp_disk_check_room(const gp_output *output, size_t bytes) {
    const int fd = fileno(output->stream);
    struct stat file;
    struct statvfs disk;
    /* Some file systems tell no size. */
    if (fstat(fd, &file) || !S_ISREG(file.st_mode) || fstatvfs(fd, &disk) || !disk.f_blocks)
        return GP_OK;
    const size_t free_bytes = disk.f_bavail * disk.f_frsize;
    if (bytes <= free_bytes) return GP_OK;
    return GP_FAIL(
        GP_BAD_FILE,
        "%s: not enough room on the disk: %zu bytes (%s) are needed, but %zu (%s) are free",
        strcmp(output->path, "-") ? output->path : "standard output", bytes,
        gp_size_text(bytes).text, free_bytes, gp_size_text(free_bytes).text);
}

/* This does not wait, so it leaves any failure of the disk for fsync to report. */
void gp_disk_hasten(FILE *stream) {
    if (!ferror(stream)) sync_file_range(fileno(stream), 0, 0, SYNC_FILE_RANGE_WRITE);
}

void gp_disk_write(FILE *stream, const void *data, size_t size) {
    for (size_t at = 0; at < size && !ferror(stream); at += PIECE_BYTES) {
        fwrite((const char *)data + at, 1, gp_min(size - at, PIECE_BYTES), stream);
        if (size - at >= PIECE_BYTES) gp_disk_hasten(stream);
    }
}
