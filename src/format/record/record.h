/* ZKsync's keys and proofs: Rust structs of counts, scalars and points. A document's body is the
 * JSON that serde makes of one. The two binary encodings are translated from and to that. */
#ifndef GP_FORMAT_RECORD_RECORD_H
#define GP_FORMAT_RECORD_RECORD_H

#include "format/document.h"

/* Where a member's values lie in memory: uint64_t, gp_fr, gp_g1 or gp_g2, as its layout says. A
 * list or an option that has no binding is empty. */
typedef struct {
    const char *name;
    void *values;
    size_t count;
    uint64_t tags[2]; /* the indices that come before the scalar, in a list of tuples */
} gp_binding;

/* Makes a document. A proof's `inputs` also become its public inputs. */
gp_status gp_record_write(gp_document *document, const char *scheme, gp_document_kind kind,
                          const gp_binding *bindings, size_t count);
/* Reads every bound member, and fails unless all members have the bindings' lengths and tags. Such
 * a fault, like a value out of range, makes a proof GP_INVALID and a key GP_BAD_FILE. */
gp_status gp_record_read(const gp_document *document, const gp_binding *bindings, size_t count);
/* How many values a list or an option holds; 0 if it is malformed. */
size_t gp_record_length(const gp_document *document, const char *name);
/* A proof's public inputs, in an array that the caller frees even on failure. Fails unless those in
 * its body are those in proof->publics, and, if `key` is not NULL, as many as that takes. */
gp_status gp_record_inputs(gp_fr **inputs, const gp_document *proof, const gp_document *key);

/* The rest serves format/body.c. */

/* Whether the document's scheme keeps its keys and proofs as records. */
bool gp_is_record(const gp_document *document);
/* Sets the scheme and kind of a bare body, if its members are a record's. */
bool gp_record_recognise(gp_document *document);
/* Checks what needs no key: that every member is there, with values in range and on their curves.
 */
gp_status gp_record_check(const gp_document *document);
/* Gives a proof that has no public inputs yet those of its body. */
gp_status gp_record_take_publics(gp_document *proof);

/* Whether a file is, or starts as, a record in a binary encoding. */
bool gp_record_is_binary(const gp_input *input);
/* Such as "a ZKsync proof"; NULL unless the file is a whole record in a binary encoding. */
const char *gp_record_description(const gp_input *input);
gp_status gp_record_decode(gp_document *document, const gp_input *input);
gp_status gp_record_encode(gp_buffer *out, const gp_document *document, gp_encoding encoding);

#endif
