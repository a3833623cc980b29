#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/failure.h"
#include "base/random.h"
#include "gpuprove/util.h"

#define DESCRIPTORS "/proc/self/fd"

/* The temporary files' names; no command has more outputs open than this. */
static const char *_Atomic pending[4];

static void replace_pending(const char *old, const char *new) {
    for (size_t i = 0; i < GP_COUNT(pending); i++)
        if (atomic_compare_exchange_strong(&pending[i], &(const char *){old}, new)) return;
}

/* A signal may be handled on one thread while another changes names. */
static atomic_bool abandoned;
static atomic_int naming;

static sigset_t start_naming(void) {
    sigset_t all, old;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &old);
    naming++;
    if (!abandoned) return old;
    naming--;
    for (;;)
        pause();
}

static void end_naming(const sigset_t *old) {
    naming--;
    pthread_sigmask(SIG_SETMASK, old, NULL);
}

void gp_outputs_abandon(void) {
    abandoned = true;
    while (naming) {
    }
    for (size_t i = 0; i < GP_COUNT(pending); i++) {
        const char *name = pending[i];
        if (name) unlink(name);
    }
}

static gp_status cannot_write(const char *path) {
    return gp_fail_errno(strcmp(path, "-") ? path : "standard output", "cannot write: ");
}

static bool is_stream(const char *path) {
    struct stat info;
    return strcmp(path, "-") == 0 ||
           (stat(path, &info) == 0 && !S_ISREG(info.st_mode) && !S_ISDIR(info.st_mode));
}

static bool join(char out[PATH_MAX], const char *folder, const char *name) {
    if (snprintf(out, PATH_MAX, "%s/%s", folder, name) < PATH_MAX) return true;
    errno = ENAMETOOLONG;
    return false;
}

/* The real folder of a file that may not exist, and its real path. Sets errno on failure. */
static bool resolve(char folder[PATH_MAX], char target[PATH_MAX], const char *path) {
    char copy[PATH_MAX];
    const bool exists = realpath(path, target);
    if (!exists && (errno != ENOENT || !*path)) return false;
    snprintf(copy, sizeof copy, "%s", exists ? target : path);
    const char *slash = strrchr(path, '/');
    if (!realpath(dirname(copy), folder)) return false;
    return exists || join(target, folder, slash ? slash + 1 : path);
}

gp_status gp_output_check(const char *path) {
    if (is_stream(path)) return GP_OK;
    char folder[PATH_MAX], target[PATH_MAX];
    if (!resolve(folder, target, path) || access(folder, W_OK | X_OK)) return cannot_write(path);
    struct stat info;
    if (stat(target, &info)) return GP_OK;
    errno = EISDIR;
    return S_ISDIR(info.st_mode) || access(target, W_OK) ? cannot_write(path) : GP_OK;
}

bool gp_output_target(char target[PATH_MAX], const char *path) {
    char folder[PATH_MAX];
    return !is_stream(path) && resolve(folder, target, path);
}

/* A file without a name vanishes even under SIGKILL. It gets one through /proc. NFS and some other
 * file systems have no such files. */
static int create(gp_output *output, const char *folder) {
    const mode_t mode = output->secret ? 0600 : 0666;
    int fd = access(DESCRIPTORS, F_OK) ? -1 : open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
    if (fd >= 0) return fd;
    const sigset_t signals = start_naming();
    fd = open(output->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    output->named = fd >= 0;
    if (output->named) replace_pending(NULL, output->temporary);
    end_naming(&signals);
    return fd;
}

static void forget(gp_output *output) {
    if (output->named) unlink(output->temporary);
    replace_pending(output->temporary, NULL);
    output->temporary[0] = 0;
    output->named = false;
}

static gp_status open_file(gp_output *output) {
    GP_TRY(gp_output_check(output->path));
    uint64_t tag = 0;
    GP_TRY(gp_random_bytes(&tag, sizeof tag));
    char folder[PATH_MAX], name[32];
    snprintf(name, sizeof name, ".gpuprove-%016" PRIx64, tag);
    const bool resolved =
        resolve(folder, output->target, output->path) && join(output->temporary, folder, name);
    const int fd = resolved ? create(output, folder) : -1;
    output->stream = fd < 0 ? NULL : fdopen(fd, "w");
    if (!output->stream) {
        const gp_status status = cannot_write(output->path);
        if (fd >= 0) close(fd);
        forget(output);
        return status;
    }
    struct stat old;
    if (!output->secret && stat(output->target, &old) == 0) fchmod(fd, old.st_mode & 0777);
    return GP_OK;
}

gp_status gp_output_open(gp_output *output, const char *path) {
    *output = (gp_output){.path = path};
    if (!is_stream(path)) return open_file(output);
    output->stream = strcmp(path, "-") ? fopen(path, "we") : stdout;
    return output->stream ? GP_OK : cannot_write(path);
}

gp_status gp_output_open_secret(gp_output *output, const char *path) {
    *output = (gp_output){.path = path, .secret = true};
    return open_file(output);
}

static bool link_as(const gp_output *output, const char *name) {
    char source[sizeof DESCRIPTORS + 16];
    snprintf(source, sizeof source, DESCRIPTORS "/%d", fileno(output->stream));
    return linkat(AT_FDCWD, source, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

/* A lone new file goes straight to its place. Any other waits under the temporary name, as a link
 * replaces nothing, and may fail on a full disk. */
static gp_status give_name(gp_output *output, bool alone) {
    if (alone && link_as(output, output->target)) {
        output->temporary[0] = 0;
        return GP_OK;
    }
    output->named = link_as(output, output->temporary);
    return output->named ? GP_OK : cannot_write(output->path);
}

static gp_status put_in_place(gp_output *output) {
    if (output->secret)
        return link(output->temporary, output->target) == 0 || errno == EEXIST
                   ? GP_OK
                   : cannot_write(output->path);
    if (rename(output->temporary, output->target)) return cannot_write(output->path);
    output->named = false;
    return GP_OK;
}

/* Ends a stream. A file stays open, as it may have no name yet. */
static gp_status flush(gp_output *output, gp_status status) {
    if (status == GP_OK && (fflush(output->stream) || ferror(output->stream) ||
                            (output->temporary[0] && fsync(fileno(output->stream)))))
        status = cannot_write(output->path);
    if (output->temporary[0]) return status;
    if (output->stream != stdout && fclose(output->stream) && status == GP_OK)
        status = cannot_write(output->path);
    output->stream = NULL;
    return status;
}

/* After fsync, closing a file has no failure left to tell. It follows the naming because it frees
 * memory, for which a signal's handler that waits for the naming may hold the lock. */
gp_status gp_outputs_close(gp_output *outputs, size_t count, gp_status status) {
    gp_output *const end = outputs + count;
    size_t files = 0;
    for (gp_output *output = outputs; output < end; output++) {
        if (output->stream) status = flush(output, status);
        files += output->stream != NULL;
    }
    if (!files) return status;

    const sigset_t signals = start_naming();
    for (gp_output *output = outputs; output < end && status == GP_OK; output++)
        if (output->stream && !output->named) status = give_name(output, files == 1);
    for (gp_output *output = outputs; output < end; output++) {
        if (output->named && status == GP_OK) status = put_in_place(output);
        forget(output);
    }
    end_naming(&signals);

    for (gp_output *output = outputs; output < end; output++) {
        if (output->stream) fclose(output->stream);
        output->stream = NULL;
    }
    return status;
}
