#include "base/host.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "gpuprove/util.h"

/* The number after `key` on the first line of a file that has one there, or else `fallback`. */
static size_t read_number(const char *folder, const char *name, const char *key, size_t fallback) {
    char path[PATH_MAX], line[256];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path) return fallback;
    FILE *file = fopen(path, "re");
    if (!file) return fallback;
    size_t number = fallback;
    while (fgets(line, sizeof line, file))
        if (!strncmp(line, key, strlen(key)) && sscanf(line + strlen(key), "%zu", &number) == 1)
            break;
    fclose(file);
    return number;
}

/* One version of cgroups: its mark in /proc/self/cgroup, its files, and its keys in memory.stat. */
typedef struct {
    const char *mark, *mount, *limit, *usage, *active_cache, *inactive_cache;
} cgroup_version;

static const cgroup_version CGROUP_VERSIONS[] = {
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
     "total_active_file ", "total_inactive_file "},
    {"::", "/sys/fs/cgroup", "memory.max", "memory.current", "active_file ", "inactive_file "},
};

/* The least room left in a group or any above it. Page cache counts as room. */
static size_t cgroup_room(const cgroup_version *version, const char *group) {
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s", version->mount, group) >= (int)sizeof folder)
        return SIZE_MAX;
    size_t room = SIZE_MAX;
    for (; strlen(folder) >= strlen(version->mount); *strrchr(folder, '/') = '\0') {
        const size_t limit = read_number(folder, version->limit, "", SIZE_MAX);
        const size_t usage = read_number(folder, version->usage, "", 0);
        const size_t cache = read_number(folder, "memory.stat", version->active_cache, 0) +
                             read_number(folder, "memory.stat", version->inactive_cache, 0);
        room = gp_min(room, limit - gp_min(limit, usage - gp_min(usage, cache)));
    }
    return room;
}

size_t gp_host_total_bytes(void) {
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize();
}

size_t gp_host_free_bytes(void) {
    const size_t free_kib = (size_t)sysconf(_SC_AVPHYS_PAGES) * (size_t)getpagesize() >> 10;
    size_t room = read_number("/proc", "meminfo", "MemAvailable:", free_kib) << 10;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups) return room;
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        line[strcspn(line, "\n")] = '\0';
        const char *rest = line + strcspn(line, ":");
        for (size_t i = 0; i < GP_COUNT(CGROUP_VERSIONS); i++) {
            const cgroup_version *version = &CGROUP_VERSIONS[i];
            if (!strncmp(rest, version->mark, strlen(version->mark)))
                room = gp_min(room, cgroup_room(version, rest + strlen(version->mark)));
        }
    }
    fclose(groups);
    return room;
}

/* getrusage would count the memory of the process that started this one too. */
size_t gp_host_peak_bytes(void) {
    return read_number("/proc/self", "status", "VmHWM:", 0) << 10;
}
