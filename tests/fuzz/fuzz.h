/* libFuzzer's interface. An input is a bundle: a container of the kind "bundle", whose scheme names
 * a target and whose sections are files. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "format/container.h"

/* targets.c */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
/* mutate.c */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
/* libFuzzer's own, or replay.c's. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static inline bool open_bundle(gp_container *bundle, gp_bytes bytes) {
    return gp_container_open(bundle, &(gp_input){"the bundle", bytes}, "bundle") == GP_OK;
}

#endif
