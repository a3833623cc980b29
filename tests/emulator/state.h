/* What the files behind cards.h share. */
#ifndef GP_EMULATOR_STATE_H
#define GP_EMULATOR_STATE_H

#include <cuda_runtime.h>
#include <mutex>

namespace emulator {

/* Held during every call that touches what threads share. */
inline std::mutex turn;
using Turn = std::lock_guard<std::mutex>;

inline thread_local int current_card;

/* cards.cpp */

size_t setting(const char *name, size_t otherwise);
int card_count();
void require(bool holds, const char *rule);
/* Returns it, and leaves it with the thread. */
cudaError_t fail(cudaError_t error);

/* memory.cpp */

constexpr int PAGEABLE = -1, PINNED = -2;
/* The card whose allocation holds all these bytes, or else a negative number. */
int card_of(const void *start, size_t bytes);
/* Leaves only this card's memory open. */
void open_pages(int card);

/* streams.cpp */

int card_of(cudaStream_t stream);
/* The work runs with the pages of the stream's card open. */
void enqueue(cudaStream_t stream, Work work);
void finish(cudaStream_t stream);
void finish_card(int card);

} // namespace emulator
#endif
