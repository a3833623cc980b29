/* The state that the memory manager's files share.
 *
 * A polynomial is dealt out into P pieces: element i is element i / P of piece i % P, and piece p
 * is a block on shard p % shards. So polynomials of any lengths are aligned and evenly spread, and
 * an NTT needs one exchange. P is a power of two. It exceeds the number of shards if that is none,
 * or if a kernel's operands would not fit otherwise. */
#ifndef GP_DEVICE_INTERNAL_H
#define GP_DEVICE_INTERNAL_H

#include <pthread.h>

#include "device/block.h"
#include "device/poly.h"

#define GP_MAX_PIECES GP_MAX_ACROSS
#define GP_MAX_HANDLES 256
#define GP_MAX_BLOCKS (2 * GP_MAX_PIECES * GP_MAX_HANDLES)

typedef struct {
    gp_poly poly;  /* first, so that a polynomial is its handle */
    size_t serial; /* as for blocks */
    gp_block *pieces[GP_MAX_PIECES];
    unsigned window_bits; /* of a table of bases */
    /* For gathers, each shard's copy of the whole, and the elements written since it was made. */
    gp_block *copies[GP_MAX_SHARDS];
    size_t stale_first, stale_end;
} gp_handle;

/* A way to run a job. */
typedef struct {
    size_t pieces;
    size_t msm_bytes; /* the scratch that an MSM should keep to */
    bool spills;      /* found by the plan */
} gp_layout;

/* Of the layouts that have not fitted since one last did, the one that lacked least. */
typedef struct {
    const gp_shard *shard;
    size_t needed, lacking;
    size_t host_needed; /* by a layout that only the host had no room for */
} gp_shortage;

struct gp_device {
    gp_device_options options;
    pthread_t starter;
    bool undecided, starting, measured;
    char fallback[GP_MESSAGE_SIZE]; /* why the CPU was chosen */
    gp_shard *shards, own_shards[GP_MAX_SHARDS];
    size_t shard_count;
    gp_backend *host; /* gives the memory to spill to */

    gp_status status;
    char message[GP_MESSAGE_SIZE];
    bool outgrown; /* whether the failure is a job's need for more than was planned */

    bool planning;
    gp_layout layout;
    gp_shortage shortage;
    gp_trace trace;
    size_t opening_stages, round_stages; /* in the plan: before any round, and in the first */
    size_t stages_done, stages_expected;

    /* The last of each is handed out if the others run out, which a plan finds first. */
    gp_handle handles[GP_MAX_HANDLES + 1];
    gp_block blocks[GP_MAX_BLOCKS + 1];
    size_t serial;
    struct {
        gp_ntt ntt;
        gp_block *block;
    } twiddles[GP_MAX_HANDLES];
    size_t twiddle_count;

    gp_fr largest_root;
    unsigned log_cuts; /* of a coset */
    gp_builder builder;
    gp_observer *observer;
    void *observer_context;
};

/* Keeps `status` and this thread's message, unless it is GP_OK or a failure is already kept. */
void gp_device_note(gp_device *device, gp_status status);
gp_status gp_device_status(const gp_device *device);
/* Fails the device as outgrown unless `enough`. */
void gp_require_room(gp_device *device, bool enough);
/* Drops every polynomial, and gives the memory back. */
void gp_device_release(gp_device *device);
/* Finds each shard's free memory, unless that is known. */
void gp_device_measure(gp_device *device);

/* Fails the device on a caller's mistake. */
#define GP_REQUIRE(device, condition)                                                              \
    gp_device_note(device, (condition) ? GP_OK                                                     \
                                       : GP_FAIL(GP_DEVICE, "internal error in %s: %s is false",   \
                                                 __func__, #condition))

static inline bool gp_device_is_live(const gp_device *device) {
    return !device->planning && device->status == GP_OK;
}

#define GP_ASK(shard, entry, ...) (shard)->backend->kernels->entry((shard)->backend, __VA_ARGS__)
#define GP_RUN(shard, entry, ...)                                                                  \
    (gp_device_is_live((shard)->device) ? GP_ASK(shard, entry, __VA_ARGS__) : (void)0)

#define GP_FOR_PIECES(p, device) for (size_t p = 0; p < (device)->layout.pieces; p++)

/* Handles change in ways that their users cannot see, even where those only read them. */
static inline gp_handle *gp_handle_of(const gp_poly *poly) {
    return (gp_handle *)poly;
}

static inline gp_block *gp_piece(const gp_poly *poly, size_t piece) {
    return gp_handle_of(poly)->pieces[piece];
}

static inline gp_shard *gp_shard_of(const gp_device *device, size_t piece) {
    return &device->shards[piece % device->shard_count];
}

/* How many of the elements below `end` are in a piece. */
static inline size_t gp_dealt(const gp_device *device, size_t piece, size_t end) {
    return (end + device->layout.pieces - 1 - piece) / device->layout.pieces;
}

static inline gp_view gp_view_of(const gp_poly *poly, size_t first, size_t stride) {
    return (gp_view){gp_handle_of(poly)->pieces, poly->device->layout.pieces, first, stride};
}

static inline gp_view gp_block_view(gp_block *const *block, size_t first, size_t stride) {
    return (gp_view){block, 1, first, stride};
}

/* poly.c */

size_t gp_type_size(gp_type type);
/* A handle whose pieces have room for `rows` times their elements. */
gp_poly *gp_poly_new_rows(gp_poly poly, size_t rows);
/* To be called for any range that is read, or written, after the handle was made. */
void gp_check_range(const gp_poly *poly, size_t first, size_t count);
void gp_note_writing(const gp_poly *poly, size_t first, size_t count);
void gp_drop_copies(gp_handle *handle);

/* transform.c */

/* Made at a transform's first use on a shard, and `lasting` while there is room to list them. */
gp_block *gp_twiddles_for(gp_shard *shard, const gp_ntt *ntt);

/* exchange.c: for kernels that need a polynomial in one block, which is on the first shard. */

/* The first `count` elements. */
gp_block *gp_collect(const gp_poly *poly, size_t count);
/* A block to fill, and then to pass to gp_deal. */
gp_block *gp_whole_for(const gp_poly *poly);
void gp_deal(gp_poly *poly, gp_block *whole);

#endif
