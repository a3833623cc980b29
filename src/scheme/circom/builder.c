#include "scheme/circom/builder.h"

#include <stdlib.h>

#define MIN_THREADED_INDICES ((size_t)1 << 16)

static size_t count_of(const gp_buffer *indices) {
    return indices->size / sizeof(uint32_t);
}

static void push(gp_gate_builder *builder, gp_buffer *indices, uint32_t value) {
    gp_buffer_append(indices, &value, sizeof value);
    builder->out_of_memory |= indices->failed;
}

/* The slot that holds `value`, or the free one where it belongs. Montgomery form scatters even
 * small values, and mixing in every limb covers constants that were chosen in that form. */
static uint32_t *slot_for(const gp_gate_builder *builder, gp_fr value) {
    const gp_fr *constants = builder->gates->owned[GP_PART_CONSTANTS].data;
    uint64_t hash = 0;
    for (int i = 0; i < 4; i++)
        hash = (hash ^ value.limb[i]) * UINT64_C(0x9e3779b97f4a7c15);
    for (size_t i = hash >> 32;; i++) {
        uint32_t *slot = &builder->slots[i & (builder->slot_count - 1)];
        if (!*slot || gp_fr_equal(constants[*slot], value)) return slot;
    }
}

static void rehash(gp_gate_builder *builder, size_t slot_count) {
    const gp_buffer *constants = &builder->gates->owned[GP_PART_CONSTANTS];
    free(builder->slots);
    builder->slots = calloc(slot_count, sizeof *builder->slots);
    builder->slot_count = slot_count;
    builder->out_of_memory |= !builder->slots || constants->failed;
    for (uint32_t i = 1; !builder->out_of_memory && i < constants->size / sizeof(gp_fr); i++)
        *slot_for(builder, ((const gp_fr *)constants->data)[i]) = i;
}

static uint32_t intern(gp_gate_builder *builder, gp_fr value) {
    if (gp_fr_is_zero(value) || builder->out_of_memory) return 0;
    uint32_t *slot = slot_for(builder, value);
    if (*slot) return *slot;
    gp_buffer *constants = &builder->gates->owned[GP_PART_CONSTANTS];
    const uint32_t index = *slot = (uint32_t)(constants->size / sizeof value);
    gp_buffer_append(constants, &value, sizeof value);
    builder->out_of_memory |= constants->failed;
    if (index > builder->slot_count / 2) rehash(builder, 4 * builder->slot_count);
    return index;
}

static gp_status too_many_gates(const gp_gate_builder *builder) {
    return GP_BAD_INPUT(builder, "needs more than 2^%d gates, which is the limit",
                        GP_MAX_LOG_GATES);
}

gp_status gp_gate_builder_start(gp_gate_builder *builder, gp_gates *gates, const char *name,
                                size_t wires, size_t publics, size_t fewest_gates) {
    *builder = (gp_gate_builder){name, gates};
    if (wires > GP_MAX_WIRES)
        return GP_BAD_INPUT(builder, "has %zu wires; the limit is %zu", wires, GP_MAX_WIRES);
    if (publics > GP_MAX_PUBLICS)
        return GP_BAD_INPUT(builder, "has %zu public signals; the limit is %zu", publics,
                            GP_MAX_PUBLICS);
    if (fewest_gates > (size_t)1 << GP_MAX_LOG_GATES) return too_many_gates(builder);
    gates->shape.wires = (uint32_t)wires;
    gates->shape.publics = (uint32_t)publics;
    gp_buffer_append(&gates->owned[GP_PART_CONSTANTS], &(gp_fr){{0}}, sizeof(gp_fr));
    rehash(builder, 1024);
    return gp_gate_builder_check(builder);
}

void gp_gate_builder_add_gate(gp_gate_builder *builder, const uint32_t wires[GP_WIDTH],
                              const gp_fr selectors[GP_SELECTORS]) {
    gp_buffer *parts = builder->gates->owned;
    for (unsigned j = 0; j < GP_WIDTH; j++)
        push(builder, &parts[GP_PART_HINTS + j], wires[j]);
    for (unsigned j = 0; j < GP_SELECTORS; j++)
        push(builder, &parts[GP_PART_SELECTORS + j], intern(builder, selectors[j]));
}

uint32_t gp_gate_builder_add_sum(gp_gate_builder *builder, const gp_sum_wire *sum) {
    if (builder->out_of_memory) return 0;
    gp_buffer *parts = builder->gates->owned;
    const uint32_t first = builder->gates->shape.wires, *levels = builder->levels.data;
    size_t level = 0;
    for (unsigned j = 0; j < 2; j++) {
        push(builder, &parts[GP_PART_SUM_WIRES + j], sum->wires[j]);
        push(builder, &parts[GP_PART_SUM_WEIGHTS + j], intern(builder, sum->weights[j]));
        if (sum->wires[j] >= first) level = gp_max(level, levels[sum->wires[j] - first] + 1);
    }
    push(builder, &builder->levels, (uint32_t)level);
    return first + (uint32_t)count_of(&builder->levels) - 1;
}

/* Returns where the copies are, or NULL if there are none. */
static uint32_t *push_all(gp_gate_builder *builder, gp_buffer *indices, const gp_buffer *more) {
    const size_t before = count_of(indices);
    gp_buffer_append(indices, more->data, more->size);
    builder->out_of_memory |= indices->failed;
    return more->size && !builder->out_of_memory ? (uint32_t *)indices->data + before : NULL;
}

static bool holds_wires(unsigned part) {
    return part < GP_PART_SELECTORS || (part >= GP_PART_SUM_WIRES && part < GP_PART_SUM_WEIGHTS);
}

void gp_gate_builder_append(gp_gate_builder *builder, const gp_gate_builder *other) {
    const gp_buffer *theirs = other->gates->owned, *constants = &theirs[GP_PART_CONSTANTS];
    const uint32_t first_sum = builder->gates->shape.wires,
                   sums = (uint32_t)count_of(&builder->levels);
    gp_buffer renamed = {0};
    for (size_t i = 0; i < constants->size / sizeof(gp_fr); i++)
        push(builder, &renamed, intern(builder, ((const gp_fr *)constants->data)[i]));
    for (unsigned part = 0; part < GP_PART_LEVELS; part++) {
        uint32_t *added = push_all(builder, &builder->gates->owned[part], &theirs[part]);
        const size_t count = added ? count_of(&theirs[part]) : 0;
        if (holds_wires(part))
            for (size_t i = 0; i < count; i++)
                added[i] += added[i] >= first_sum ? sums : 0;
        else
            for (size_t i = 0; i < count; i++)
                added[i] = ((const uint32_t *)renamed.data)[added[i]];
    }
    push_all(builder, &builder->levels, &other->levels);
    free(renamed.data);
}

gp_status gp_gate_builder_check(const gp_gate_builder *builder) {
    if (builder->out_of_memory) return GP_NO_MEMORY();
    const size_t most =
        gp_max(count_of(&builder->gates->owned[GP_PART_HINTS]), count_of(&builder->levels));
    return most > (size_t)1 << GP_MAX_LOG_GATES ? too_many_gates(builder) : GP_OK;
}

/* A counting sort: fills in the levels' ends, and replaces each sum's level by its new place. */
static void rank_by_level(gp_gate_builder *builder) {
    gp_buffer *part = &builder->gates->owned[GP_PART_LEVELS];
    uint32_t *levels = builder->levels.data;
    const size_t sums = count_of(&builder->levels);
    for (size_t i = 0; i < sums; i++) {
        if (levels[i] == count_of(part)) push(builder, part, 0);
        if (builder->out_of_memory) return;
        ((uint32_t *)part->data)[levels[i]]++;
    }
    uint32_t *next = part->data, start = 0;
    for (size_t level = 0; level < count_of(part); level++) {
        const uint32_t size = next[level];
        next[level] = start;
        start += size;
    }
    for (size_t i = 0; i < sums; i++)
        levels[i] = next[levels[i]]++;
}

static void renumber(gp_buffer *part, const uint32_t *places, uint32_t first_sum) {
    uint32_t *wires = part->data;
#pragma omp parallel for if (count_of(part) > MIN_THREADED_INDICES)
    for (size_t i = 0; i < count_of(part); i++)
        if (wires[i] >= first_sum) wires[i] = first_sum + places[wires[i] - first_sum];
}

static gp_status sort_sums(gp_gate_builder *builder) {
    if (!builder->levels.size) return GP_OK;
    gp_gates *gates = builder->gates;
    rank_by_level(builder);
    GP_TRY(gp_gate_builder_check(builder));
    const uint32_t *places = builder->levels.data;
    for (unsigned j = 0; j < GP_WIDTH; j++)
        renumber(&gates->owned[GP_PART_HINTS + j], places, gates->shape.wires);
    for (unsigned j = 0; j < 2; j++)
        renumber(&gates->owned[GP_PART_SUM_WIRES + j], places, gates->shape.wires);

    uint32_t *unsorted = malloc(builder->levels.size);
    if (!unsorted) return GP_NO_MEMORY();
    for (unsigned part = GP_PART_SUM_WIRES; part < GP_PART_LEVELS; part++) {
        uint32_t *sorted = gates->owned[part].data;
        memcpy(unsorted, sorted, builder->levels.size);
#pragma omp parallel for if (count_of(&builder->levels) > MIN_THREADED_INDICES)
        for (size_t i = 0; i < count_of(&builder->levels); i++)
            sorted[places[i]] = unsorted[i];
    }
    free(unsorted);
    return GP_OK;
}

gp_status gp_gate_builder_finish(gp_gate_builder *builder, gp_status status) {
    if (status == GP_OK) status = gp_gate_builder_check(builder);
    if (status == GP_OK) status = sort_sums(builder);
    for (unsigned part = 0; part < GP_PARTS; part++)
        builder->gates->parts[part] = gp_buffer_bytes(&builder->gates->owned[part]);
    gp_gate_builder_free(builder);
    return status;
}

void gp_gate_builder_free(gp_gate_builder *builder) {
    free(builder->levels.data);
    free(builder->slots);
}
