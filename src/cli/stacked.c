/* commit --merkle swirl. */
#include <stdlib.h>

#include "base/log.h"
#include "cli/vectors.h"
#include "scheme/estimate.h"
#include "scheme/swirl/commit.h"

static gp_status parse_bits(unsigned *bits, const gp_options *options, gp_option option,
                            uint64_t least, uint64_t most) {
    uint64_t value = *bits;
    GP_TRY(gp_options_number(&value, options, option, least, most));
    *bits = (unsigned)value;
    return GP_OK;
}

/* Keeps the traces by falling height, and those of one height in the order given. */
static gp_status read_traces(gp_host_trace *traces, gp_run *run, size_t columns) {
    GP_TRY(gp_run_start_vectors(run, run->file_count));
    gp_stage("read input");
    for (size_t i = 0; i < run->file_count; i++) {
        gp_vector *vector = &run->vectors[i];
        unsigned log_height;
        GP_TRY(gp_run_read_values(run, vector, run->files[i], GP_BABYBEAR));
        GP_TRY(gp_column_size(&log_height, vector, GP_BABYBEAR, columns));
        size_t place = i;
        for (; place && traces[place - 1].log_height < log_height; place--)
            traces[place] = traces[place - 1];
        traces[place] = (gp_host_trace){vector->items, columns, log_height};
    }
    return GP_OK;
}

/* The least that serves, unless `n_stack` is given. */
static gp_status choose_height(gp_swirl_parameters *p, const unsigned *n_stack, unsigned tallest) {
    const unsigned least = (unsigned)gp_max(gp_max(tallest, p->log_skip), p->log_fold);
    p->log_height = n_stack ? p->log_skip + *n_stack : least;
    if (p->log_height < least)
        return GP_FAIL(GP_USAGE, "--n-stack must be at least %u for these traces and --k-whir",
                       least - p->log_skip);
    if (p->log_height + p->log_blowup > GP_SWIRL_MAX_LOG_DOMAIN)
        return GP_FAIL(GP_USAGE, "the codeword would have 2^%u rows, but may have at most 2^%d",
                       p->log_height + p->log_blowup, GP_SWIRL_MAX_LOG_DOMAIN);
    return GP_OK;
}

/* The defaults are those of OpenVM's application layer. */
static gp_status commit(gp_run *run, gp_swirl_parameters p, size_t columns, gp_host_trace *traces) {
    const gp_options *options = &run->options;
    unsigned n_stack = 0;
    p.log_skip = p.log_fold = 4;
    GP_TRY(parse_bits(&p.log_skip, options, GP_OPT_L_SKIP, 0, GP_SWIRL_MAX_LOG_SKIP));
    GP_TRY(parse_bits(&p.log_fold, options, GP_OPT_K_WHIR, 1, GP_SWIRL_MAX_LOG_FOLD));
    GP_TRY(parse_bits(&n_stack, options, GP_OPT_N_STACK, 0, GP_SWIRL_MAX_LOG_DOMAIN));
    GP_TRY(read_traces(traces, run, columns));
    GP_TRY(choose_height(&p, options->value[GP_OPT_N_STACK] ? &n_stack : NULL, traces->log_height));
    size_t cells = 0;
    for (size_t i = 0; i < run->vector_count; i++)
        cells += run->vectors[i].count;
    gp_estimate_trees(run->device, p.hash,
                      gp_swirl_width(&p, cells) << (p.log_height + p.log_blowup));
    gp_digest root;
    GP_TRY(gp_swirl_root(&root, run->device, &p, traces, run->file_count));
    return gp_run_write_digests(run, p.hash, &root, 1);
}

gp_status gp_commit_stacked(gp_run *run, gp_hash hash, unsigned log_blowup, size_t columns) {
    if (run->options.value[GP_OPT_CAP])
        return GP_FAIL(GP_USAGE, "SWIRL's trees have a root, and take no --cap");
    if (!log_blowup) return GP_FAIL(GP_USAGE, "SWIRL's --lde is at least 2");
    gp_host_trace *traces = calloc(run->file_count, sizeof *traces);
    if (!traces) return GP_NO_MEMORY();
    const gp_status status =
        commit(run, (gp_swirl_parameters){hash, .log_blowup = log_blowup}, columns, traces);
    free(traces);
    return status;
}
