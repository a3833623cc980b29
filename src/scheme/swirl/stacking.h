/* The stacked reduction, which turns the openings of traces at r into those of stacked columns at
 * u.
 *
 * Until a part runs out of variables, its columns count only as their batch. The device sums that
 * over all but the next few variables, and the host runs those rounds on the sums; such a stretch
 * ends wherever a part does. From then on each of its columns is one value, on the host. */
#ifndef GP_SCHEME_SWIRL_STACKING_H
#define GP_SCHEME_SWIRL_STACKING_H

#include "device/matrix/contract.h"
#include "scheme/swirl/prover.h"

enum {
    GP_MAX_STRETCH = 1 << GP_SWIRL_MAX_LOG_SKIP, /* the sums of a batch */
    GP_LOG_LOW_TABLE = 9,
};

typedef struct {
    gp_swirl_prover *prover;
    gp_bb4 *powers;       /* lambda^2i for column i */
    unsigned bound, next; /* the bits of a row's number that are bound, now and after the stretch */
    /* The weights that evaluate at u over the lowest bits, and those that bind the last stretch. */
    gp_bb4 low[1 << GP_LOG_LOW_TABLE], binding[GP_MAX_STRETCH];
    gp_span *batches;  /* each part's */
    gp_weighing *list; /* room for two a part */
    /* Part after part: if it spans the stretch, its batch's sums with eq at r, and then if it
     * rotates with the next row's kernel; or if it has just ended, its columns' values at u. */
    gp_bb4 *results;
} gp_stacking;

/* Each fills `results`. The first stretch is the skip's, which every part spans. */
void gp_stacking_first_sums(gp_stacking *s);
/* Binds a stretch whose rounds are over, and chooses the next. */
void gp_stacking_next_sums(gp_stacking *s);

#endif
