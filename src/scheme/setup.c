#include "scheme/setup.h"

#include <stdlib.h>

#include "base/log.h"
#include "format/swirl.h"

static const char ATTACHMENT[] = "key.attachment";

static void warn_of_test_srs(const gp_document *document) {
    if (document->test_srs)
        gp_log(GP_WARNING, "%s: made with the insecure test SRS, so anyone can forge its proofs",
               document->name);
}

typedef struct {
    gp_setup *setup;
    gp_srs_check check; /* of an SRS that is not the test SRS */
} setup_job;

static gp_status require_points(const gp_circuit *circuit, const char *name, size_t points) {
    if (points >= circuit->srs_points) return GP_OK;
    return GP_FAIL(GP_BAD_FILE,
                   "%s: has %zu points, but a circuit of %zu gates needs %zu, as in a .ptau of "
                   "power %u or more",
                   name, points, circuit->gates, circuit->srs_points,
                   gp_ptau_power_for(circuit->srs_points));
}

static gp_status choose_srs(setup_job *job, gp_ceremony *ceremony) {
    gp_circuit *circuit = job->setup->circuit;
    gp_srs *srs = &circuit->srs;
    const size_t bytes = circuit->srs_points * sizeof(gp_g1);
    if (!srs->points.data && !ceremony) {
        gp_g1 *points = job->setup->test_points = malloc(bytes);
        *srs = (gp_srs){"the test SRS", {(const uint8_t *)points, bytes}, gp_srs_test_tau_g2()};
        return points ? GP_OK : GP_NO_MEMORY();
    }
    if (!srs->points.data) {
        gp_stage("read SRS");
        GP_TRY(require_points(circuit, ceremony->name, ceremony->count));
        GP_TRY(gp_ceremony_read(srs, ceremony, circuit->srs_points));
        /* A ceremony's Lagrange points are for the usual roots of unity. */
        if (circuit->wants_lagrange && !circuit->generator)
            srs->lagrange = gp_ptau_lagrange(&ceremony->ptau, circuit->log_n);
    }
    GP_TRY(require_points(circuit, srs->name, gp_srs_count(srs)));
    srs->points.size = bytes;
    gp_stage("check SRS points");
    return gp_srs_check_start(&job->check, srs);
}

static void prepare_srs(setup_job *job, gp_device *device) {
    const gp_circuit *circuit = job->setup->circuit;
    if (job->check.srs)
        gp_srs_check_sum(&job->check, device);
    else
        gp_srs_test_points(job->setup->test_points, circuit->srs_points, device);
    gp_g1 *lagrange = job->setup->lagrange_points;
    if (lagrange && job->check.srs)
        gp_srs_derive_lagrange(lagrange, &circuit->srs, circuit->log_n, device);
    else if (lagrange)
        gp_srs_test_lagrange(lagrange, circuit->log_n, device);
}

static void preprocess(gp_device *device, void *context) {
    setup_job *job = context;
    gp_circuit *circuit = job->setup->circuit;
    if (circuit->generator) gp_use_generator(device, circuit->generator);
    if (!circuit->scheme->transparent) prepare_srs(job, device);
    circuit->scheme->preprocess(circuit, device);
}

gp_status gp_setup_make(gp_setup *setup, gp_device *device, gp_ceremony *ceremony) {
    gp_circuit *circuit = setup->circuit;
    const gp_scheme *scheme = circuit->scheme;
    setup_job job = {setup};
    if (!scheme->transparent) GP_TRY(choose_srs(&job, ceremony));
    const size_t lagrange_bytes = sizeof(gp_g1) << circuit->log_n;
    if (circuit->wants_lagrange && !circuit->srs.lagrange.data) {
        setup->lagrange_points = malloc(lagrange_bytes);
        if (!setup->lagrange_points) return GP_NO_MEMORY();
    }
    GP_TRY(gp_device_run(device, preprocess, &job));
    if (setup->lagrange_points)
        circuit->srs.lagrange = (gp_bytes){(const uint8_t *)setup->lagrange_points, lagrange_bytes};
    if (job.check.srs) GP_TRY(gp_srs_check_finish(&job.check));

    setup->container.kind = "setup";
    setup->container.scheme = scheme->name;
    GP_TRY(scheme->store(circuit, &setup->container, &setup->key));
    setup->key.name = setup->container.name;
    GP_TRY(scheme->check_key(&setup->key));
    warn_of_test_srs(&setup->key);
    GP_TRY(gp_document_encode(&setup->key_text, &setup->key));
    gp_container_add(&setup->container, "key", gp_buffer_bytes(&setup->key_text));
    if (setup->key.attachment.size)
        gp_container_add(&setup->container, ATTACHMENT, gp_buffer_bytes(&setup->key.attachment));
    return GP_OK;
}

static gp_status read_stored_key(gp_document *key, gp_container *container, const gp_input *input) {
    gp_input section = {input->name};
    GP_TRY(gp_container_open(container, input, "setup"));
    GP_TRY(gp_container_find(&section.content, container, "key", 1));
    *key = (gp_document){input->name, GP_KEY, GP_SWIRL_NAME};
    GP_TRY(strcmp(container->scheme, GP_SWIRL_NAME) == 0 ? gp_swirl_take_body(key, section.content)
                                                         : gp_document_read(key, &section));
    if (key->bincode.size && key->kind != GP_KEY)
        return GP_BAD_INPUT(input, "section key holds a proof");
    key->kind = GP_KEY;
    snprintf(key->scheme, sizeof key->scheme, "%s", container->scheme);
    gp_bytes attachment = {0};
    if (gp_container_has(container, ATTACHMENT))
        GP_TRY(gp_container_find(&attachment, container, ATTACHMENT, 1));
    gp_buffer_append(&key->attachment, attachment.data, attachment.size);
    return key->attachment.failed ? GP_NO_MEMORY() : GP_OK;
}

static gp_status check_document(gp_document *document, const gp_scheme **scheme) {
    GP_TRY(gp_scheme_find(scheme, document->scheme, document->name));
    if ((*scheme)->transparent != (document->bincode.size != 0))
        return GP_BAD_INPUT(document, "does not hold the %s %s that it announces", (*scheme)->name,
                            gp_document_kind_name(document->kind));
    if (document->kind == GP_KEY) GP_TRY((*scheme)->check_key(document));
    warn_of_test_srs(document);
    return GP_OK;
}

static gp_status open_circuit(gp_circuit **circuit, const gp_setup *setup,
                              const gp_scheme *scheme) {
    GP_TRY(scheme->open(circuit, &setup->container, &setup->key));
    (*circuit)->name = setup->container.name;
    return GP_OK;
}

gp_status gp_setup_open(gp_setup *setup, const gp_input *input) {
    const gp_file_kind kind = gp_identify(input);
    if (kind == GP_FILE_R1CS || kind == GP_FILE_ZKEY || kind == GP_FILE_CIRCUIT)
        return gp_wrong_kind(input, "a gpuprove setup; make one from it with gpuprove setup");
    const gp_scheme *scheme;
    GP_TRY(read_stored_key(&setup->key, &setup->container, input));
    GP_TRY(check_document(&setup->key, &scheme));
    return open_circuit(&setup->circuit, setup, scheme);
}

gp_status gp_setup_reopen(gp_circuit **circuit, const gp_setup *setup) {
    return open_circuit(circuit, setup, setup->circuit->scheme);
}

void gp_setup_close(gp_setup *setup) {
    gp_circuit_close(setup->circuit);
    gp_document_free(&setup->key);
    free(setup->key_text.data);
    free(setup->test_points);
    free(setup->lagrange_points);
}

gp_status gp_document_open(gp_document *document, const gp_scheme **scheme, const gp_input *input) {
    *document = (gp_document){0};
    gp_container container;
    switch (gp_identify(input)) {
    case GP_FILE_CONTAINER:
        GP_TRY(read_stored_key(document, &container, input));
        break;
    case GP_FILE_ZKEY:
        GP_TRY(gp_scheme_for(scheme, input, NULL));
        GP_TRY((*scheme)->import_key(document, input));
        document->name = input->name;
        break;
    default:
        GP_TRY(gp_document_read(document, input));
    }
    return check_document(document, scheme);
}
