#ifndef GP_EMULATOR_NVTOOLSEXT_H
#define GP_EMULATOR_NVTOOLSEXT_H

inline void nvtxRangePushA(const char *) {}
inline void nvtxRangePop() {}

#endif
