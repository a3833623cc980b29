/* Checks every kernel of every back end against naive references, bit for bit. */
#include "harness.h"

#include "cpu/cpu.h"

#include <getopt.h>
#include <inttypes.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const char USAGE[] =
    "usage: test_kernels [OPTION]... [FILTER]\n"
    "Runs the cases whose names contain FILTER.\n"
    "  --backend NAME  portable, adx, ifma, cpu (the best of those) or cuda; may be repeated.\n"
    "                  By default tests use all, and --large and --bench cuda or else cpu.\n"
    "  --seed N        repeat an earlier run\n"
    "  --threads N     threads for the CPU back end\n"
    "  --quick         few and small cases, for slow tools\n"
    "  --no-guards     exact allocations, so that compute-sanitizer sees reads past their ends\n"
    "  --large         NTTs of 2^27 to 2^30 values, and an MSM of 2^26 points\n"
    "  --bench[=A:B]   time each kernel at 2^A, 2^(A+2) .. 2^B elements (16:24)\n";

enum { BEST_CPU = GP_CPU_LEVELS, CUDA, TARGETS, MAX_CASES = 128 };
static const char *const TARGET_NAMES[TARGETS] = {"portable", "adx", "ifma", "cpu", "cuda"};

test_options options = {.first_log_n = 16, .last_log_n = 24};
gp_backend *backend;
static const char *filter = "";
static unsigned chosen_targets;

static bool choose_target(const char *name) {
    for (unsigned target = 0; target < TARGETS; target++)
        if (!strcmp(name, TARGET_NAMES[target])) {
            chosen_targets |= 1u << target;
            return true;
        }
    return false;
}

static bool parse_range(const char *text) {
    char extra;
    return sscanf(text, "%u:%u%c", &options.first_log_n, &options.last_log_n, &extra) == 2 &&
           options.first_log_n <= options.last_log_n && options.last_log_n <= GP_FR_TWO_ADICITY;
}

static bool parse_option(int letter, const char *value) {
    char extra;
    int threads;
    switch (letter) {
    case 'd':
        return choose_target(value);
    case 's':
        return sscanf(value, "%" SCNu64 "%c", &options.seed, &extra) == 1;
    case 't':
        if (sscanf(value, "%d%c", &threads, &extra) != 1 || threads < 1) return false;
        omp_set_num_threads(threads);
        return true;
    case 'q':
        return options.quick = true;
    case 'g':
        return options.no_guards = true;
    case 'l':
        return options.large = true;
    case 'b':
        options.bench = true;
        return !value || parse_range(value);
    case 'h':
        fputs(USAGE, stdout);
        exit(EXIT_SUCCESS);
    default:
        return false;
    }
}

static bool parse_arguments(int argc, char **argv) {
    static const struct option known[] = {
        {"backend", required_argument, NULL, 'd'},
        {"seed", required_argument, NULL, 's'},
        {"threads", required_argument, NULL, 't'},
        {"quick", no_argument, NULL, 'q'},
        {"no-guards", no_argument, NULL, 'g'},
        {"large", no_argument, NULL, 'l'},
        {"bench", optional_argument, NULL, 'b'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;)
        if (!parse_option(letter, optarg)) return false;
    if (optind < argc) filter = argv[optind++];
    return optind == argc && !(options.large && options.bench);
}

/* Each case starts from the seed, so that a filter does not change its inputs. */
static void run_case(void **state) {
    const test_case *c = *state;
    if (!backend) skip();
    seed_random(options.seed);
    c->run();
}

static int tear_down(void **state) {
    (void)state;
    free_buffers();
    return 0;
}

static size_t select_cases(struct CMUnitTest *out) {
    const test_case *const tests[] = {
        MEMORY_CASES,  EXCHANGE_CASES,    MAP_CASES,      NTT_CASES,    SCAN_CASES,  LINK_CASES,
        MSM_CASES,     LAGRANGE_CASES,    SCALED_CASES,   COLUMN_CASES, TREE_CASES,  CODE_CASES,
        ROUTINE_CASES, MULTILINEAR_CASES, FRACTION_CASES, PASS_CASES,   BLOCK_CASES, NULL};
    const test_case *const large[] = {LARGE_CASES, NULL};
    const test_case *const bench[] = {BENCH_CASES,          COLUMN_BENCH_CASES,
                                      TREE_BENCH_CASES,     CODE_BENCH_CASES,
                                      ROUTINE_BENCH_CASES,  MULTILINEAR_BENCH_CASES,
                                      FRACTION_BENCH_CASES, PASS_BENCH_CASES,
                                      BLOCK_BENCH_CASES,    NULL};
    size_t count = 0;
    for (const test_case *const *list = options.large   ? large
                                        : options.bench ? bench
                                                        : tests;
         *list; list++)
        for (const test_case *c = *list; c->name; c++) {
            assert_true(count < MAX_CASES);
            if (strstr(c->name, filter))
                out[count++] = (struct CMUnitTest){c->name, run_case, NULL, tear_down, (void *)c};
        }
    return count;
}

static gp_status open_target(unsigned target) {
    if (target == CUDA) return gp_cuda_open(&backend, 0);
    return target == BEST_CPU ? gp_cpu_open(&backend) : gp_cpu_open_level(&backend, target);
}

int main(int argc, char **argv) {
    options.seed = (uint64_t)time(NULL);
    struct CMUnitTest cases[MAX_CASES];
    const size_t count = parse_arguments(argc, argv) ? select_cases(cases) : 0;
    if (!count) {
        fputs(USAGE, stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("--seed %" PRIu64 "\n", options.seed);

    int gpus;
    unsigned targets = chosen_targets;
    if (!targets && (options.large || options.bench))
        targets = 1u << (gp_cuda_count(&gpus) == GP_OK && gpus ? CUDA : BEST_CPU);
    if (!targets) targets = ~(1u << BEST_CPU);

    const bool quick = options.quick;
    int failures = 0;
    for (unsigned target = 0; target < TARGETS; target++) {
        if (!(targets >> target & 1)) continue;
        /* That level has the portable one's lanes, so larger sizes would show nothing new. */
        options.quick = quick || (target == GP_CPU_ADX && !chosen_targets);
        if (open_target(target) != GP_OK) backend = NULL;
        printf("\n%s: %s\n", TARGET_NAMES[target], backend ? backend->name : gp_error());
        /* A back end that was asked for by name may not be skipped. */
        if (!backend && chosen_targets) return EXIT_FAILURE;
        failures += _cmocka_run_group_tests(TARGET_NAMES[target], cases, count, NULL, NULL);
        print_timings();
        if (backend) backend->kernels->close(backend);
    }
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
