/* The bodies of keys and proofs, in each system's own encodings. This is the one place that tells
 * the systems apart: snarkjs's JSON, ZKsync's records, Boojum's and SWIRL's. */
#ifndef GP_FORMAT_BODY_H
#define GP_FORMAT_BODY_H

#include "format/document.h"

/* Whether a file is, or starts as, a key or a proof in a binary encoding. */
bool gp_body_is_binary(const gp_input *input);
/* Such as "a Boojum proof"; NULL unless the file is in a binary encoding. */
const char *gp_body_description(const gp_input *input);
/* Reads a body of the document's scheme and kind. If it has no scheme yet, finds both. */
gp_status gp_body_read(gp_document *document, const gp_input *input);

/* Appends the body. Fails with GP_USAGE if it has no such encoding. */
gp_status gp_body_encode(gp_buffer *out, const gp_document *document, gp_encoding encoding);
/* Fails likewise, naming `path`, if the scheme's bodies have no JSON. */
gp_status gp_body_require_json(const char *scheme, const char *path);
/* How gpuprove's own files hold it. */
gp_encoding gp_body_stored_encoding(const gp_document *document);
int gp_body_zstd_level(const gp_document *document);

#endif
