/* commit --merkle. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/log.h"
#include "cli/vectors.h"
#include "scheme/estimate.h"
#include "scheme/jobs/merkle_job.h"

enum { MAX_LOG_LEAVES = 31, MAX_FACTOR = 1024, MAX_CAP = 1 << 16, MAX_COLUMNS = 1 << 16 };

static gp_status parse_log(unsigned *log, const gp_options *options, gp_option option,
                           const char *name, uint64_t most) {
    uint64_t value = UINT64_C(1) << *log;
    GP_TRY(gp_options_number(&value, options, option, 1, most));
    *log = gp_log2_up(value);
    if (!(value & (value - 1))) return GP_OK;
    return GP_FAIL(GP_USAGE, "%s takes a power of two, not %" PRIu64, name, value);
}

/* The defaults are those of ZKsync's base layer. */
static gp_status parse_job(gp_merkle_job *job, uint64_t *columns, const gp_options *options) {
    static const char *const names[GP_HASHES] = {"boojum", "boojum-bn254", "swirl", "swirl-bn254"};
    size_t hash = 0;
    GP_TRY(gp_options_exclude(options, GP_OPT_SRS, GP_OPT_MERKLE));
    GP_TRY(gp_options_exclude(options, GP_OPT_GENERATOR, GP_OPT_MERKLE));
    GP_TRY(gp_options_choice(&hash, options, GP_OPT_MERKLE, names, GP_HASHES));
    *job = (gp_merkle_job){
        .log_blowup = 1, .values = options->value[GP_OPT_VALUES], .shape = {(gp_hash)hash, 4}};
    GP_TRY(parse_log(&job->log_blowup, options, GP_OPT_LDE, "--lde", MAX_FACTOR));
    GP_TRY(parse_log(&job->shape.log_cap, options, GP_OPT_CAP, "--cap", MAX_CAP));
    return gp_options_number(columns, options, GP_OPT_COLUMNS, 1, MAX_COLUMNS);
}

static gp_status read_columns(gp_merkle_job *job, gp_run *run, size_t columns) {
    GP_TRY(gp_run_start_vectors(run, run->file_count));
    gp_stage("read input");
    job->vectors = run->vectors;
    job->count = run->file_count;
    for (size_t i = 0; i < job->count; i++) {
        gp_vector *vector = &run->vectors[i];
        GP_TRY(gp_run_read_values(run, vector, run->files[i], GP_GOLDILOCKS));
        GP_TRY(gp_column_size(&job->log_n, vector, GP_GOLDILOCKS, columns));
        gp_estimate_trees(run->device, job->shape.hash,
                          job->count * vector->count << job->log_blowup);
        if (vector->count != run->vectors->count)
            return GP_BAD_INPUT(&vector->input, "has %zu values, but %s has %zu", vector->count,
                                run->vectors->input.name, run->vectors->count);
    }
    const unsigned log_leaves = job->log_n + job->log_blowup;
    if (log_leaves > MAX_LOG_LEAVES)
        return GP_FAIL(GP_USAGE, "the tree would have 2^%u leaves, but may have at most 2^%d",
                       log_leaves, MAX_LOG_LEAVES);
    if (job->shape.log_cap <= log_leaves) return GP_OK;
    job->shape.log_cap = log_leaves;
    if (!run->options.value[GP_OPT_CAP]) return GP_OK;
    return GP_FAIL(GP_USAGE, "--cap is larger than the %zu leaves", (size_t)1 << log_leaves);
}

gp_status gp_commit_merkle(gp_run *run) {
    gp_merkle_job job;
    uint64_t columns = 1;
    GP_TRY(parse_job(&job, &columns, &run->options));
    if (gp_hash_field(job.shape.hash) == GP_BABYBEAR)
        return gp_commit_stacked(run, job.shape.hash, job.log_blowup, columns);
    GP_TRY(read_columns(&job, run, columns));
    gp_digest *cap = calloc(gp_cap_size(job.shape), sizeof *cap);
    gp_status status = cap ? gp_merkle_job_run(run->device, cap, &job) : GP_NO_MEMORY();
    if (status == GP_OK)
        status = gp_run_write_digests(run, job.shape.hash, cap, gp_cap_size(job.shape));
    free(cap);
    return status;
}
