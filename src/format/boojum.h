/* Boojum's keys and proofs. A document holds one in `binary`, from which its JSON is made on
 * demand: a proof has some 100,000 numbers. Both hashes' digests are four words. */
#ifndef GP_FORMAT_BOOJUM_H
#define GP_FORMAT_BOOJUM_H

#include "format/document.h"
#include "format/serde.h"

#define GP_BOOJUM_NAME "boojum"
#define GP_BOOJUM_MAX_PUBLICS 1024

/* VerificationKeyCircuitGeometry, with which a key starts. */
extern const gp_serde_type GP_BOOJUM_GEOMETRY;

bool gp_is_boojum(const gp_document *document);
/* For messages; NULL unless the file is a whole key or proof in bincode. */
const char *gp_boojum_description(const gp_input *input);
/* Whether a file is a key or a proof in bincode, or starts as a proof does. */
bool gp_boojum_is_binary(const gp_input *input);
/* Each gives the document its scheme, kind and bincode, and a proof without public inputs its own.
 * The second takes the place of the body, and leaves any other scheme's alone. */
gp_status gp_boojum_take_bincode(gp_document *document, gp_bytes bincode);
gp_status gp_boojum_take_json(gp_document *document);
/* The same for a document whose bincode has just been written. */
gp_status gp_boojum_adopt(gp_document *document, gp_document_kind kind);
/* NULL if memory runs out. */
cJSON *gp_boojum_json(const gp_document *document);

#endif
