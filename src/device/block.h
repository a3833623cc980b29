/* Shards, and blocks of their memory.
 *
 * A block's home is the lowest gap that holds it in its shard's address space. If the whole space
 * fits the shard, that is where the block is. Otherwise the space lies on the host, and the shard's
 * memory holds those blocks that kernels need soonest. */
#ifndef GP_DEVICE_BLOCK_H
#define GP_DEVICE_BLOCK_H

#include "device/device.h"
#include "gpuprove/backend.h"

typedef struct gp_shard gp_shard;

/* An array on one shard: a piece of a polynomial, a kernel's scratch or a transform's twiddles. */
typedef struct gp_block {
    gp_shard *shard;
    size_t length, size; /* elements, and the bytes in each */
    size_t home, bytes;
    size_t serial;         /* the order of making; 0 if the entry is free */
    bool lasting;          /* whether it outlives its scope */
    struct gp_block *next; /* by home */

    size_t place; /* in the shard's memory, if `resident` */
    bool resident, held;
    bool at_home, changed; /* whether its home has contents; whether they are out of date */
    struct gp_block *next_resident; /* by place */
    size_t first_use, last_use, next_use;
} gp_block;

struct gp_shard {
    gp_device *device; /* that uses it now */
    gp_backend *backend;
    size_t free_bytes; /* its share of what was free at the first plan */
    size_t refused;    /* the least that it could not allocate although that was free, or 0 */

    size_t span, lasting; /* of the address space, and of its top part */
    size_t busiest;       /* the most bytes that one kernel works on */
    size_t reserved;
    char *memory, *homes; /* `homes` is on the host, and only there when spilling */
    gp_block *lowest, *lowest_resident;
    gp_shard_usage usage;
};

/* arena.c */

gp_block *gp_block_new(gp_shard *shard, size_t length, size_t size);
/* One that outlives its scope. These have the top of the space, so that they split no gap. */
gp_block *gp_block_new_lasting(gp_shard *shard, size_t bytes);
/* Takes NULL too. */
void gp_block_free(gp_block *block);
/* The address of an element of a block that has been brought; NULL unless the device is live. */
void *gp_at(const gp_block *block, size_t element);
/* Its address at the block's home, and the back end there. Any thread may ask. */
char *gp_home_of(const gp_block *block, size_t element, gp_backend **backend);

/* spill.c */

/* Puts the blocks of a kernel in their shard's memory, where they stay until the shard's next such
 * call. It writes the first `written`; scratch counts as read. Any may be NULL. */
void gp_bring(gp_block *const *blocks, size_t count, size_t written);
/* The first is written. */
#define GP_BRING(...)                                                                              \
    gp_bring((gp_block *[]){__VA_ARGS__}, GP_COUNT(((gp_block *[]){__VA_ARGS__})), 1)
/* Whether only a block's home has its contents. That counts as a use, as bringing it would. */
bool gp_find_at_home(gp_block *block);
/* Leaves a block at its home, with whatever is written there as its contents. */
void gp_send_home(gp_block *block);
/* Takes a block out of the shard's memory without saving it. */
void gp_vacate(gp_block *block);

/* The order in which a plan used its blocks, which tells a later run what to spill. */
typedef struct {
    uint32_t *waits; /* from each use of a block to its next */
    size_t count, capacity;
    size_t bytes;              /* over all uses */
    size_t last_round, rounds; /* where the last round starts, and how many have started */
    size_t position, clock;
    bool recording;
} gp_trace;

void gp_trace_rewind(gp_trace *trace, bool record);
/* Ends a recording, while the job's blocks still exist. */
void gp_trace_finish(gp_device *device);

/* exchange.c */

/* Elements first + i * stride of an array whose element j is in block j % ways. */
typedef struct {
    gp_block *const *blocks;
    size_t ways, first, stride;
} gp_view;

typedef struct {
    gp_block *block;
    size_t first, stride;
} gp_run;

/* Copies that are made together, so that all links between shards are busy at once. No copy may
 * write what another reads. Starts zeroed. */
typedef struct {
    struct gp_move {
        gp_run out, in;
        size_t count;
    } moves[GP_MAX_SHARDS * GP_MAX_SHARDS];
    size_t count;
} gp_exchange;

void gp_exchange_add(gp_exchange *exchange, gp_view out, gp_view in, size_t count);
void gp_exchange_run(gp_exchange *exchange);

#endif
