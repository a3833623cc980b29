/* Writes a routine over Goldilocks as CUDA, and chooses where to reduce.
 *
 * Values are in Montgomery form from load to store. Step i's is the Word w<i>, or not yet reduced
 * the Sum s<i> or the Products p<i>. */
#include <vector>

#include "toolchain.cuh"

namespace gp::matrix {
namespace {

using std::string;
using std::to_string;

/* Of a Sum, in units of 2^64. */
constexpr uint64_t MAX_BOUND = uint64_t(1) << 30;

/* Left alone, the assembler reorders a long routine until its registers spill, so it may do so only
 * within this many steps. Cells c<i> are fetched one stretch ahead. */
constexpr uint32_t STRETCH = 40;

struct Value {
    enum { WORD, SUM, PRODUCTS, PRODUCT } form; /* a PRODUCT waits for the sum that takes it */
    uint64_t bound = 1;
    string text; /* of a PRODUCT, its two factors */
    unsigned uses, added, scaled;

    bool is_only_added() const {
        return uses == 1 && added == 1;
    }
};

class Writer {
  public:
    explicit Writer(const gp_routine &routine) : steps(routine.steps), values(routine.count) {
        for (const gp_op *step = steps; step < steps + routine.count; step++)
            for (unsigned i = 0; i < gp_operand_count(*step); i++) {
                Value &used = values[gp_operand(*step, i)];
                used.uses++;
                used.added += step->kind == GP_OP_ADD;
                used.scaled += step->kind == GP_OP_MUL && is_small(gp_operand(*step, !i));
            }
        for (uint32_t i = 0, fetched = 0; i < routine.count; i++) {
            if (i % STRETCH == 0) {
                body += "    hold_order();\n";
                for (; fetched < gp_min(routine.count, i + 2 * STRETCH); fetched++)
                    fetch(fetched, steps[fetched]);
            }
            write(i, steps[i]);
        }
    }

    string body;

  private:
    const gp_op *steps;
    std::vector<Value> values;

    /* Whether it is a literal that may scale a Sum, or the negative of one. */
    bool is_small(uint32_t i) const {
        const gp_gl literal = gp_literal_of(steps[i]);
        return steps[i].kind == GP_OP_LITERAL && gp_min(literal, gp_gl_neg(literal)) <= MAX_BOUND;
    }

    void define(uint32_t i, decltype(Value::form) form, const string &text, uint64_t bound = 1) {
        static const char *const TYPES[] = {"Word ", "Sum ", "Products "};
        const string name = "wsp"[form] + to_string(i);
        body += "    const " + (TYPES[form] + name) + " = " + text + ";\n";
        values[i].form = form;
        values[i].bound = bound;
        values[i].text = name;
    }

    string word(uint32_t i) {
        const Value &value = values[i];
        if (value.form == Value::PRODUCT)
            define(i, Value::WORD, "reduce(product(" + value.text + "))");
        else if (value.form != Value::WORD)
            define(i, Value::WORD, "reduce(" + value.text + ")");
        return value.text;
    }

    /* Reduces it first if its bound is above `most`. */
    string sum(uint32_t i, uint64_t most) {
        const Value &value = values[i];
        return value.form == Value::SUM && value.bound <= most ? value.text
                                                               : "sum_of(" + word(i) + ")";
    }

    void scale(uint32_t i, uint32_t a, gp_gl literal) {
        const uint64_t factor = gp_min(literal, gp_gl_neg(literal));
        const string operand = factor == literal ? sum(a, MAX_BOUND / gp_max(factor, 1))
                                                 : "sum_of(complement(" + word(a) + "))";
        const bool shifts = factor && !(factor & (factor - 1));
        define(i, Value::SUM,
               operand +
                   (shifts ? " << " + to_string(gp_log2_up(factor)) : " * " + to_string(factor)),
               values[a].bound * gp_max(factor, 1));
    }

    void multiply(uint32_t i, uint32_t a, uint32_t b) {
        if (is_small(a)) std::swap(a, b);
        if (is_small(b)) return scale(i, a, gp_literal_of(steps[b]));
        const string left = word(a), right = word(b);
        if (values[i].is_only_added()) {
            values[i].form = Value::PRODUCT;
            values[i].text = left + ", " + right;
        } else {
            define(i, Value::WORD, a == b ? "reduce(square(" + left + "))" : left + " * " + right);
        }
    }

    /* One product and one word are cheaper reduced, unless more may follow. */
    bool add_products(uint32_t i, uint32_t a, uint32_t b) {
        const auto rank = [&](uint32_t k) {
            return values[k].form == Value::PRODUCTS ? 2 : values[k].form == Value::PRODUCT;
        };
        if (rank(a) < rank(b)) std::swap(a, b);
        if (rank(a) + rank(b) + (rank(a) && values[i].is_only_added()) < 2) return false;
        const string start = rank(a) == 2 ? values[a].text : "products_of(" + values[a].text + ")";
        define(i, Value::PRODUCTS,
               rank(b) == 1 ? "add_product(" + start + ", " + values[b].text + ")"
                            : start + " + " + word(b));
        if (!values[i].is_only_added()) word(i);
        return true;
    }

    void add(uint32_t i, uint32_t a, uint32_t b) {
        if (add_products(i, a, b)) return;
        if (values[a].form == Value::SUM || values[b].form == Value::SUM ||
            values[i].added + values[i].scaled > 0) {
            const string left = sum(a, MAX_BOUND / 2), right = sum(b, MAX_BOUND / 2);
            define(i, Value::SUM, left + " + " + right, values[a].bound + values[b].bound);
        } else {
            const string left = word(a), right = word(b);
            define(i, Value::WORD, left + " + " + right);
        }
    }

    void subtract(uint32_t i, uint32_t a, uint32_t b) {
        const string right = word(b);
        if (values[a].form == Value::SUM && values[a].bound < MAX_BOUND && values[i].added)
            define(i, Value::SUM, values[a].text + " + sum_of(complement(" + right + "))",
                   values[a].bound + 1);
        else
            define(i, Value::WORD, word(a) + " - " + right);
    }

    static string cell(uint32_t source, uint32_t column, uint32_t rotation) {
        return "(in.sources[" + to_string(source) + "] + " +
               (rotation ? "((row + " + to_string(rotation) + "u) & (rows - 1))" : "row") +
               ")[uint64_t(rows) * " + to_string(column) + "u]";
    }

    void fetch(uint32_t i, gp_op step) {
        if (step.kind == GP_OP_LOAD)
            body +=
                "    const Word c" + to_string(i) + " = " + cell(step.a, step.b, step.c) + ";\n";
    }

    void write(uint32_t i, gp_op step) {
        if (step.kind == GP_OP_LITERAL) {
            values[i].text = "word_of(" + to_string(montgomery(gp_literal_of(step))) + "ull)";
        } else if (step.kind == GP_OP_UNIFORM) {
            values[i].text = "in.uniforms[" + to_string(step.a) + "]";
        } else if (step.kind == GP_OP_LOAD) {
            define(i, Value::WORD, "to_montgomery(c" + to_string(i) + ")");
        } else if (step.kind == GP_OP_STORE) {
            const string value = word(step.a);
            body += "    " + cell(GP_OUTPUT, step.b, 0) + " = from_montgomery(" + value + ");\n";
        } else if (step.kind == GP_OP_INVERT) {
            define(i, Value::WORD, "inverse(" + word(step.a) + ")");
        } else if (step.kind == GP_OP_MUL) {
            multiply(i, step.a, step.b);
        } else if (step.kind == GP_OP_ADD) {
            add(i, step.a, step.b);
        } else {
            subtract(i, step.a, step.b);
        }
    }
};

} // namespace

/* Two blocks to a multiprocessor leave a thread 128 registers. */
string source_of(const gp_routine &routine) {
    if (routine.kind != GP_GL_MAP) return babybear_source_of(routine);
    const string threads = to_string(ROUTINE_THREADS);
    return "#include \"words.cuh\"\n"
           "using namespace gp;\n"
           "struct Arguments {\n"
           "    Word *sources[" +
           to_string(GP_SOURCES) +
           "];\n"
           "    uint64_t rows;\n"
           "    Word uniforms[" +
           to_string(routine.uniforms + 1) +
           "];\n"
           "};\n"
           "extern \"C\" __global__ void __launch_bounds__(" +
           threads +
           ", 2)\n"
           "routine(const __grid_constant__ Arguments in) {\n"
           "    const uint32_t row = blockIdx.x * " +
           threads +
           " + threadIdx.x, rows = uint32_t(in.rows);\n"
           "    if (row >= rows) return;\n" +
           Writer(routine).body + "}\n";
}

} // namespace gp::matrix
