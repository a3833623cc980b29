/* Lists and prints polynomials, as the prover shows them to the device's observer. */
#include <strings.h>

#include "base/log.h"
#include "cli/command.h"
#include "scheme/estimate.h"

typedef struct {
    const char *name; /* NULL to list them all */
    bool coefficients;
    gp_field field;
    gp_element shift;
    uint64_t first, end; /* `end` is UINT64_MAX for all the rest */
    size_t length;       /* in `form`; 0 until the polynomial is seen */
    gp_vector_writer *writer;
} request;

static gp_status parse_form(request *r, const gp_options *options, gp_field field) {
    const char *name = options->value[GP_OPT_FORM], *shift_text = options->value[GP_OPT_COSET];
    if (!name) name = shift_text ? "coset" : "values";
    const bool coset = strcasecmp(name, "coset") == 0;
    r->field = field;
    r->shift = gp_element_from_u64(field, coset ? gp_facts(field).generator : 1);
    if (coset) return gp_options_element(&r->shift, options, GP_OPT_COSET, field);
    if (shift_text) return GP_FAIL(GP_USAGE, "--coset goes with --form coset");
    r->coefficients = strcasecmp(name, "values") != 0;
    if (r->coefficients && strcasecmp(name, "coefficients") != 0)
        return GP_FAIL(GP_USAGE, "--form takes values, coefficients or coset, not '%s'", name);
    return GP_OK;
}

static bool parse_range(request *r, const char *text) {
    if (*text != ':' && !gp_read_number(&r->first, &text)) return false;
    if (*text++ != ':') return false;
    if (*text && !gp_read_number(&r->end, &text)) return false;
    return !*text && r->first <= r->end;
}

static gp_status parse_request(request *r, const gp_options *options) {
    const char *const *value = options->value;
    *r = (request){value[GP_OPT_POLY], .end = UINT64_MAX};
    GP_TRY(gp_options_exclude(options, GP_OPT_LIST, GP_OPT_POLY));
    if (!r->name && (value[GP_OPT_FORM] || value[GP_OPT_COSET] || value[GP_OPT_RANGE]))
        return GP_FAIL(GP_USAGE, "--form, --coset and --range go with --poly NAME");
    if (value[GP_OPT_RANGE] && !parse_range(r, value[GP_OPT_RANGE]))
        return GP_FAIL(GP_USAGE, "--range takes A:B with A <= B, not '%s'", value[GP_OPT_RANGE]);
    return parse_form(r, options, GP_BN254);
}

static void list_poly(void *context, const gp_poly *poly, unsigned log_n) {
    (void)context;
    printf("%-7s %zu coefficients, %zu values\n", poly->name, poly->length, (size_t)1 << log_n);
}

static void make_plain(uint8_t *values, gp_field field, size_t count) {
    const size_t size = gp_facts(field).size;
#pragma omp parallel for if (count > 4096)
    for (size_t i = 0; i < count; i++) {
        gp_element value = {0};
        memcpy(&value, values + i * size, size);
        const gp_u256 plain = gp_element_to_u256(field, value);
        memcpy(values + i * size, &plain, size);
    }
}

static void print_elements(const gp_poly *poly, const request *r) {
    const size_t size = gp_facts(r->field).size, end = gp_min(r->end, poly->length);
    gp_stage(NULL);
    for (size_t first = r->first; first < end && !ferror(stdout);) {
        size_t bytes = (end - first) * size;
        void *room = gp_vector_writer_room(r->writer, &bytes);
        gp_poly_read(room, poly, first, bytes / size);
        if (gp_device_sync(poly->device) != GP_OK) return;
        make_plain(room, r->field, bytes / size);
        gp_vector_writer_advance(r->writer, bytes);
        first += bytes / size;
    }
    fflush(stdout);
}

static gp_poly *coefficients_of(const gp_poly *values, unsigned log_n, gp_field field) {
    gp_poly *out =
        gp_poly_new(values->device, "coefficients", values->type, GP_COEFFICIENTS, values->length);
    gp_transform_columns(
        out, values, values->length, 1,
        &(gp_ntt){field, gp_element_root(field, log_n), gp_element_one(field), log_n, true});
    return out;
}

static gp_poly *values_of(const gp_poly *poly, unsigned log_n, const request *r) {
    if (r->field == GP_BN254) return gp_evaluate_on(poly, log_n, GP_COSET(r->shift.fr));
    gp_poly *values =
        gp_poly_new(poly->device, "values", poly->type, GP_VALUES, (size_t)1 << log_n);
    gp_transform_columns(values, poly, poly->length, 1,
                         &(gp_ntt){r->field, gp_element_root(r->field, log_n), r->shift, log_n});
    return values;
}

static void print_poly(void *context, const gp_poly *poly, unsigned log_n) {
    request *r = context;
    if (strcasecmp(poly->name, r->name) != 0) return;
    const gp_scope scope = gp_scope_open(poly->device);
    if (!poly->form.coefficients) poly = coefficients_of(poly, log_n, r->field);
    if (!r->coefficients) poly = values_of(poly, log_n, r);
    r->length = poly->length;
    if (!gp_device_is_planning(poly->device)) print_elements(poly, r);
    gp_scope_close(poly->device, scope);
}

static gp_status check_request(const request *r, const gp_run *run) {
    if (!r->length)
        return GP_FAIL(GP_USAGE, "there is no polynomial '%s'%s; --list names them", r->name,
                       run->file_count == 1 ? " without a witness" : "");
    if (r->first > r->length || (r->end != UINT64_MAX && r->end > r->length))
        return GP_FAIL(GP_USAGE, "--range goes beyond the %zu elements of %s", r->length, r->name);
    return GP_OK;
}

static gp_status dump_polynomials(gp_run *run, const gp_input *input, request *r) {
    GP_TRY(gp_device_open(&run->device, &run->options.device));
    if (r->name && run->file_count > 1) gp_estimate_input(run->device, input->content.size);
    GP_TRY(gp_setup_open(&run->setup, input));
    GP_TRY(parse_form(r, &run->options, run->setup.circuit->scheme->field));
    gp_prover prover = {&run->setup, run->device, run->options.insecure_seed, run->file_count - 1};
    if (prover.proofs) {
        GP_TRY(gp_run_open(run, &input, run->files[1]));
        GP_TRY(gp_prover_read(&prover, &run->witness, input));
        prover.model = &run->witness;
    }
    if (r->name) gp_estimate_proofs(&prover);
    GP_TRY(gp_device_ready(run->device));
    gp_stage(NULL);
    gp_observe(run->device, r->name ? print_poly : list_poly, r);
    GP_TRY(gp_prover_rehearse(&prover));
    if (!r->name) return GP_OK;

    GP_TRY(check_request(r, run));
    r->writer = &run->writer;
    GP_TRY(gp_vector_writer_open(r->writer, &run->outputs[0], NULL, gp_values_of(r->field), 0));
    GP_TRY(gp_prover_reserve(&prover, true));
    GP_TRY(gp_prover_load(&prover));
    if (!prover.proofs) return GP_OK;
    GP_TRY(gp_prover_prove(&prover, &run->witness, 0, &run->documents[0]));
    return gp_prover_check(&prover, &run->witness, &run->documents[0]);
}

static gp_status run_dump(gp_run *run) {
    request r;
    const gp_input *input;
    GP_TRY(parse_request(&r, &run->options));
    const bool describe = !r.name && !run->options.value[GP_OPT_LIST];
    if (describe && run->file_count > 1)
        return GP_FAIL(GP_USAGE, "with a witness, give --list or --poly NAME");
    GP_TRY(gp_run_open(run, &input, run->files[0]));
    return describe ? gp_describe(run, input) : dump_polynomials(run, input, &r);
}

const gp_command GP_DUMP_COMMAND = {
    "dump",
    "FILE [WITNESS] [--list | --poly NAME [--form FORM] [--range A:B]]",
    "Describe a file, or print the polynomials of a setup or of a proof.",
    1,
    2,
    GP_TAKES(LIST) | GP_TAKES(POLY) | GP_TAKES(FORM) | GP_TAKES(COSET) | GP_TAKES(RANGE) |
        GP_TAKES(SEED) | GP_TAKES(FIELD) | GP_TAKES(INPUT_FORMAT) | GP_TAKES(SCHEME),
    run_dump,
};
