/* Median times for --bench, as a table of kernels by sizes. */
#include "harness.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_ROWS = 48 };
#define ENOUGH_SECONDS 1.0

static struct {
    const char *label;
    double seconds[GP_FR_TWO_ADICITY + 1];
} rows[MAX_ROWS];

static int compare_times(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static void record(stopwatch *watch) {
    size_t row = 0;
    while (rows[row].label && strcmp(rows[row].label, watch->label))
        assert_true(++row < MAX_ROWS);
    qsort(watch->seconds, watch->runs, sizeof(double), compare_times);
    rows[row].label = watch->label;
    rows[row].seconds[watch->log_n] = watch->seconds[watch->runs / 2] / (double)watch->items;
}

/* Slow calls get fewer runs, but always an odd number. */
bool keep_timing(stopwatch *watch) {
    if (!options.bench) return !watch->runs++;
    expect_sync();
    if (watch->started) {
        watch->total += watch->seconds[watch->runs++] = omp_get_wtime() - watch->started;
        if (watch->runs == GP_COUNT(watch->seconds) ||
            (watch->total > ENOUGH_SECONDS && watch->runs % 2)) {
            record(watch);
            return false;
        }
    }
    watch->started = omp_get_wtime();
    return true;
}

void print_timings(void) {
    if (!rows[0].label) return;
    printf("\n%-36s", "median ms");
    for (unsigned log_n = options.first_log_n; log_n <= options.last_log_n; log_n += 2)
        printf("%9s%-2u", "2^", log_n);
    for (size_t row = 0; row < MAX_ROWS && rows[row].label; row++) {
        printf("\n%-36s", rows[row].label);
        for (unsigned log_n = options.first_log_n; log_n <= options.last_log_n; log_n += 2) {
            const double seconds = rows[row].seconds[log_n];
            if (seconds)
                printf("%11.4f", seconds * 1e3);
            else
                printf("%11s", "-");
        }
    }
    printf("\n");
    memset(rows, 0, sizeof rows);
}
