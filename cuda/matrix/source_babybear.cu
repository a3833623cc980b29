/* Writes a routine over BabyBear as CUDA, and chooses where to reduce.
 *
 * Values are in Montgomery form from load to store. Step i's is the Bb w<i>, or not yet reduced the
 * BbSum s<i>. */
#include <vector>

#include "toolchain.cuh"

namespace gp::matrix {
namespace {

using std::string;
using std::to_string;

/* The room in a sum, in halves of pR; a product is less than one. */
constexpr unsigned TRIMMED = 2, FULL = 4;

/* As for Goldilocks, but a step takes fewer instructions. */
constexpr uint32_t STRETCH = 96;

struct Value {
    enum { WORD, SUM, PRODUCT } form; /* a PRODUCT waits for the sum that takes it */
    unsigned bound;
    string text, factor; /* a PRODUCT's two factors */
    unsigned uses, added;

    bool is_only_added() const {
        return uses == 1 && added == 1;
    }
};

class Writer {
  public:
    explicit Writer(const gp_routine &routine)
        : kind(routine.kind), steps(routine.steps), values(routine.count) {
        for (const gp_op *step = steps; step < steps + routine.count; step++)
            for (unsigned i = 0; i < gp_operand_count(*step); i++) {
                Value &used = values[gp_operand(*step, i)];
                used.uses++;
                used.added += step->kind == GP_OP_ADD || step->kind == GP_OP_SUB;
            }
        for (uint32_t i = 0, fetched = 0; i < routine.count; i++) {
            if (i % STRETCH == 0) {
                body += "    keep_order();\n";
                for (; fetched < gp_min(routine.count, i + 2 * STRETCH); fetched++)
                    fetch(fetched, steps[fetched]);
            }
            write(i, steps[i]);
        }
    }

    string body;

  private:
    const gp_routine_kind kind;
    const gp_op *steps;
    std::vector<Value> values;
    string planes; /* of a sum's output, so far */

    void define(uint32_t i, const string &text, unsigned bound = 0) {
        Value &value = values[i];
        value.form = bound ? Value::SUM : Value::WORD;
        value.bound = bound;
        value.text = (bound ? "s" : "w") + to_string(i);
        body += (bound ? "    const BbSum " : "    const Bb ") + value.text + " = " + text + ";\n";
    }

    /* As a sum whose bound is at most `most`, which is no less than TRIMMED. Sets that bound. */
    string sum(uint32_t i, unsigned most, unsigned &bound) const {
        const Value &value = values[i];
        bound = value.form == Value::PRODUCT ? 1 : TRIMMED;
        if (value.form == Value::PRODUCT)
            return "add_product({}, " + value.text + ", " + value.factor + ")";
        if (value.form == Value::WORD) return "sum_of(" + value.text + ")";
        if (value.bound > most) return "trimmed(" + value.text + ")";
        bound = value.bound;
        return value.text;
    }

    string word(uint32_t i) {
        unsigned bound;
        if (values[i].form != Value::WORD)
            define(i, "reduce_trimmed(" + sum(i, TRIMMED, bound) + ")");
        return values[i].text;
    }

    bool is_literal(uint32_t i, gp_bb value) const {
        return steps[i].kind == GP_OP_LITERAL && gp_literal_of(steps[i]) == value;
    }

    void multiply(uint32_t i, uint32_t a, uint32_t b) {
        if (steps[a].kind == GP_OP_LITERAL) std::swap(a, b);
        const string left = word(a), right = word(b);
        if (is_literal(b, 2)) return define(i, left + " + " + left);
        if (is_literal(b, gp_bb_neg(1))) return define(i, "-" + left);
        values[i].form = Value::PRODUCT;
        values[i].text = left;
        values[i].factor = right;
        if (!values[i].is_only_added()) word(i);
    }

    void add(uint32_t i, uint32_t a, uint32_t b, bool subtracts) {
        const auto rank = [&](uint32_t k) {
            return values[k].form == Value::PRODUCT ? 2 : values[k].form == Value::WORD;
        };
        if (!subtracts && rank(a) > rank(b)) std::swap(a, b);
        const auto operand = [&](const string &text) {
            return subtracts ? "complement(" + text + ")" : text;
        };
        unsigned bound;
        if (values[b].form == Value::PRODUCT) {
            const string start = sum(a, FULL - 1, bound);
            define(i,
                   "add_product(" + start + ", " + values[b].text + ", " +
                       operand(values[b].factor) + ")",
                   bound + 1);
        } else if (values[a].form != Value::WORD && values[i].is_only_added()) {
            const string right = operand(word(b)), start = sum(a, TRIMMED, bound);
            define(i, "add_word(" + start + ", " + right + ")", bound + TRIMMED);
        } else {
            const string left = word(a), right = word(b);
            define(i, left + (subtracts ? " - " : " + ") + right);
        }
        if (!values[i].is_only_added()) word(i);
    }

    void fetch(uint32_t i, gp_op step) {
        if (step.kind == GP_OP_LOAD)
            body += "    const Bb c" + to_string(i) + " = at.cell(" + to_string(step.a) + ", " +
                    to_string(step.b) + "u, " + to_string(step.c) + "u);\n";
    }

    void store(const string &value, uint32_t column, uint32_t plane) {
        if (!gp_is_sum(kind)) {
            body += "    at.store(" + to_string(column) + "u, " + to_string(plane) + ", " + value +
                    ");\n";
            return;
        }
        planes = (plane ? planes + ", " : "") + value;
        if (plane == GP_BB4_DEGREE - 1)
            body +=
                "    at.add_up(" + to_string(column) + ", {{" + planes + "}}, THREADS, room);\n";
    }

    void write(uint32_t i, gp_op step) {
        const string cell = "c" + to_string(i);
        if (step.kind == GP_OP_LITERAL)
            values[i].text = "Bb{" + to_string(gp_bb_mul(step.a, GP_BB_RADIX)) + "u}";
        else if (step.kind == GP_OP_UNIFORM)
            values[i].text = "in.uniforms[" + to_string(step.a) + "]";
        else if (step.kind == GP_OP_LOAD)
            define(i, kind == GP_BB_SCALED_SUM ? cell : "to_montgomery(" + cell + ")");
        else if (step.kind == GP_OP_STORE)
            store(word(step.a), step.b, step.c);
        else if (step.kind == GP_OP_MUL)
            multiply(i, step.a, step.b);
        else
            add(i, step.a, step.b, step.kind == GP_OP_SUB);
    }
};

} // namespace

string babybear_source_of(const gp_routine &routine) {
    return "#include \"course.cuh\"\n"
           "using namespace gp;\n"
           "constexpr unsigned THREADS = " +
           to_string(ROUTINE_THREADS) +
           ";\n"
           "struct Arguments {\n"
           "    Course course;\n"
           "    Bb uniforms[" +
           to_string(routine.uniforms + 1) +
           "];\n"
           "};\n"
           "extern \"C\" __global__ void __launch_bounds__(THREADS, 2)\n"
           "routine(const __grid_constant__ Arguments in) {\n"
           "    const Row at = {in.course, blockIdx.x * THREADS + threadIdx.x, blockIdx.y};\n" +
           (gp_is_sum(routine.kind) ? "    __shared__ Bb4 room[THREADS];\n"
                                    : "    if (at.row >= in.course.rows) return;\n") +
           Writer(routine).body + "}\n";
}

} // namespace gp::matrix
