#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "gpuprove/util.h"
#include "math/u256.h"

#define MAX_THREADS 1024
#define FIRST_CODE 256

static const struct {
    const char *name, *argument, *help;
    char letter;
} OPTIONS[GP_OPTIONS] = {
    [GP_OPT_SCHEME] = {"scheme", "NAME", "the proof system of an .r1cs: plonk (default) or fflonk"},
    [GP_OPT_HINTS] = {"hints", "FILE", "the hint file of an exported circuit"},
    [GP_OPT_SRS] = {"srs", "FILE", "a .ptau, bellman's .key, a compact CRS or transcript00.dat"},
    [GP_OPT_TEST_SRS] = {"insecure-test-srs", NULL, "make an SRS whose secret everyone knows"},
    [GP_OPT_MERKLE] = {"merkle", "TREE",
                       "in place of KZG: boojum, boojum-bn254, swirl or swirl-bn254"},
    [GP_OPT_CAP] = {"cap", "SIZE", "the tree's nodes to write (default: 16)"},
    [GP_OPT_L_SKIP] = {"l-skip", "L", "swirl: the univariate skip has 2^L rows (default: 4)"},
    [GP_OPT_N_STACK] = {"n-stack", "N", "swirl: stack in 2^(L + N) rows (default: the fewest)"},
    [GP_OPT_K_WHIR] = {"k-whir", "K", "swirl: a leaf takes 2^K rows (default: 4)"},
    [GP_OPT_OUTPUT] = {"output", "FILE", "where to write the result; - is standard output", 'o'},
    [GP_OPT_VK] = {"vk", "FILE", "where to write the key; *.json is upstream's JSON"},
    [GP_OPT_OUT_DIR] = {"out-dir", "DIR", "write each proof into DIR"},
    [GP_OPT_PUBLIC] = {"public", "FILE", "also write the public inputs, as JSON"},
    [GP_OPT_BATCH] = {"batch", "LIST", "read witness paths from LIST; print a JSON line for each"},
    [GP_OPT_SHARD] = {"shard", "I/N", "prove every Nth witness, from number I, counting from 0"},
    [GP_OPT_RESUME] = {"resume", "FILE", "skip what was proved with this secret file, or make it"},
    [GP_OPT_SPLIT] = {"split-proofs", NULL,
                      "have all devices share each proof, even if one would do"},
    [GP_OPT_LIST] = {"list", NULL, "list the polynomials"},
    [GP_OPT_POLY] = {"poly", "NAME", "print a polynomial, one element a line"},
    [GP_OPT_FORM] = {"form", "FORM", "values (default), coefficients or coset"},
    [GP_OPT_FIELD] = {"field", "FIELD", "bn254, goldilocks or babybear"},
    [GP_OPT_INVERSE] = {"inverse", NULL, "go from values to coefficients"},
    [GP_OPT_COSET] = {"coset", "SHIFT", "the coset's shift (default: 1; for dump, the generator)"},
    [GP_OPT_LDE] = {"lde", "FACTOR", "extend values to a domain FACTOR times as large"},
    [GP_OPT_LDE_INDEX] = {"lde-index", "I", "give only coset I of those FACTOR, counting from 0"},
    [GP_OPT_COEFFICIENTS] = {"coefficients", NULL, "extend from coefficients, not from values"},
    [GP_OPT_VALUES] = {"values", NULL, "each file holds values, not coefficients"},
    [GP_OPT_COLUMNS] = {"columns", "N", "the input holds N columns, one after another"},
    [GP_OPT_GENERATOR] = {"generator", "G", "take roots of unity from G; ZKsync's BN254 uses 7"},
    [GP_OPT_INPUT_ORDER] = {"input-order", "ORDER", "natural (default) or bit-reversed"},
    [GP_OPT_OUTPUT_ORDER] = {"output-order", "ORDER", "natural (default) or bit-reversed"},
    [GP_OPT_INPUT_FORMAT] = {"input-format", "FORM", "raw or text (default: text for *.txt)"},
    [GP_OPT_RANGE] = {"range", "A:B", "print only the elements from A up to, not including, B"},
    [GP_OPT_SEED] = {"insecure-seed", "N", "fix the blinding; such a proof hides nothing"},
    [GP_OPT_DEVICES] = {"devices", "WHICH",
                        "auto (default), cpu, or GPUs' numbers such as 0 or 0,1"},
    [GP_OPT_MEMORY_LIMIT] = {"memory-limit", "SIZE",
                             "use at most this much of each device, such as 12G"},
    [GP_OPT_THREADS] = {"threads", "N", "use this many CPU threads (default: all cores)"},
    [GP_OPT_REPORT] = {"report", "FILE", "write time by stage and peak memory, as JSON"},
    [GP_OPT_QUIET] = {"quiet", NULL, "print only results, warnings and errors", 'q'},
    [GP_OPT_VERBOSE] = {"verbose", NULL, "print the memory plan, and each stage's time", 'v'},
    [GP_OPT_HELP] = {"help", NULL, "print this help", 'h'},
    [GP_OPT_VERSION] = {"version", NULL, "print the version"},
};

bool gp_read_number(uint64_t *out, const char **text) {
    if (!isdigit((unsigned char)**text)) return false;
    char *end;
    errno = 0;
    *out = strtoull(*text, &end, 10);
    *text = end;
    return errno == 0;
}

static bool parse_number(uint64_t *out, const char *text, uint64_t most) {
    return gp_read_number(out, &text) && !*text && *out <= most;
}

/* A number of bytes, with a binary unit if any: 1.5G, 512MiB, 64kb. */
static bool parse_size(size_t *out, const char *text) {
    static const char units[] = "KMGT";
    char *rest;
    double size = strtod(text, &rest);
    if (rest != text + strspn(text, "0123456789.")) return false;
    const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit) {
        size *= (double)(UINT64_C(1024) << 10 * (unit - units));
        rest += 1 + (strcasecmp(rest + 1, "iB") == 0);
    }
    if (size < 1 || size > 0x1p62 || (*rest && strcasecmp(rest, "B") != 0)) return false;
    *out = (size_t)size;
    return true;
}

static bool parse_devices(gp_device_options *out, const char *text) {
    if (strcasecmp(text, "auto") == 0) return true;
    const bool cpu = strncasecmp(text, "cpu", 3) == 0;
    for (; out->count < GP_MAX_SHARDS; text += 1 + strspn(text + 1, " ")) {
        uint64_t ordinal = 0;
        if (cpu ? strncasecmp(text, "cpu", 3) != 0
                : !gp_read_number(&ordinal, &text) || ordinal > INT_MAX)
            return false;
        if (cpu) text += 3;
        out->choices[out->count++] = cpu ? GP_DEVICE_CPU : (int)ordinal;
        if (*text != ',') return !*text;
    }
    return false;
}

static gp_status bad_value(const gp_options *options, gp_option option, const char *expected) {
    return GP_FAIL(GP_USAGE, "--%s takes %s, not '%s'", OPTIONS[option].name, expected,
                   options->value[option]);
}

gp_status gp_options_number(uint64_t *out, const gp_options *options, gp_option option,
                            uint64_t least, uint64_t most) {
    const char *text = options->value[option];
    if (!text || (parse_number(out, text, most) && *out >= least)) return GP_OK;
    char expected[64];
    snprintf(expected, sizeof expected, "a number from %" PRIu64 " to %" PRIu64, least, most);
    return bad_value(options, option, expected);
}

gp_status gp_options_choice(size_t *out, const gp_options *options, gp_option option,
                            const char *const *names, size_t count) {
    if (!options->value[option]) return GP_OK;
    char expected[128] = "";
    for (*out = 0; *out < count; ++*out) {
        if (strcasecmp(options->value[option], names[*out]) == 0) return GP_OK;
        const size_t used = strlen(expected);
        const char *before = *out + 1 == count ? " or " : ", ";
        snprintf(expected + used, sizeof expected - used, "%s%s", used ? before : "", names[*out]);
    }
    return bad_value(options, option, expected);
}

gp_status gp_options_part(uint64_t *index, uint64_t *count, const gp_options *options,
                          gp_option option) {
    const char *text = options->value[option];
    if (!text || (gp_read_number(index, &text) && *text == '/' &&
                  parse_number(count, text + 1, UINT32_MAX) && *index < *count))
        return GP_OK;
    return bad_value(options, option, "I/N, with I from 0 to N - 1");
}

gp_status gp_options_element(gp_element *out, const gp_options *options, gp_option option,
                             gp_field field) {
    if (!options->value[option]) return GP_OK;
    gp_u256 number;
    if (!gp_u256_parse(&number, options->value[option]) || !gp_u256_less((gp_u256){{0}}, number) ||
        !gp_u256_less(number, gp_facts(field).modulus))
        return bad_value(options, option, "a number from 1 to below the modulus");
    *out = gp_element_from_u256(field, number);
    return GP_OK;
}

static gp_status convert_values(gp_options *options) {
    const char *const *value = options->value;
    if (value[GP_OPT_DEVICES] && !parse_devices(&options->device, value[GP_OPT_DEVICES]))
        return bad_value(options, GP_OPT_DEVICES,
                         "auto, or a list of up to 8 that are all cpu or all numbers of GPUs");
    if (value[GP_OPT_MEMORY_LIMIT] &&
        !parse_size(&options->device.memory_limit, value[GP_OPT_MEMORY_LIMIT]))
        return bad_value(options, GP_OPT_MEMORY_LIMIT, "a size such as 512M or 12G");
    uint64_t threads = 0;
    GP_TRY(gp_options_number(&threads, options, GP_OPT_THREADS, 1, MAX_THREADS));
    options->threads = (unsigned)threads;
    if (value[GP_OPT_SEED] && !parse_number(&options->seed, value[GP_OPT_SEED], UINT64_MAX))
        return bad_value(options, GP_OPT_SEED, "a whole number below 2^64");
    options->insecure_seed = value[GP_OPT_SEED] ? &options->seed : NULL;
    static const char *const formats[] = {"auto", "raw", "text"};
    size_t format = GP_VECTOR_AUTO;
    GP_TRY(gp_options_choice(&format, options, GP_OPT_INPUT_FORMAT, formats, GP_COUNT(formats)));
    options->input_format = (gp_vector_format)format;
    return GP_OK;
}

static gp_status store(gp_options *options, int code, const char *word) {
    if (code == ':') return GP_FAIL(GP_USAGE, "%s needs a value", word);
    for (int i = 0; i < GP_OPTIONS; i++) {
        if (code != FIRST_CODE + i && code != OPTIONS[i].letter) continue;
        if (OPTIONS[i].argument && (options->value[i] || !*optarg))
            return GP_FAIL(GP_USAGE, "--%s takes exactly one value", OPTIONS[i].name);
        options->value[i] = OPTIONS[i].argument ? optarg : "";
        return GP_OK;
    }
    if (optopt > 0 && optopt < FIRST_CODE) return GP_FAIL(GP_USAGE, "unknown option -%c", optopt);
    return GP_FAIL(GP_USAGE, "unknown or ambiguous option %s", word);
}

gp_status gp_options_parse(gp_options *options, int argc, char **argv) {
    *options = (gp_options){.words = argv};
    struct option table[GP_OPTIONS + 1] = {0};
    for (int i = 0; i < GP_OPTIONS; i++)
        table[i] =
            (struct option){OPTIONS[i].name, OPTIONS[i].argument != NULL, NULL, FIRST_CODE + i};

    /* The leading '-' hands over the other words in order, as code 1. */
    for (int code; (code = getopt_long(argc, argv, "-:o:qvh", table, NULL)) != -1;) {
        if (code == 1)
            argv[options->word_count++] = optarg;
        else
            GP_TRY(store(options, code, argv[optind - 1]));
    }
    while (optind < argc)
        argv[options->word_count++] = argv[optind++];
    return convert_values(options);
}

gp_status gp_options_allow(const gp_options *options, gp_option_set mask, const char *command) {
    for (unsigned i = 0; i < GP_OPTIONS; i++)
        if (options->value[i] && !((mask | GP_COMMON_OPTIONS) >> i & 1))
            return GP_FAIL(GP_USAGE, "%s does not take --%s", command, OPTIONS[i].name);
    return GP_OK;
}

gp_status gp_options_exclude(const gp_options *options, gp_option a, gp_option b) {
    if (options->value[a] && options->value[b])
        return GP_FAIL(GP_USAGE, "--%s and --%s cannot be used together", OPTIONS[a].name,
                       OPTIONS[b].name);
    return GP_OK;
}

void gp_options_help(FILE *stream, gp_option_set mask) {
    for (unsigned i = 0; i < GP_OPTIONS; i++) {
        if (!(mask >> i & 1)) continue;
        char letter[8] = "", both[48];
        if (OPTIONS[i].letter) snprintf(letter, sizeof letter, "-%c, ", OPTIONS[i].letter);
        snprintf(both, sizeof both, "%s--%s %s", letter, OPTIONS[i].name,
                 OPTIONS[i].argument ? OPTIONS[i].argument : "");
        fprintf(stream, "  %-21s %s\n", both, OPTIONS[i].help);
    }
}
