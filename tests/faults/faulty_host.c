/* The real command line on a host that refuses one request for memory or for a thread. These
 * definitions take the C library's place, for the other libraries too.
 *
 * A request's site is a hash of its callers. FAULTY_LOG names a file that gets each request's site,
 * in 8 bytes. Request number FAULTY_TURN of FAULTY_SITE is refused, which standard error is told.
 * With FAULTY_NAMES, no file system has files without a name. */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define DEPTH 6

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
int __real_main(int argc, char **argv);
int __wrap_main(int argc, char **argv);

static bool armed;
static int log_file = -1;
static uint64_t faulty_site;
static atomic_long spared;

/* Only main's requests count: the CUDA runtime's constructors crash if refused. The first backtrace
 * loads a library. */
int __wrap_main(int argc, char **argv) {
    const char *log = getenv("FAULTY_LOG"), *site = getenv("FAULTY_SITE"),
               *turn = getenv("FAULTY_TURN");
    backtrace(&(void *){0}, 1);
    if (log) log_file = open(log, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (site) faulty_site = strtoull(site, NULL, 10);
    if (turn) spared = strtol(turn, NULL, 10);
    armed = log || site;
    const int status = __real_main(argc, argv);
    armed = false;
    return status;
}

/* An address's place in its page is the same in every run. */
static bool refuses(void) {
    if (!armed) return false;
    void *callers[DEPTH];
    const int depth = backtrace(callers, DEPTH);
    uint64_t site = 0;
    for (int i = 0; i < depth; i++)
        site = site * 4099 + (uintptr_t)callers[i] % 4096;
    if (log_file >= 0) (void)!write(log_file, &site, sizeof site);
    if (site != faulty_site || spared-- != 0) return false;
    (void)!write(STDERR_FILENO, "refused\n", 8);
    backtrace_symbols_fd(callers, depth, STDERR_FILENO);
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size) {
    return refuses() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return refuses() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *old, size_t size) {
    return size && refuses() ? NULL : __libc_realloc(old, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return refuses() ? NULL : __libc_memalign(alignment, size);
}

void *mmap(void *start, size_t size, int protection, int flags, int fd, off_t offset) {
    if (refuses()) return MAP_FAILED;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (void *)syscall(SYS_mmap, start, size, protection, flags, fd, offset);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument) {
    __typeof__(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
    return refuses() ? EAGAIN : real(thread, attributes, run, argument);
}

int open(const char *path, int flags, ...) {
    const bool nameless = (flags & O_TMPFILE) == O_TMPFILE;
    va_list arguments;
    va_start(arguments, flags);
    const mode_t mode = nameless || flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    if (!nameless || !getenv("FAULTY_NAMES")) return openat(AT_FDCWD, path, flags, mode);
    errno = EOPNOTSUPP;
    return -1;
}
