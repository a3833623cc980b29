#include "scheme/prover.h"

#include "base/log.h"

static gp_circuit *circuit_of(const gp_prover *prover) {
    return prover->own_circuit ? prover->own_circuit : prover->setup->circuit;
}

static bool is_shaped(const gp_prover *prover) {
    return circuit_of(prover)->scheme->shaped;
}

/* Hands a slot to the thread that uploads. */
static void vacate(gp_slot *slot) {
    const gp_loaded_witness w = slot->witness;
    if (w.values) slot->values = gp_poly_region(w.values, 0, w.values->length);
    if (w.indices) slot->indices = gp_poly_region(w.indices, 0, w.indices->length);
    if (w.cells.block) slot->cells = gp_matrix_region(w.cells);
    slot->witness.arrival = NULL;
    slot->streams = false;
    slot->holder = 0;
}

static gp_loaded_witness make_room(const gp_prover *prover) {
    const gp_circuit *c = circuit_of(prover);
    gp_device *device = prover->device;
    if (is_shaped(prover))
        return (gp_loaded_witness){.cells = gp_bb_matrix_new(device, 1, prover->room)};
    gp_loaded_witness w = {
        gp_poly_new(device, "witness", gp_type_of(c->scheme->field), GP_VALUES, c->wires)};
    if (c->witness_indices)
        w.indices = gp_poly_new(device, "indices", GP_TYPE_INDEX, GP_VALUES, c->witness_indices);
    return w;
}

static void load(gp_device *device, void *context) {
    gp_prover *prover = context;
    gp_circuit *circuit = circuit_of(prover);
    circuit->scheme->load(circuit, device, prover->strategy);
    for (size_t i = 0; i < prover->slot_count; i++) {
        prover->slots[i].witness = make_room(prover);
        vacate(&prover->slots[i]);
    }
}

static gp_slot *slot_of(gp_prover *prover, size_t index) {
    return &prover->slots[index % prover->slot_count];
}

/* A shaped witness that the device would only wait for is uploaded while it is committed to. That
 * is a lone one, or in a batch without end, one that comes after all before it are proved. Only a
 * strategy that cuts may spill. */
static bool may_stream(const gp_prover *prover) {
    return is_shaped(prover) && !prover->strategy.cuts &&
           (prover->proofs == 1 || prover->proofs == SIZE_MAX);
}

/* Beside an H100 each piece of an upload costs 1.5 ms, as does committing to half of this many. */
enum { FEW_CELLS = 3 << 24 };

typedef struct {
    gp_prover *prover;
    const gp_slot *slot;
    size_t done;
} stream;

static void fetch(void *context, size_t end) {
    stream *s = context;
    const gp_witness *witness = s->slot->witness.host;
    end = gp_min(end, witness->count);
    if (gp_device_is_planning(s->prover->device)) return;
    pthread_mutex_lock(&s->prover->moving);
    gp_matrix_write_ahead(s->slot->cells, witness->values, s->done, end);
    pthread_mutex_unlock(&s->prover->moving);
    s->done = end;
}

static gp_status prove(gp_prover *prover, const gp_witness *witness, size_t index, gp_rng *rng,
                       gp_document *proof) {
    gp_circuit *circuit = circuit_of(prover);
    gp_slot *slot = slot_of(prover, index);
    const gp_arrival arrival = {fetch, &(stream){prover, slot}, FEW_CELLS};
    slot->witness.host = witness;
    slot->witness.arrival = slot->streams ? &arrival : NULL;
    gp_device_repeat(prover->device);
    gp_status status = circuit->scheme->admit ? circuit->scheme->admit(circuit, witness) : GP_OK;
    const gp_scope scope = gp_scope_open(prover->device);
    if (status == GP_OK) status = circuit->scheme->prove(circuit, slot->witness, rng, proof);
    gp_scope_close(prover->device, scope);
    vacate(slot);
    return status;
}

/* Only the first proof makes twiddles, so the second uses memory as every later one does. */
static size_t planned_proofs(const gp_prover *prover) {
    return gp_min(prover->proofs, 2);
}

void gp_prover_job(gp_device *device, void *context) {
    gp_prover *prover = context;
    load(device, context);
    if (prover->spare) gp_bb_matrix_new(device, 1, prover->spare / sizeof(gp_bb));
    for (size_t i = 0; i < planned_proofs(prover); i++) {
        gp_document proof = {0};
        slot_of(prover, i)->streams = may_stream(prover);
        prove(prover, prover->model, i, &(gp_rng){0}, &proof);
        gp_document_free(&proof);
    }
}

gp_status gp_prover_rehearse(gp_prover *prover) {
    GP_TRY(gp_device_ready(prover->device));
    prover->slot_count = gp_min(prover->proofs, 1);
    prover->room = prover->model ? prover->model->room : 0;
    gp_device_plan(prover->device, gp_prover_job, prover);
    return gp_device_sync(prover->device);
}

gp_status gp_prover_load(gp_prover *prover) {
    load(prover->device, prover);
    return gp_device_sync(prover->device);
}

gp_status gp_prover_read(const gp_prover *prover, gp_witness *witness, const gp_input *input) {
    const gp_circuit *circuit = prover->setup->circuit;
    *witness = (gp_witness){0};
    return circuit->scheme->read_witness(circuit, witness, input);
}

static void upload(gp_slot *slot, const gp_witness *witness, size_t index) {
    gp_stage("upload witness");
    gp_write_ahead(slot->values, witness->values);
    gp_write_ahead(slot->indices, witness->indices);
    gp_matrix_write_ahead(slot->cells, witness->values, 0, witness->count);
    slot->holder = index + 1;
}

void gp_prover_upload(gp_prover *prover, const gp_witness *witness, size_t index) {
    pthread_mutex_lock(&prover->moving);
    gp_slot *slot = slot_of(prover, index);
    if (!prover->lost && !slot->holder && witness->room <= prover->room) {
        slot->streams = may_stream(prover) && prover->proved == index;
        if (slot->streams)
            slot->holder = index + 1;
        else
            upload(slot, witness, index);
    }
    pthread_mutex_unlock(&prover->moving);
}

/* Puts a witness in its slot on the device's own thread, if need be in a new reservation. */
static gp_status settle(gp_prover *prover, const gp_witness *witness, size_t index, bool outgrown) {
    pthread_mutex_lock(&prover->moving);
    gp_status status = GP_OK;
    if (outgrown || witness->room > prover->room) {
        gp_log(GP_DETAIL, "%s needs more memory than those before it", witness->name);
        prover->model = witness;
        status = gp_prover_reserve(prover, true);
        if (status == GP_OK) status = gp_prover_load(prover);
    }
    prover->lost = status != GP_OK;
    if (status == GP_OK) upload(slot_of(prover, index), witness, index);
    pthread_mutex_unlock(&prover->moving);
    return status;
}

/* A plan would cost a tenth of a proof, so a witness is first tried in the memory that there is. */
gp_status gp_prover_prove(gp_prover *prover, const gp_witness *witness, size_t index,
                          gp_document *proof) {
    *proof = (gp_document){0};
    gp_rng rng;
    GP_TRY(gp_rng_init(&rng, prover->insecure_seed));
    if (prover->lost || slot_of(prover, index)->holder != index + 1)
        GP_TRY(settle(prover, witness, index, prover->lost));
    if (prover->proofs == SIZE_MAX) gp_device_expect(prover->device, 1);
    gp_status status = prove(prover, witness, index, &rng, proof);
    if (is_shaped(prover) && gp_device_recover(prover->device)) {
        gp_document_free(proof);
        GP_TRY(settle(prover, witness, index, true));
        status = prove(prover, witness, index, &rng, proof);
    }
    prover->proved = index + 1;
    GP_TRY(status);
    return gp_device_sync(prover->device);
}

gp_status gp_prover_check(const gp_prover *prover, const gp_witness *witness, gp_document *proof) {
    const gp_setup *setup = prover->setup;
    const gp_scheme *scheme = setup->circuit->scheme;
    gp_stage("self-check");
    proof->name = proof->publics_name = witness->name;
    proof->test_srs = setup->key.test_srs;
    const gp_status verdict = scheme->verify(&setup->key, proof);
    if (verdict != GP_INVALID) return verdict;
    if (scheme->shaped) gp_log(GP_DETAIL, "%s", gp_error());
    gp_stage("find the fault");
    GP_TRY(scheme->check_witness(setup->circuit, witness));
    return GP_FAIL(
        GP_DEVICE,
        "%s: the witness is right, but its proof does not verify: the device computed wrongly, "
        "or %s does not match its key",
        witness->name, setup->container.name);
}
