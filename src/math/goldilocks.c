#include "gpuprove/goldilocks.h"

#define F gp_gl
#define FN(name) gp_gl_##name
#define ONE 1
#define MODULUS GP_GOLDILOCKS_P
#define GENERATOR GP_GL_GENERATOR
#include "math/word_pow_tmpl.h"

#define F gp_ext
#define FN(name) gp_ext_##name
#define ONE gp_ext_of(1, 0)
#include "math/word_pow_tmpl.h"

gp_ext gp_ext_inv(gp_ext a) {
    const gp_ext conjugate = {{a.c[0], gp_gl_neg(a.c[1])}};
    return gp_ext_scale(conjugate, gp_gl_inv(gp_ext_mul(a, conjugate).c[0]));
}
