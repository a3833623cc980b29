/* The commands msm and commit. A KZG commitment is an MSM over an SRS. */
#include <stdlib.h>
#include <strings.h>

#include "base/log.h"
#include "cli/vectors.h"
#include "scheme/estimate.h"
#include "scheme/jobs/msm_job.h"

/* The run's first vector is the points, and the others are scalars. */
static gp_status read_scalars(gp_run *run, char *const *paths, size_t count) {
    GP_TRY(gp_run_start_vectors(run, 1 + count));
    gp_stage("read scalars");
    for (size_t k = 0, values = 0; k < count; k++) {
        GP_TRY(gp_run_read_values(run, &run->vectors[1 + k], paths[k], GP_BN254));
        values += run->vectors[1 + k].count;
        gp_estimate_msms(run->device, values);
    }
    return GP_OK;
}

static gp_status too_few_points(const gp_vector *scalars, const gp_input *input, size_t points) {
    return GP_BAD_INPUT(&scalars->input,
                        "has %zu values, but %s has %zu points, so value %zu has no point",
                        scalars->count, input->name, points, points);
}

static gp_status require_srs_points(const gp_vector *longest, const gp_input *input,
                                    size_t points) {
    if (longest->count <= points) return GP_OK;
    too_few_points(longest, input, points);
    return GP_FAIL(GP_BAD_FILE, "%s; a .ptau of power %u has enough", gp_error(),
                   gp_ptau_power_for(longest->count));
}

/* An SRS may be longer than the scalars, and only the part needed is read. A point file must match
 * them, unless it stands for an SRS. */
static gp_status read_points(gp_run *run, const char *path, bool as_srs) {
    gp_vector *points = &run->vectors[0];
    const gp_vector *longest = &run->vectors[1];
    for (size_t k = 2; k < run->vector_count; k++)
        if (run->vectors[k].count > longest->count) longest = &run->vectors[k];

    gp_stage("read points");
    GP_TRY(gp_input_open(&points->input, path));
    const gp_file_kind kind = gp_identify(&points->input);
    if (gp_is_ceremony(kind)) {
        gp_srs srs;
        GP_TRY(gp_ceremony_open(&run->ceremony, &points->input));
        GP_TRY(require_srs_points(longest, &points->input, run->ceremony.count));
        GP_TRY(gp_ceremony_read(&srs, &run->ceremony, longest->count));
        return gp_vector_borrow_points(points, srs.points.data, longest->count);
    }
    if (kind == GP_FILE_CONTAINER) {
        GP_TRY(gp_setup_open(&run->setup, &points->input));
        const gp_scheme *scheme = run->setup.circuit->scheme;
        if (scheme->transparent)
            return GP_BAD_INPUT(&points->input, "is for %s, which has no SRS", scheme->name);
        const gp_srs *srs = &run->setup.circuit->srs;
        GP_TRY(require_srs_points(longest, &points->input, gp_srs_count(srs)));
        return gp_vector_borrow_points(points, srs->points.data, longest->count);
    }
    GP_TRY(gp_vector_read(points, gp_points(), run->options.input_format));
    if (points->count < longest->count)
        return too_few_points(longest, &points->input, points->count);
    if (points->count > longest->count && !as_srs)
        return GP_BAD_INPUT(&longest->input,
                            "has %zu values, but %s has %zu points, so point %zu has no value",
                            longest->count, points->input.name, points->count, longest->count);
    points->count = longest->count;
    return GP_OK;
}

static gp_status write_points(gp_run *run, const gp_g1 *points, size_t count) {
    GP_TRY(gp_run_open_result(run, gp_points(), count));
    gp_stage(NULL);
    for (size_t k = 0; k < count; k++) {
        const gp_u256 coordinates[2] = {gp_fq_to_u256(points[k].x), gp_fq_to_u256(points[k].y)};
        size_t bytes = sizeof coordinates;
        memcpy(gp_vector_writer_room(&run->writer, &bytes), coordinates, sizeof coordinates);
        gp_vector_writer_advance(&run->writer, bytes);
    }
    return gp_run_close_result(run);
}

static gp_status write_sums(gp_run *run, const gp_element *generator) {
    const gp_msm_job job = {&run->vectors[0], &run->vectors[1], run->vector_count - 1, generator};
    gp_g1 *sums = calloc(job.count, sizeof *sums);
    gp_status status = sums ? gp_msm_job_run(run->device, sums, &job) : GP_NO_MEMORY();
    if (status == GP_OK) status = write_points(run, sums, job.count);
    free(sums);
    return status;
}

static gp_status run_msm(gp_run *run) {
    GP_TRY(read_scalars(run, run->files + 1, 1));
    GP_TRY(read_points(run, run->files[0], false));
    return write_sums(run, NULL);
}

static gp_status run_commit(gp_run *run) {
    const char *const *value = run->options.value;
    const bool stacked = value[GP_OPT_MERKLE] && strncasecmp(value[GP_OPT_MERKLE], "swirl", 5) == 0;
    if (!stacked && (value[GP_OPT_L_SKIP] || value[GP_OPT_N_STACK] || value[GP_OPT_K_WHIR]))
        return GP_FAIL(GP_USAGE, "--l-skip, --n-stack and --k-whir go with --merkle swirl");
    if (value[GP_OPT_MERKLE]) return gp_commit_merkle(run);
    if (!value[GP_OPT_SRS])
        return GP_FAIL(GP_USAGE,
                       "give a ceremony file or a setup with --srs FILE, or a tree with --merkle");
    if (value[GP_OPT_LDE] || value[GP_OPT_CAP] || value[GP_OPT_COLUMNS])
        return GP_FAIL(GP_USAGE, "--lde, --cap and --columns go with --merkle");
    if (value[GP_OPT_GENERATOR] && !value[GP_OPT_VALUES])
        return GP_FAIL(GP_USAGE, "--generator goes with --values");
    gp_element generator;
    GP_TRY(gp_option_generator(&generator, &run->options, GP_BN254));
    GP_TRY(read_scalars(run, run->files, run->file_count));
    for (size_t k = 1; value[GP_OPT_VALUES] && k < run->vector_count; k++) {
        unsigned log_n;
        GP_TRY(gp_column_size(&log_n, &run->vectors[k], GP_BN254, 1));
    }
    GP_TRY(read_points(run, value[GP_OPT_SRS], true));
    return write_sums(run, value[GP_OPT_VALUES] ? &generator : NULL);
}

const gp_command GP_MSM_COMMAND = {
    "msm",
    "POINTS SCALARS [-o OUT]",
    "Sum each scalar times its point; POINTS is a point file, a ceremony or a setup.",
    2,
    2,
    GP_TAKES(OUTPUT) | GP_TAKES(INPUT_FORMAT),
    run_msm,
};

const gp_command GP_COMMIT_COMMAND = {
    "commit",
    "(--srs FILE | --merkle TREE [--lde FACTOR] [--cap SIZE]) [--values] POLY... [-o OUT]",
    "Commit to polynomials, from coefficients or values: by KZG, or in one Merkle tree.",
    1,
    SIZE_MAX,
    GP_TAKES(SRS) | GP_TAKES(OUTPUT) | GP_TAKES(VALUES) | GP_TAKES(GENERATOR) | GP_TAKES(MERKLE) |
        GP_TAKES(LDE) | GP_TAKES(CAP) | GP_TAKES(L_SKIP) | GP_TAKES(N_STACK) | GP_TAKES(K_WHIR) |
        GP_TAKES(COLUMNS) | GP_TAKES(INPUT_FORMAT),
    run_commit,
};
