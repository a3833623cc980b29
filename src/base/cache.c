/* A file is named for its key's hash. It holds the value, the whole key, and then the value's
 * checksum. It is written under another name and renamed, so readers see all of it or none.
 * Deleting one harms no one: a reader has it open or misses it, and a writer's renaming fails. */
#include "gpuprove/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/bytes.h"
#include "gpuprove/util.h"

enum { NAME_SIZE = 64 };
#define MAX_BYTES ((size_t)1 << 30)

static bool is_private(int file, struct stat *facts) {
    return file >= 0 && !fstat(file, facts) && facts->st_uid == geteuid() &&
           !(facts->st_mode & (S_IWGRP | S_IWOTH));
}

/* Or -1. Files are reached through it, so the folder that was checked is the one that is used. */
static int open_folder(void) {
    const char *base = getenv("XDG_CACHE_HOME"), *below = "";
    if (!base || *base != '/') {
        base = getenv("HOME");
        below = "/.cache";
    }
    char path[PATH_MAX];
    if (!base || *base != '/' ||
        snprintf(path, sizeof path, "%s%s/gpuprove", base, below) >= (int)sizeof path)
        return -1;
    char *slash = strrchr(path, '/');
    *slash = '\0';
    mkdir(path, S_IRWXU);
    *slash = '/';
    mkdir(path, S_IRWXU);
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct stat facts;
    if (is_private(folder, &facts)) return folder;
    if (folder >= 0) close(folder);
    return -1;
}

static void name_for(char name[NAME_SIZE], const void *key, size_t key_size) {
    snprintf(name, NAME_SIZE, "%016" PRIx64 ".kernel", (uint64_t)XXH3_64bits(key, key_size));
}

static void *read_value(int file, const void *key, size_t key_size, size_t *size) {
    struct stat facts;
    uint64_t checksum;
    if (!is_private(file, &facts) || (size_t)facts.st_size < key_size + sizeof checksum)
        return NULL;
    char *value = malloc((size_t)facts.st_size);
    *size = (size_t)facts.st_size - key_size - sizeof checksum;
    if (value && read(file, value, (size_t)facts.st_size) == facts.st_size) {
        memcpy(&checksum, value + *size + key_size, sizeof checksum);
        if (!memcmp(value + *size, key, key_size) && checksum == XXH3_64bits(value, *size))
            return value;
    }
    free(value);
    return NULL;
}

void *gp_cache_find(const void *key, size_t key_size, size_t *size) {
    const int folder = open_folder();
    if (folder < 0) return NULL;
    char name[NAME_SIZE];
    name_for(name, key, key_size);
    const int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    void *value = read_value(file, key, key_size, size);
    if (value) futimens(file, NULL);
    if (file >= 0) close(file);
    close(folder);
    return value;
}

typedef struct {
    char name[NAME_SIZE];
    time_t used;
    size_t size;
} entry;

static int newest_first(const void *a, const void *b) {
    const time_t x = ((const entry *)a)->used, y = ((const entry *)b)->used;
    return (x < y) - (x > y);
}

/* Keeps the files that were used last, up to MAX_BYTES. What a killed run left ages with them. */
static void prune(DIR *folder) {
    gp_buffer list = {0};
    for (const struct dirent *file; (file = readdir(folder));) {
        struct stat facts;
        if (fnmatch("????????????????.kernel*", file->d_name, 0) ||
            strlen(file->d_name) >= NAME_SIZE ||
            fstatat(dirfd(folder), file->d_name, &facts, AT_SYMLINK_NOFOLLOW))
            continue;
        entry found = {"", facts.st_mtime, gp_max((size_t)facts.st_size, (size_t)facts.st_blksize)};
        memcpy(found.name, file->d_name, strlen(file->d_name));
        gp_buffer_append(&list, &found, sizeof found);
    }
    entry *entries = list.data;
    const size_t count = list.size / sizeof *entries;
    if (count) qsort(entries, count, sizeof *entries, newest_first);
    for (size_t i = 0, bytes = 0; i < count; i++) {
        bytes += entries[i].size;
        if (bytes > MAX_BYTES) unlinkat(dirfd(folder), entries[i].name, 0);
    }
    free(entries);
}

void gp_cache_store(const void *key, size_t key_size, const void *value, size_t size) {
    const int folder = open_folder();
    if (folder < 0) return;
    char name[NAME_SIZE], temporary[2 * NAME_SIZE];
    name_for(name, key, key_size);
    /* Thread ids repeat from one container to the next, and a killed run leaves its file. */
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(temporary, sizeof temporary, "%s.%d.%ld", name, (int)gettid(), now.tv_nsec);
    const int file =
        openat(folder, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file >= 0) {
        uint64_t checksum = XXH3_64bits(value, size);
        const struct iovec parts[] = {
            {(void *)value, size}, {(void *)key, key_size}, {&checksum, sizeof checksum}};
        const bool whole = writev(file, parts, 3) == (ssize_t)(size + key_size + sizeof checksum);
        if (close(file) || !whole || renameat(folder, temporary, folder, name))
            unlinkat(folder, temporary, 0);
    }
    DIR *listing = fdopendir(folder);
    if (!listing) {
        close(folder);
        return;
    }
    prune(listing);
    closedir(listing);
}
