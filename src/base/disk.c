#include "base/disk.h"

#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "base/log.h"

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
