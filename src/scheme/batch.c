#include "scheme/batch.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/failure.h"
#include "base/log.h"
#include "scheme/lanes.h"
#include "scheme/seal.h"

/* The items under way: one in each slot, one being read and one being delivered. */
#define WINDOW(lanes) (GP_WITNESS_SLOTS * (lanes) + 2)
#define RING WINDOW(GP_MAX_SHARDS)
/* Enough to fill PCIe, without crowding the thread that feeds the device. */
#define SIDE_THREADS 8

typedef struct pipeline pipeline;
typedef struct lane lane;

typedef struct {
    gp_task task;
    gp_input input;
    gp_witness witness;
    gp_sealer sealer;
    char error[GP_MESSAGE_SIZE];
    size_t index;
    lane *lane;  /* NULL if it is skipped, or fails before proving */
    size_t turn; /* among its lane's items */
} item;

struct lane {
    pipeline *pipeline;
    gp_prover *prover;
    pthread_t thread;
    item *slots[GP_WITNESS_SLOTS];
    size_t loaded, uploaded, proved; /* counters; `loaded` is 0 or 1 */
};

/* Counters only rise, under the lock. */
struct pipeline {
    const gp_batch *batch;
    const gp_prover *whole;
    int side_threads;
    const gp_witness *first; /* of the sound ones, once it is `wanted` */
    item items[RING];
    gp_lanes provers;
    lane lanes[GP_MAX_SHARDS];

    pthread_mutex_t lock;
    pthread_cond_t changed;
    /* 0 or 1: a sound witness, the lanes, the end of the reading, and that of the uploads. */
    size_t wanted, planned, exhausted, ended;
    size_t interrupted, over; /* 0 or 1 */
    size_t read, handed, delivered;
    size_t begun; /* 1 + the last item that a lane has begun */
    _Atomic size_t window;
    gp_status stop;
    char stop_message[GP_MESSAGE_SIZE];
};

static void publish(pipeline *p, size_t *counter, size_t value) {
    pthread_mutex_lock(&p->lock);
    *counter = value;
    pthread_cond_broadcast(&p->changed);
    pthread_mutex_unlock(&p->lock);
}

/* Stops all threads, unless `status` is GP_OK. */
static void stop_on(pipeline *p, gp_status status) {
    if (status == GP_OK) return;
    pthread_mutex_lock(&p->lock);
    if (p->stop == GP_OK) {
        p->stop = status;
        snprintf(p->stop_message, sizeof p->stop_message, "%s", gp_error());
    }
    pthread_cond_broadcast(&p->changed);
    pthread_mutex_unlock(&p->lock);
}

typedef enum { FROM_READER, FROM_UPLOADER, FROM_OTHERS } source;

/* Waits until a counter reaches `count`. False if it never will. */
static bool await(pipeline *p, const size_t *counter, size_t count, source from) {
    gp_stage(NULL);
    pthread_mutex_lock(&p->lock);
    while (p->stop == GP_OK && *counter < count && !(p->exhausted && from == FROM_READER) &&
           !(p->ended && from == FROM_UPLOADER))
        pthread_cond_wait(&p->changed, &p->lock);
    const bool reached = p->stop == GP_OK && *counter >= count;
    pthread_mutex_unlock(&p->lock);
    return reached;
}

/* Messages are kept per thread, so a failed item carries its own. */
static bool succeeds(item *it, gp_status status) {
    it->task.status = status;
    if (status != GP_OK) snprintf(it->error, sizeof it->error, "%s", gp_error());
    return status == GP_OK;
}

static size_t before(size_t index, size_t distance) {
    return index < distance ? 0 : index + 1 - distance;
}

/* The list and the witness may both be pipes, so a stop cancels the thread here. */
static bool fetch(const pipeline *p, item *it) {
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
    const bool more = p->batch->next(p->batch->context, &it->task);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    if (!more || !succeeds(it, it->task.status)) return more;
    gp_stages_of_proof((long)it->index);
    gp_stage("read witness");
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
    succeeds(it, gp_input_open(&it->input, it->task.witness_path));
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    return true;
}

/* Reads the witness, unless its proof is there. */
static gp_status prepare(const pipeline *p, item *it) {
    if (p->batch->sealing) {
        gp_stage("seek proof");
        it->sealer = gp_sealer_for(p->batch->sealing, p->whole->setup, p->whole->insecure_seed,
                                   it->input.content);
        GP_TRY(gp_seal_find(it->sealer, &it->task.skipped, it->task.proof_path));
        if (it->task.skipped) return GP_OK;
        gp_stage("read witness");
    }
    return gp_prover_read(p->whole, &it->witness, &it->input);
}

/* `sound` items went before it. False if the batch has stopped. */
static bool hand_over(pipeline *p, item *it, size_t sound) {
    if (!sound) p->first = &it->witness;
    publish(p, &p->wanted, 1);
    if (!await(p, &p->planned, 1, FROM_OTHERS)) return false;
    lane *l = it->lane = &p->lanes[sound % p->provers.count];
    it->turn = sound / p->provers.count;
    if (!await(p, &l->loaded, 1, FROM_OTHERS) ||
        !await(p, &l->proved, before(it->turn, l->prover->slot_count), FROM_OTHERS))
        return false;
    gp_stages_of_proof((long)it->index);
    gp_prover_upload(l->prover, &it->witness, it->turn);
    gp_stage(NULL);
    l->slots[it->turn % GP_WITNESS_SLOTS] = it;
    publish(p, &l->uploaded, it->turn + 1);
    return true;
}

static void *read_all(void *argument) {
    pipeline *p = argument;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    omp_set_num_threads(p->side_threads);
    for (size_t i = 0; await(p, &p->delivered, before(i, p->window), FROM_OTHERS); i++) {
        item *it = &p->items[i % RING];
        it->task = (gp_task){0};
        it->index = i;
        it->lane = NULL;
        if (!fetch(p, it)) break;
        if (it->task.status == GP_OK) succeeds(it, prepare(p, it));
        gp_stage(NULL);
        publish(p, &p->read, i + 1);
    }
    publish(p, &p->exhausted, 1);
    return NULL;
}

static void *upload_all(void *argument) {
    pipeline *p = argument;
    omp_set_num_threads(p->side_threads);
    for (size_t i = 0, sound = 0; await(p, &p->read, i + 1, FROM_READER); i++) {
        item *it = &p->items[i % RING];
        if (it->task.status == GP_OK && !it->task.skipped && !hand_over(p, it, sound++)) break;
        publish(p, &p->handed, i + 1);
    }
    publish(p, &p->ended, 1);
    return NULL;
}

/* After an interruption, only an item that a begun one must wait for. */
static bool begin(pipeline *p, const item *it) {
    pthread_mutex_lock(&p->lock);
    if (!p->interrupted) p->begun = gp_max(p->begun, it->index + 1);
    const bool begins = it->index < p->begun;
    pthread_mutex_unlock(&p->lock);
    return begins;
}

static void *prove_lane(void *argument) {
    lane *l = argument;
    pipeline *p = l->pipeline;
    omp_set_num_threads(p->provers.threads);
    stop_on(p, gp_prover_load(l->prover));
    publish(p, &l->loaded, 1);
    for (size_t turn = 0; await(p, &l->uploaded, turn + 1, FROM_UPLOADER); turn++) {
        item *it = l->slots[turn % GP_WITNESS_SLOTS];
        if (!begin(p, it)) break;
        gp_stages_of_proof((long)it->index);
        succeeds(it, gp_prover_prove(l->prover, &it->witness, turn, &it->task.proof));
        gp_stage(NULL);
        publish(p, &l->proved, turn + 1);
    }
    gp_stages_of_proof(-1);
    return NULL;
}

/* A seal must not name one witness on the proof of another. */
static void finish(const pipeline *p, item *it) {
    gp_task *task = &it->task;
    const bool sealing = p->batch->sealing;
    if (task->status == GP_OK && !task->skipped &&
        succeeds(it, gp_prover_check(p->whole, &it->witness, &task->proof)) && sealing)
        succeeds(it, gp_seal(it->sealer, &task->proof));
    if ((task->status != GP_OK || sealing) && gp_input_changed(&it->input))
        succeeds(it, GP_BAD_INPUT(&it->input, "the file changed while it was being proved"));
}

static void *deliver_all(void *argument) {
    pipeline *p = argument;
    omp_set_num_threads(p->side_threads);
    for (size_t i = 0; await(p, &p->handed, i + 1, FROM_UPLOADER); i++) {
        item *it = &p->items[i % RING];
        if (it->lane && !await(p, &it->lane->proved, it->turn + 1, FROM_OTHERS)) break;
        gp_stages_of_proof((long)i);
        finish(p, it);
        gp_witness_free(&it->witness);
        gp_input_close(&it->input);
        gp_set_error("%s", it->error);
        stop_on(p, p->batch->deliver(p->batch->context, &it->task));
        gp_document_free(&it->task.proof);
        publish(p, &p->delivered, i + 1);
    }
    return NULL;
}

/* The end of the batch wakes it too. */
static void *watch(void *argument) {
    pipeline *p = argument;
    while (sem_wait(p->batch->interrupt) != 0) {
    }
    pthread_mutex_lock(&p->lock);
    p->interrupted = 1;
    const bool over = p->over;
    pthread_mutex_unlock(&p->lock);
    if (!over && await(p, &p->delivered, p->begun, FROM_OTHERS))
        stop_on(p, GP_FAIL(GP_STOPPED, "stopped by SIGTERM"));
    return NULL;
}

static bool start(pipeline *p, pthread_t *thread, void *(*run)(void *), void *argument) {
    const int error = pthread_create(thread, NULL, run, argument);
    if (error) stop_on(p, GP_FAIL(GP_DEVICE, "cannot start a thread: %s", strerror(error)));
    return !error;
}

/* Listed witnesses wait for a sound one before the setup is loaded; a stream does so only if the
 * plan needs a witness's shape. */
static void prove_all(pipeline *p) {
    gp_prover whole = *p->whole;
    const bool shaped = whole.setup->circuit->scheme->shaped;
    if ((shaped || whole.proofs != SIZE_MAX) && !await(p, &p->wanted, 1, FROM_UPLOADER)) return;
    whole.model = shaped ? p->first : NULL;
    const gp_status status = gp_lanes_open(&p->provers, &whole, p->batch->split);
    stop_on(p, status);
    if (status != GP_OK) return;
    for (size_t i = 0; i < p->provers.count; i++)
        p->lanes[i] = (lane){p, &p->provers.provers[i]};
    p->window = WINDOW(p->provers.count);
    publish(p, &p->planned, 1);
    size_t started = 1;
    while (started < p->provers.count &&
           start(p, &p->lanes[started].thread, prove_lane, &p->lanes[started]))
        started++;
    prove_lane(p->lanes);
    while (--started)
        pthread_join(p->lanes[started].thread, NULL);
}

gp_status gp_batch_run(const gp_batch *batch, const gp_prover *prover) {
    pipeline *p = malloc(sizeof *p);
    if (!p) return GP_NO_MEMORY();
    *p = (pipeline){batch,
                    prover,
                    (int)gp_min((size_t)omp_get_max_threads(), SIDE_THREADS),
                    .window = WINDOW(1),
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .changed = PTHREAD_COND_INITIALIZER};
    pthread_t watcher, reader, uploader, deliverer;
    const bool watching = batch->interrupt && start(p, &watcher, watch, p),
               reading = start(p, &reader, read_all, p),
               uploading = start(p, &uploader, upload_all, p),
               delivering = start(p, &deliverer, deliver_all, p);
    prove_all(p);
    if (delivering) pthread_join(deliverer, NULL);
    if (uploading) pthread_join(uploader, NULL);
    publish(p, &p->over, 1);
    if (watching) {
        sem_post(batch->interrupt);
        pthread_join(watcher, NULL);
    }
    if (reading && p->stop != GP_OK) pthread_cancel(reader);
    if (reading) pthread_join(reader, NULL);

    gp_lanes_close(&p->provers);
    for (size_t i = 0; i < RING; i++) {
        gp_witness_free(&p->items[i].witness);
        gp_input_close(&p->items[i].input);
        gp_document_free(&p->items[i].task.proof);
    }
    const gp_status status = p->stop == GP_OK ? GP_OK : GP_FAIL(p->stop, "%s", p->stop_message);
    free(p);
    return status;
}
