/* The cache of compiled kernels, in a folder of the test's own. */
#include "unit.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gpuprove/cache.h"

static char base[64], folder[96], file[PATH_MAX], *earlier;

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void begin(void) {
    strcpy(base, P_tmpdir "/gpuprove-cache-XXXXXX");
    assert_non_null(mkdtemp(base));
    snprintf(folder, sizeof folder, "%s/gpuprove", base);
    const char *named = getenv("XDG_CACHE_HOME");
    earlier = strdup(named ? named : "");
    setenv("XDG_CACHE_HOME", base, 1);
}

static void end(void) {
    assert_int_equal(nftw(base, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
    setenv("XDG_CACHE_HOME", earlier, 1);
    free(earlier);
}

static void store(const char *key, const char *value) {
    gp_cache_store(key, strlen(key), value, strlen(value));
}

static bool holds(const char *key, const char *value) {
    size_t size;
    char *found = gp_cache_find(key, strlen(key), &size);
    const bool same = found && size == strlen(value) && !memcmp(found, value, size);
    assert_true(same || !found);
    free(found);
    return same;
}

/* Names the folder's only file. */
static void find_file(void) {
    glob_t found;
    snprintf(file, sizeof file, "%s/*", folder);
    assert_int_equal(glob(file, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    snprintf(file, sizeof file, "%s", found.gl_pathv[0]);
    globfree(&found);
}

static void test_damage(void) {
    begin();
    assert_false(holds("key", "code"));
    for (long at = 0; at < (long)(strlen("keycode") + sizeof(uint64_t)); at++) {
        store("key", "code");
        assert_true(holds("key", "code") && !holds("kex", "code"));
        find_file();
        FILE *stream = fopen(file, "r+");
        fseek(stream, at, SEEK_SET);
        const int byte = fgetc(stream);
        fseek(stream, at, SEEK_SET);
        fputc(byte ^ 1, stream);
        fclose(stream);
        assert_false(holds("key", "code"));
        store("key", "code");
        assert_int_equal(truncate(file, at), 0);
        assert_false(holds("key", "code"));
    }
    end();
}

static void test_privacy(void) {
    begin();
    store("key", "code");
    find_file();
    struct stat facts;
    assert_true(!stat(folder, &facts) && !(facts.st_mode & (S_IRWXG | S_IRWXO)));
    chmod(file, 0620);
    assert_false(holds("key", "code"));
    store("key", "code");
    chmod(folder, 0702);
    assert_false(holds("key", "code"));
    store("other", "code");
    find_file();
    chmod(folder, 0700);
    assert_true(holds("key", "code"));

    setenv("XDG_CACHE_HOME", file, 1); /* where no folder can be made */
    store("key", "code");
    assert_false(holds("key", "code"));
    end();
}

/* As a run with this thread's id would leave it, if killed while writing. */
static void test_leftover(void) {
    begin();
    store("key", "code");
    find_file();
    char leftover[PATH_MAX + 16];
    snprintf(leftover, sizeof leftover, "%s.%d", file, (int)gettid());
    assert_int_equal(rename(file, leftover), 0);
    store("key", "code");
    assert_true(holds("key", "code"));
    end();
}

/* A limit on a file's size stands for it. */
static void test_full_disk(void) {
    struct rlimit limit;
    begin();
    store("key", "code");
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, limit.rlim_max});
    store("key", "newer code");
    store("other", "code");
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_true(holds("key", "code") && !holds("other", "code"));
    find_file();
    end();
}

/* A file without blocks, last used at second `used`. */
static void plant(const char *name, off_t size, time_t used) {
    snprintf(file, sizeof file, "%s/%s", folder, name);
    const int fd = creat(file, 0600);
    assert_true(fd >= 0 && !ftruncate(fd, size) &&
                !futimens(fd, (struct timespec[]){{used}, {used}}));
    close(fd);
}

static bool is_there(const char *name) {
    snprintf(file, sizeof file, "%s/%s", folder, name);
    return !access(file, F_OK);
}

static void test_bound(void) {
    begin();
    store("used", "code");
    find_file();
    assert_int_equal(utimensat(AT_FDCWD, file, (struct timespec[]){{1}, {1}}, 0), 0);
    assert_true(holds("used", "code"));
    plant("notes", (off_t)2 << 30, 1);
    plant("0000000000000000.kernel.7.7", 100 << 20, 2);
    plant("1111111111111111.kernel", 600 << 20, 3);
    plant("2222222222222222.kernel", 600 << 20, 4);
    store("new", "code");
    assert_true(holds("used", "code") && holds("new", "code"));
    assert_true(is_there("notes") && is_there("2222222222222222.kernel"));
    assert_false(is_there("1111111111111111.kernel") || is_there("0000000000000000.kernel.7.7"));
    end();
}

static void test_sharing(void) {
    static char code[1 << 18];
    memset(code, 'c', sizeof code - 1);
    begin();
    store("key", code);
    int misses = 0;
#pragma omp parallel for num_threads(4) reduction(+ : misses)
    for (int i = 0; i < 80; i++) {
        store("key", code);
        misses += !holds("key", code);
    }
    assert_int_equal(misses, 0);
    find_file();
    end();
}

const test_case CACHE_CASES[] = {
    {"cache: damaged files are not found", test_damage},
    {"cache: only a private folder is used", test_privacy},
    {"cache: a killed run blocks no later one", test_leftover},
    {"cache: a full disk costs no entry, and leaves no file", test_full_disk},
    {"cache: it keeps the 1 GiB that was used last", test_bound},
    {"cache: writers never disturb readers", test_sharing},
    {0},
};
