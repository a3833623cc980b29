/* Stands in for libFuzzer in an ordinary build: `fuzz ROUNDS BUNDLE...` runs each bundle, and then
 * that many changed copies, the same ones each time. The copy in hand is kept as `last-input`. */
#include <stdlib.h>

#include "fuzz.h"
#include "gpuprove/util.h"

#define GROWTH 4096

static unsigned state;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room) {
    const size_t at = (size_t)rand_r(&state) % (size + 1);
    if (at == size) return gp_min(size + 1, room);
    if (rand_r(&state) % 8 == 0) return at;
    data[at] ^= (uint8_t)(1 << rand_r(&state) % 8);
    return size;
}

static void try(const uint8_t *data, size_t size) {
    FILE *file = fopen("last-input", "w");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file)) abort();
    LLVMFuzzerTestOneInput(data, size);
}

static bool replay(gp_bytes seed, unsigned long rounds) {
    uint8_t *data = malloc(seed.size + GROWTH);
    const bool ready = data && open_bundle(&(gp_container){0}, seed);
    if (ready) try(seed.data, seed.size);
    while (ready && rounds--) {
        memcpy(data, seed.data, seed.size);
        try(data,
            LLVMFuzzerCustomMutator(data, seed.size, seed.size + GROWTH, (unsigned)rand_r(&state)));
    }
    free(data);
    return ready;
}

gp_status __real_gp_input_open_within(gp_input *input, const char *path, size_t most);

int main(int argc, char **argv) {
    for (int i = 2; i < argc; i++) {
        gp_input input;
        const bool done = __real_gp_input_open_within(&input, argv[i], SIZE_MAX) == GP_OK &&
                          replay(input.content, strtoul(argv[1], NULL, 10));
        gp_input_close(&input);
        if (done) continue;
        fprintf(stderr, "%s: is not a bundle\n", argv[i]);
        return 1;
    }
    return 0;
}
