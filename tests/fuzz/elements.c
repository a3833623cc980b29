/* `elements KEY PROOF` changes each element of a proof in a binary encoding in turn, and prints the
 * offset of any change that leaves it valid. */
#include <stdlib.h>

#include "scheme/setup.h"

/* No element is shorter than this, but for flags at the start. */
#define STEP 4
#define START_BYTES 64

static gp_status verify(const gp_document *key, const gp_scheme *scheme, gp_bytes bytes) {
    gp_document proof;
    const gp_scheme *own;
    gp_status status = gp_document_open(&proof, &own, &(gp_input){"the proof", bytes});
    if (status == GP_OK)
        status = own == scheme && proof.kind == GP_PROOF ? scheme->verify(key, &proof) : GP_INVALID;
    gp_document_free(&proof);
    return status;
}

static gp_status change_each(const gp_document *key, const gp_scheme *scheme, gp_buffer proof) {
    uint8_t *bytes = proof.data;
    GP_TRY(verify(key, scheme, gp_buffer_bytes(&proof)));
    for (size_t i = 0; i < proof.size; i += i < START_BYTES ? 1 : STEP) {
        bytes[i] ^= 1;
        const gp_status status = verify(key, scheme, gp_buffer_bytes(&proof));
        bytes[i] ^= 1;
        if (status != GP_INVALID && status != GP_BAD_FILE) printf("%zu\n", i);
    }
    return GP_OK;
}

int main(int argc, char **argv) {
    gp_input key_file = {0}, proof_file = {0};
    gp_document key = {0};
    gp_buffer proof = {0};
    const gp_scheme *scheme;
    gp_status status = argc == 3 ? gp_input_open(&key_file, argv[1]) : GP_USAGE;
    if (status == GP_OK) status = gp_input_open(&proof_file, argv[2]);
    if (status == GP_OK) status = gp_document_open(&key, &scheme, &key_file);
    gp_buffer_append(&proof, proof_file.content.data, proof_file.content.size);
    if (status == GP_OK) status = change_each(&key, scheme, proof);
    if (status != GP_OK) fprintf(stderr, "%s\n", gp_error());
    free(proof.data);
    gp_document_free(&key);
    gp_input_close(&key_file);
    gp_input_close(&proof_file);
    return (int)status;
}
