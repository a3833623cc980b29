/* `dump FILE`: what a file is, as "name: value" lines. A witness's values are never shown. */
#include <stdlib.h>

#include "cli/vectors.h"
#include "format/body.h"
#include "format/calldata.h"
#include "format/r1cs.h"
#include "format/suffix.h"
#include "format/wtns.h"
#include "math/u256.h"

static void print_kind(const gp_input *input, const char *kind) {
    printf("kind: %s\n", kind);
    printf("bytes: %zu%s\n", input->content.size, input->compressed ? " once decompressed" : "");
}

static const char *yes_no(bool value) {
    return value ? "yes" : "no";
}

static void print_circuit(const gp_circuit *circuit) {
    printf("scheme: %s\n", circuit->scheme->name);
    if (circuit->wires) printf("wires: %zu\n", circuit->wires);
    if (circuit->airs) printf("AIRs: %zu\n", circuit->airs);
    printf("public signals: %zu\n", circuit->publics);
    if (!circuit->scheme->transparent) printf("gates: %zu\n", circuit->gates);
    printf("domain: %zu\n", (size_t)1 << circuit->log_n);
    if (circuit->scheme->transparent) return;
    printf("SRS points: %zu\n", circuit->srs_points);
    printf("ptau power: %u\n", gp_ptau_power_for(circuit->srs_points));
}

static gp_status describe_circuit(gp_run *run, const gp_input *input) {
    const bool is_r1cs = gp_identify(input) == GP_FILE_R1CS;
    const gp_scheme *scheme;
    gp_r1cs r1cs;
    GP_TRY(gp_scheme_for(&scheme, input, run->options.value[GP_OPT_SCHEME]));
    GP_TRY(is_r1cs ? gp_r1cs_open(&r1cs, input)
                   : gp_document_open(&run->documents[0], &scheme, input));
    GP_TRY(gp_setup_import(&run->setup, scheme, input));
    print_kind(input, is_r1cs ? "r1cs" : "zkey");
    if (is_r1cs) printf("constraints: %u\n", r1cs.constraints);
    print_circuit(run->setup.circuit);
    return GP_OK;
}

static void print_sections(const gp_container *container) {
    for (size_t i = 0; i < container->count; i++)
        printf("section %s: %zu bytes\n", container->sections[i].name,
               container->sections[i].bytes.size);
}

/* A file from a front end. */
static gp_status describe_exported(gp_run *run, const gp_input *input, const char *kind) {
    const gp_scheme *scheme;
    gp_container container;
    GP_TRY(gp_container_open(&container, input, kind));
    if (gp_identify(input) == GP_FILE_CIRCUIT) {
        GP_TRY(gp_scheme_for(&scheme, input, run->options.value[GP_OPT_SCHEME]));
        GP_TRY(gp_setup_import(&run->setup, scheme, input));
    }
    print_kind(input, kind);
    printf("format version: %u\n", container.version);
    if (run->setup.circuit)
        print_circuit(run->setup.circuit);
    else
        printf("scheme: %s\n", container.scheme);
    print_sections(&container);
    return GP_OK;
}

static gp_status describe_witness(const gp_input *input) {
    gp_witness witness;
    GP_TRY(gp_wtns_open(&witness, input));
    print_kind(input, "witness");
    printf("values: %zu\n", witness.count);
    return GP_OK;
}

static gp_status describe_witness_vec(const gp_input *input) {
    gp_witness_vec witness;
    gp_witness_vec_open(&witness, input->content);
    print_kind(input, "WitnessVec");
    printf("values: %zu\n", witness.values.size / sizeof(uint64_t));
    printf("multiplicities: %zu\n", witness.multiplicities.size / sizeof(uint32_t));
    return GP_OK;
}

static gp_status describe_ceremony(gp_ceremony *ceremony, const gp_input *input) {
    static const char *const kinds[] = {[GP_FILE_PTAU] = "ptau",
                                        [GP_FILE_CRS] = "bellman key",
                                        [GP_FILE_COMPACT_CRS] = "compact CRS",
                                        [GP_FILE_IGNITION] = "Ignition transcript"};
    GP_TRY(gp_ceremony_open(ceremony, input));
    const gp_ptau *ptau = ceremony->kind == GP_FILE_PTAU ? &ceremony->ptau : NULL;
    print_kind(input, kinds[ceremony->kind]);
    if (ptau) printf("power: %u\n", ptau->power);
    printf("G1 points: %zu\n", ceremony->count);
    if (ceremony->kind == GP_FILE_IGNITION)
        printf("G1 points in this file: %zu\n", ceremony->crs.points.size / sizeof(gp_g1));
    if (!ptau) return GP_OK;
    printf("contributions: %u\n", ptau->contributions);
    printf("prepared: %s\n", yes_no(ptau->prepared.data));
    return GP_OK;
}

static void print_security(const gp_document *key) {
    if (!key->security.hash) return;
    printf("hash: %s\n", key->security.hash);
    if (key->security.level) printf("security level: %zu\n", key->security.level);
    printf("queries: %zu\n", key->security.queries);
    printf("bits of work: %zu\n", key->security.pow_bits);
}

static gp_status describe_setup(gp_setup *setup, const gp_input *input) {
    GP_TRY(gp_setup_open(setup, input));
    print_kind(input, "setup");
    printf("format version: %u\n", setup->container.version);
    print_circuit(setup->circuit);
    if (!setup->circuit->scheme->transparent) printf("test SRS: %s\n", yes_no(setup->key.test_srs));
    print_security(&setup->key);
    print_sections(&setup->container);
    return GP_OK;
}

static gp_status print_publics(const gp_document *proof) {
    const size_t count = (size_t)cJSON_GetArraySize(proof->publics);
    gp_fr *values;
    const gp_status status = gp_document_publics(&values, proof);
    if (status == GP_OK) printf("public signals: %zu\n", count);
    for (size_t i = 0; status == GP_OK && i < count; i++)
        printf("public %zu: %s\n", i, gp_u256_decimal(gp_fr_to_u256(values[i])).text);
    free(values);
    return status;
}

/* snarkjs's contracts take a proof of 24 words and then the inputs. ZKsync's take the inputs first,
 * and then 44 or 24 words. */
static bool describe_calldata(const gp_input *input) {
    size_t lengths[2];
    if (!gp_calldata_measure(lengths, input->content)) return false;
    const bool inputs_first = lengths[0] != 24;
    print_kind(input, "calldata");
    printf("proof words: %zu\n", lengths[inputs_first]);
    printf("public signals: %zu\n", lengths[!inputs_first]);
    return true;
}

/* GP_BAD_FILE if it is none. */
static gp_status describe_report(const gp_input *input) {
    cJSON *json;
    GP_TRY(gp_json_parse(&json, input->name, input->content));
    const cJSON *stages = cJSON_GetObjectItem(json, "stages");
    const bool is_report = cJSON_IsArray(stages);
    if (is_report) {
        print_kind(input, "report");
        const cJSON *seconds = cJSON_GetObjectItem(json, "seconds");
        if (seconds) printf("seconds: %.3f\n", seconds->valuedouble);
        printf("stages: %d\n", cJSON_GetArraySize(stages));
    }
    cJSON_Delete(json);
    return is_report ? GP_OK : GP_BAD_FILE;
}

/* Raw points would pass for values, so points are tried first. */
static gp_status describe_vector(const gp_options *options, const gp_input *input) {
    gp_field field = GP_BN254;
    if (options->value[GP_OPT_FIELD]) GP_TRY(gp_option_field(&field, options));
    gp_vector vector = {*input};
    gp_status status = field == GP_BN254
                           ? gp_vector_read(&vector, gp_points(), options->input_format)
                           : GP_BAD_FILE;
    const bool points = status == GP_OK;
    free(vector.owned);
    vector.owned = NULL;
    if (status == GP_BAD_FILE)
        status = gp_vector_read(&vector, gp_values_of(field), options->input_format);
    free(vector.owned);
    GP_TRY(status);
    print_kind(input, points ? "points" : "values");
    printf("field: %s\n", gp_facts(field).name);
    printf("length: %zu\n", vector.count);
    return GP_OK;
}

static gp_status describe_document(gp_document *document, const gp_input *input) {
    const gp_scheme *scheme;
    GP_TRY(gp_document_open(document, &scheme, input));
    print_kind(input, gp_document_kind_name(document->kind));
    if (input->header.data) printf("format version: %d\n", GP_DOCUMENT_VERSION);
    printf("scheme: %s\n", scheme->name);
    if (!scheme->transparent && (input->header.data || document->kind == GP_KEY))
        printf("test SRS: %s\n", yes_no(document->test_srs));
    if (document->kind == GP_PROOF && scheme->describe_proof)
        scheme->describe_proof(stdout, document);
    if (document->kind == GP_PROOF) return document->publics ? print_publics(document) : GP_OK;
    printf("public signals: %zu\n", document->public_count);
    printf("domain: %zu\n", (size_t)1 << document->log_n);
    print_security(document);
    return GP_OK;
}

static gp_status describe_json(gp_document *document, const gp_input *input) {
    if (describe_calldata(input)) return GP_OK;
    if (gp_starts_with(gp_trimmed(input->content), "[")) {
        GP_TRY(gp_document_read_publics(document, input));
        print_kind(input, "public inputs");
        return print_publics(document);
    }
    const gp_status status = describe_report(input);
    return status == GP_BAD_FILE ? describe_document(document, input) : status;
}

gp_status gp_describe(gp_run *run, const gp_input *input) {
    if (run->options.value[GP_OPT_FIELD] || gp_names_text(input->name))
        return describe_vector(&run->options, input);
    if (gp_is_ceremony(gp_identify(input))) return describe_ceremony(&run->ceremony, input);
    switch (gp_identify(input)) {
    case GP_FILE_R1CS:
    case GP_FILE_ZKEY:
        return describe_circuit(run, input);
    case GP_FILE_WTNS:
        return describe_witness(input);
    case GP_FILE_WITNESS_VEC:
        return describe_witness_vec(input);
    case GP_FILE_CONTAINER:
        return describe_setup(&run->setup, input);
    case GP_FILE_CIRCUIT:
        return describe_exported(run, input, "circuit");
    case GP_FILE_HINTS:
        return describe_exported(run, input, "hints");
    case GP_FILE_WITNESS:
        return describe_exported(run, input, "witness");
    case GP_FILE_JSON:
        return describe_json(&run->documents[0], input);
    default:
        if (input->header.data || gp_body_is_binary(input))
            return describe_document(&run->documents[0], input);
        return gp_wrong_kind(
            input, "a file that dump knows by its content; for a raw vector, give --field");
    }
}
