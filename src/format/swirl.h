/* SWIRL's keys and proofs, as far as they can be read without each other. A document holds
 * upstream's bytes in `binary`; neither has a JSON form. */
#ifndef GP_FORMAT_SWIRL_H
#define GP_FORMAT_SWIRL_H

#include "format/document.h"

#define GP_SWIRL_NAME "swirl"
#define GP_SWIRL_MAX_PUBLICS ((size_t)1 << 20) /* of all AIRs together */
#define GP_SWIRL_CODEC_VERSION 3
#define GP_SWIRL_DIGEST_SIZE 32

bool gp_is_swirl(const gp_document *document);
/* Whether a file starts with a proof's version, heights and public values. */
bool gp_swirl_is_proof(const gp_input *input);
/* Whether it starts as a key in postcard does. Nothing marks one, so this is only for messages. */
bool gp_swirl_is_key(const gp_input *input);
/* Gives a document the body of a proof, or of the key that its header announces. */
gp_status gp_swirl_take_body(gp_document *document, gp_bytes body);
/* Gives a document that holds its body the scheme and kind, and a proof without public inputs its
 * own: those of all AIRs in one list. */
gp_status gp_swirl_adopt(gp_document *document, gp_document_kind kind);

/* What a proof says of an AIR that is present. */
typedef struct {
    size_t id;
    uint32_t log_height;
    gp_bytes roots, publics; /* the first are those of its cached parts */
} gp_swirl_presence;

typedef void gp_swirl_visitor(void *context, const gp_swirl_presence *air);
/* Visits those AIRs in order, if the proof has a sound start. `visit` may be NULL. */
bool gp_swirl_visit(gp_bytes proof, gp_swirl_visitor *visit, void *context);

#endif
