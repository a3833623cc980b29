/* The command line, parsed. */
#ifndef GP_CLI_OPTIONS_H
#define GP_CLI_OPTIONS_H

#include <stdint.h>
#include <stdio.h>

#include "device/device.h"
#include "format/vector.h"

typedef enum {
    GP_OPT_SCHEME,
    GP_OPT_HINTS,
    GP_OPT_SRS,
    GP_OPT_TEST_SRS,
    GP_OPT_MERKLE,
    GP_OPT_CAP,
    GP_OPT_L_SKIP,
    GP_OPT_N_STACK,
    GP_OPT_K_WHIR,
    GP_OPT_OUTPUT,
    GP_OPT_VK,
    GP_OPT_OUT_DIR,
    GP_OPT_PUBLIC,
    GP_OPT_BATCH,
    GP_OPT_SHARD,
    GP_OPT_RESUME,
    GP_OPT_SPLIT,
    GP_OPT_LIST,
    GP_OPT_POLY,
    GP_OPT_FORM,
    GP_OPT_FIELD,
    GP_OPT_INVERSE,
    GP_OPT_COSET,
    GP_OPT_LDE,
    GP_OPT_LDE_INDEX,
    GP_OPT_COEFFICIENTS,
    GP_OPT_VALUES,
    GP_OPT_COLUMNS,
    GP_OPT_GENERATOR,
    GP_OPT_INPUT_ORDER,
    GP_OPT_OUTPUT_ORDER,
    GP_OPT_INPUT_FORMAT,
    GP_OPT_RANGE,
    GP_OPT_SEED,
    /* Every command takes the rest. */
    GP_OPT_DEVICES,
    GP_OPT_MEMORY_LIMIT,
    GP_OPT_THREADS,
    GP_OPT_REPORT,
    GP_OPT_QUIET,
    GP_OPT_VERBOSE,
    GP_OPT_HELP,
    GP_OPT_VERSION,
    GP_OPTIONS,
} gp_option;

typedef uint64_t gp_option_set;
#define GP_TAKES(option) ((gp_option_set)1 << GP_OPT_##option)
#define GP_COMMON_OPTIONS (~(gp_option_set)0 << GP_OPT_DEVICES)

typedef struct {
    const char *value[GP_OPTIONS]; /* NULL if not given; "" for a given flag */
    char **words;                  /* the arguments that are not options */
    size_t word_count;

    gp_device_options device;
    unsigned threads;              /* 0 for all cores */
    const uint64_t *insecure_seed; /* NULL, or points at `seed` */
    uint64_t seed;
    gp_vector_format input_format;
} gp_options;

/* Reorders `argv`, which `words` then points into. */
gp_status gp_options_parse(gp_options *options, int argc, char **argv);
/* Fails on an option that is not in the mask. */
gp_status gp_options_allow(const gp_options *options, gp_option_set mask, const char *command);
/* Fails if both were given. */
gp_status gp_options_exclude(const gp_options *options, gp_option a, gp_option b);
void gp_options_help(FILE *stream, gp_option_set mask);

/* Each of these checks an option's value, and leaves `out` as it is if there is none. */
gp_status gp_options_number(uint64_t *out, const gp_options *options, gp_option option,
                            uint64_t least, uint64_t most);
/* The index of one of the names, in either case. */
gp_status gp_options_choice(size_t *out, const gp_options *options, gp_option option,
                            const char *const *names, size_t count);
/* "I/N", with I < N. */
gp_status gp_options_part(uint64_t *index, uint64_t *count, const gp_options *options,
                          gp_option option);
/* Any element but zero. */
gp_status gp_options_element(gp_element *out, const gp_options *options, gp_option option,
                             gp_field field);

/* Reads the decimal digits at *text, and moves past them. False if there are none or too many. */
bool gp_read_number(uint64_t *out, const char **text);

#endif
