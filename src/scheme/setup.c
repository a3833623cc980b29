#include "scheme/setup.h"

#include <stdlib.h>

#include "base/log.h"
#include "format/body.h"

static const char KEY[] = "key", ATTACHMENT[] = "key.attachment", SRS[] = "srs",
                  LAGRANGE[] = "srs.lagrange";

static gp_status check_document(gp_document *document, const gp_scheme **scheme) {
    GP_TRY(gp_scheme_find(scheme, document->scheme, document->name));
    if (document->kind == GP_KEY) GP_TRY((*scheme)->check_key(document));
    if (document->kind == GP_KEY && !(*scheme)->transparent)
        document->test_srs = gp_srs_is_test(document->tau_g2);
    if (document->test_srs)
        gp_log(GP_WARNING, "%s: made with the insecure test SRS, so anyone can forge its proofs",
               document->name);
    return GP_OK;
}

static gp_status new_circuit(gp_circuit **circuit, const gp_scheme *scheme, const char *name) {
    *circuit = calloc(1, scheme->circuit_size);
    if (!*circuit) return GP_NO_MEMORY();
    **circuit = (gp_circuit){scheme, name};
    return GP_OK;
}

void gp_circuit_close(gp_circuit *circuit) {
    if (circuit) circuit->scheme->close(circuit);
    free(circuit);
}

gp_status gp_setup_import(gp_setup *setup, const gp_scheme *scheme, const gp_input *input) {
    GP_TRY(new_circuit(&setup->circuit, scheme, input->name));
    return scheme->import(setup->circuit, input);
}

gp_status gp_setup_make(gp_setup *setup, gp_device *device, gp_ceremony *ceremony) {
    const gp_circuit *circuit = setup->circuit;
    const gp_scheme *scheme = circuit->scheme;
    GP_TRY(gp_preprocess(setup, device, ceremony));
    setup->container.kind = "setup";
    setup->container.scheme = scheme->name;
    if (circuit->srs.points.data) gp_container_add(&setup->container, SRS, circuit->srs.points);
    if (circuit->srs.lagrange.data)
        gp_container_add(&setup->container, LAGRANGE, circuit->srs.lagrange);
    GP_TRY(scheme->store(circuit, &setup->container, &setup->key));
    setup->key.name = setup->container.name;
    GP_TRY(check_document(&setup->key, &scheme));
    GP_TRY(gp_document_encode(&setup->key_text, &setup->key));
    gp_container_add(&setup->container, KEY, gp_buffer_bytes(&setup->key_text));
    if (setup->key.attachment.size)
        gp_container_add(&setup->container, ATTACHMENT, gp_buffer_bytes(&setup->key.attachment));
    return GP_OK;
}

static gp_status read_stored_key(gp_document *key, const gp_container *container) {
    gp_input section = {container->name};
    GP_TRY(gp_container_find(&section.content, container, KEY, 1));
    *key = (gp_document){container->name, GP_KEY};
    snprintf(key->scheme, sizeof key->scheme, "%s", container->scheme);
    if (!*key->scheme) return GP_BAD_INPUT(container, "names no scheme");
    GP_TRY(gp_body_read(key, &section));
    gp_bytes attachment = {0};
    if (gp_container_has(container, ATTACHMENT))
        GP_TRY(gp_container_find(&attachment, container, ATTACHMENT, 1));
    gp_buffer_append(&key->attachment, attachment.data, attachment.size);
    return key->attachment.failed ? GP_NO_MEMORY() : GP_OK;
}

static gp_status open_srs(gp_circuit *circuit, const gp_container *setup, gp_g2 tau_g2) {
    gp_srs *srs = &circuit->srs;
    *srs = (gp_srs){setup->name, .tau_g2 = tau_g2};
    GP_TRY(gp_container_find(&srs->points, setup, SRS, sizeof(gp_g1)));
    if (gp_srs_count(srs) != circuit->srs_points)
        return GP_BAD_INPUT(setup, "section %s has a wrong length", SRS);
    if (!circuit->wants_lagrange && !gp_container_has(setup, LAGRANGE)) return GP_OK;
    GP_TRY(gp_container_find(&srs->lagrange, setup, LAGRANGE, 1));
    if (srs->lagrange.size != sizeof(gp_g1) << circuit->log_n)
        return GP_BAD_INPUT(setup, "section %s has a wrong length", LAGRANGE);
    return GP_OK;
}

static gp_status open_circuit(gp_circuit **circuit, const gp_setup *setup,
                              const gp_scheme *scheme) {
    GP_TRY(new_circuit(circuit, scheme, setup->container.name));
    GP_TRY(scheme->open(*circuit, &setup->container, &setup->key));
    return scheme->transparent ? GP_OK : open_srs(*circuit, &setup->container, setup->key.tau_g2);
}

gp_status gp_setup_open(gp_setup *setup, const gp_input *input) {
    const gp_file_kind kind = gp_identify(input);
    if (kind == GP_FILE_R1CS || kind == GP_FILE_ZKEY || kind == GP_FILE_CIRCUIT)
        return gp_wrong_kind(input, "a gpuprove setup; make one from it with gpuprove setup");
    const gp_scheme *scheme;
    GP_TRY(gp_container_open(&setup->container, input, "setup"));
    GP_TRY(read_stored_key(&setup->key, &setup->container));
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
        GP_TRY(gp_container_open_part(&container, input, "setup", KEY));
        GP_TRY(read_stored_key(document, &container));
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
