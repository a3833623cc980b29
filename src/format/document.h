/* Keys and proofs. The body is what the upstream verifier reads. A file is either that alone, or
 * the project's header in a skippable frame and the body in a zstd frame. */
#ifndef GP_FORMAT_DOCUMENT_H
#define GP_FORMAT_DOCUMENT_H

#include "base/output.h"
#include "format/container.h"
#include "format/json.h"
#include "math/pairing.h"

#define GP_DOCUMENT_VERSION 1

typedef enum { GP_KEY, GP_PROOF } gp_document_kind;
/* Of a body. The first is its system's own binary one. */
typedef enum { GP_NATIVE, GP_BINCODE, GP_JSON } gp_encoding;

typedef struct {
    const char *name; /* of its file */
    gp_document_kind kind;
    char scheme[GP_SCHEME_NAME_SIZE];
    bool test_srs;
    cJSON *body;
    gp_buffer binary;     /* in place of the body, for Boojum and SWIRL */
    gp_buffer attachment; /* what gpuprove's verifier needs beyond upstream's key, if anything */
    cJSON *publics;       /* a proof's public inputs; NULL if they are not known */
    const char *publics_name;
    size_t public_count; /* a key's, once its scheme has checked it */
    unsigned log_n;      /* likewise */
    gp_g2 tau_g2;        /* likewise, if the scheme has an SRS */
    struct {
        const char *hash;                /* NULL unless it is a key that carries these, likewise */
        size_t level, queries, pow_bits; /* the first is 0 if it is not stated */
    } security;
} gp_document;

const char *gp_document_kind_name(gp_document_kind kind);

/* Reads a key or a proof, whichever the file holds. */
gp_status gp_document_read(gp_document *document, const gp_input *input);
/* Takes a proof's public inputs from a JSON list, in place of any it had. */
gp_status gp_document_read_publics(gp_document *proof, const gp_input *input);
/* A proof's public inputs, in an array that the caller frees even on failure. */
gp_status gp_document_publics(gp_fr **values, const gp_document *proof);
/* The same, if they are the `count` that the key takes. */
gp_status gp_expect_publics(gp_fr **publics, const gp_document *key, const gp_document *proof,
                            size_t count);
/* Makes a container the key's attachment. */
gp_status gp_document_attach(gp_document *key, const gp_container *sections);
/* Appends the body as gpuprove's files hold it. */
gp_status gp_document_encode(gp_buffer *out, const gp_document *document);
/* Fails if the path, which may be NULL, asks for JSON of a scheme that has none. */
gp_status gp_document_check_path(const char *path, const char *scheme);
/* Writes the body alone to a path that ends in .json. */
gp_status gp_document_write(const gp_output *output, const gp_document *document);
void gp_document_free(gp_document *document);

#endif
