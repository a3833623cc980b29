/* Turns the command's options into a chain of transforms. */
#include <inttypes.h>

#include "base/log.h"
#include "cli/vectors.h"
#include "scheme/estimate.h"
#include "scheme/jobs/ntt_job.h"

typedef struct {
    gp_field field;
    gp_element generator, shift;
    uint64_t columns;
    bool inverse, reversed_in, reversed_out;
    /* Of a low-degree extension. */
    uint64_t factor; /* 0 for a plain transform */
    bool from_coefficients, one_coset;
    uint64_t index;
} request;

static gp_status parse_order(bool *reversed, const gp_options *options, gp_option option) {
    static const char *const names[] = {"natural", "bit-reversed"};
    size_t choice = 0;
    GP_TRY(gp_options_choice(&choice, options, option, names, GP_COUNT(names)));
    *reversed = choice;
    return GP_OK;
}

static gp_status parse_extension(request *r, const gp_options *options) {
    r->from_coefficients = options->value[GP_OPT_COEFFICIENTS];
    r->one_coset = options->value[GP_OPT_LDE_INDEX];
    if (!options->value[GP_OPT_LDE])
        return r->from_coefficients || r->one_coset
                   ? GP_FAIL(GP_USAGE, "--lde-index and --coefficients go with --lde FACTOR")
                   : GP_OK;
    GP_TRY(gp_options_exclude(options, GP_OPT_INVERSE, GP_OPT_LDE));
    GP_TRY(gp_options_number(&r->factor, options, GP_OPT_LDE, 1,
                             UINT64_C(1) << gp_facts(r->field).two_adicity));
    if (r->factor & (r->factor - 1))
        return GP_FAIL(GP_USAGE, "--lde takes a power of two, not %" PRIu64, r->factor);
    return gp_options_number(&r->index, options, GP_OPT_LDE_INDEX, 0, r->factor - 1);
}

static gp_status parse_request(request *r, const gp_options *options) {
    *r = (request){.columns = 1, .inverse = options->value[GP_OPT_INVERSE]};
    GP_TRY(gp_option_field(&r->field, options));
    r->shift = gp_element_one(r->field);
    GP_TRY(gp_options_element(&r->shift, options, GP_OPT_COSET, r->field));
    GP_TRY(gp_option_generator(&r->generator, options, r->field));
    GP_TRY(gp_options_number(&r->columns, options, GP_OPT_COLUMNS, 1, UINT32_MAX));
    GP_TRY(parse_order(&r->reversed_in, options, GP_OPT_INPUT_ORDER));
    GP_TRY(parse_order(&r->reversed_out, options, GP_OPT_OUTPUT_ORDER));
    return parse_extension(r, options);
}

static gp_ntt *add_step(gp_ntt_job *job, const request *r, unsigned log_n, bool inverse) {
    gp_ntt *step = &job->steps[job->step_count++];
    *step = (gp_ntt){r->field, gp_element_root_from(r->field, r->generator, log_n),
                     gp_element_one(r->field), log_n, inverse};
    return step;
}

static gp_status make_steps(gp_ntt_job *job, const request *r, const gp_input *input,
                            unsigned log_n) {
    const gp_field_facts facts = gp_facts(r->field);
    const unsigned log_extended = log_n + gp_log2_up(r->factor);
    const unsigned log_out = r->one_coset ? log_n : log_extended;
    if (log_extended > facts.two_adicity)
        return GP_FAIL(GP_USAGE,
                       "%s: --lde %" PRIu64
                       " takes 2^%u values to 2^%u, but %s has no domain larger than 2^%u",
                       input->name, r->factor, log_n, log_extended, facts.name, facts.two_adicity);
    if (job->columns > SIZE_MAX / 4 / facts.size >> log_out)
        return GP_FAIL(GP_USAGE, "%s: the result would have more than 2^62 bytes", input->name);

    /* Only natural coefficients can be padded, so reversed ones go by way of their values. */
    const bool detour = r->from_coefficients && r->reversed_in && log_out > log_n;
    if (detour) add_step(job, r, log_n, false);
    if (detour || (r->factor && !r->from_coefficients)) add_step(job, r, log_n, true);
    gp_ntt *last = add_step(job, r, log_out, r->inverse);
    const gp_element fine_root = gp_element_root_from(r->field, r->generator, log_extended);
    last->shift = gp_element_mul(r->field, r->shift, gp_element_pow(r->field, fine_root, r->index));
    last->reversed_out = r->reversed_out;
    job->steps[0].reversed_in = r->reversed_in;
    return GP_OK;
}

static gp_status run_ntt(gp_run *run) {
    request r;
    unsigned log_n;
    GP_TRY(parse_request(&r, &run->options));
    run->options.device.overlaps = r.columns > 1;
    GP_TRY(gp_run_start_vectors(run, 1));
    gp_stage("read input");
    gp_vector *vector = &run->vectors[0];
    GP_TRY(gp_run_read_values(run, vector, run->files[0], r.field));
    GP_TRY(gp_column_size(&log_n, vector, r.field, r.columns));

    gp_ntt_job job = {.input = vector->items,
                      .length = (size_t)1 << log_n,
                      .columns = r.columns,
                      .writer = &run->writer};
    GP_TRY(make_steps(&job, &r, &vector->input, log_n));
    const unsigned log_out = job.steps[job.step_count - 1].log_n;
    const size_t count = job.columns << log_out,
                 earlier = (job.step_count - 1) * job.columns * job.length;
    gp_estimate_ntts(run->device, (count + earlier) * gp_facts(r.field).size, log_out);
    GP_TRY(gp_run_open_result(run, gp_values_of(r.field), count));
    GP_TRY(gp_ntt_job_run(run->device, &job));
    return gp_run_close_result(run);
}

const gp_command GP_NTT_COMMAND = {
    "ntt",
    "--field FIELD [--inverse] [--coset SHIFT] [--lde FACTOR] [--columns N] IN [-o OUT]",
    "Transform coefficients to values or back, or extend values to a larger domain.",
    1,
    1,
    GP_TAKES(OUTPUT) | GP_TAKES(FIELD) | GP_TAKES(INVERSE) | GP_TAKES(COSET) | GP_TAKES(LDE) |
        GP_TAKES(LDE_INDEX) | GP_TAKES(COEFFICIENTS) | GP_TAKES(COLUMNS) | GP_TAKES(GENERATOR) |
        GP_TAKES(INPUT_ORDER) | GP_TAKES(OUTPUT_ORDER) | GP_TAKES(INPUT_FORMAT),
    run_ntt,
};
