# cython: boundscheck=False, wraparound=False, initializedcheck=False
from libc.stdint cimport int16_t, int32_t

from yokohama.solving cimport loops

# steps.py says what the arguments and the steps are.
#
# At a decision, the vector instructions run along the hands. At a leaf they cannot, because each
# hand's value depends on running totals by card. So up to 16 leaves are turned on their side, and
# the instructions run along the leaves, which all have their hands in one order.
cdef extern from *:
    """
    #include <stdint.h>
    #include <string.h>
    #if defined(__GNUC__) && !defined(__clang__)
    #pragma GCC push_options
    #pragma GCC optimize("O3", "no-trapping-math")
    #define Y_LANES _Pragma("GCC ivdep") _Pragma("GCC unroll 1") for (int l = 0; l < 16; l++)
    #else
    #define Y_LANES for (int l = 0; l < 16; l++)
    #endif
    #ifdef __GNUC__
    #define Y_INLINE static inline __attribute__((always_inline))
    #define Y_ALIGNED __attribute__((aligned(64)))
    #else
    #define Y_INLINE static inline
    #define Y_ALIGNED
    #endif
    #define Y_LEAST 1e-18f
    #define Y_POSITIVE(x) ((x) > Y_LEAST ? (x) : Y_LEAST)

    enum { Y_ENTER, Y_SPREAD, Y_FOLDED, Y_SHOWN, Y_ADD, Y_CHOOSE, Y_LEAVE };
    enum { Y_LEARN, Y_AVERAGE, Y_BEST };
    typedef struct { int32_t kind, row, other, width, place; } YStep;
    typedef struct { const int16_t *order, *score, *high, *low, *twin; int size; } YHands;
    typedef float YLanes[16];

    /* to[i][j] = from[j][i], for 8 by 8. */
    Y_INLINE void y_turn(float *const *from, Py_ssize_t at, float *const *to, Py_ssize_t to_at) {
    #if defined(__clang__) || __GNUC__ >= 12
        typedef float Eight __attribute__((vector_size(32), aligned(4), may_alias));
        Eight a[8], b[8];
        for (int i = 0; i < 8; i++)
            a[i] = *(Eight *)(from[i] + at);
        for (int i = 0; i < 8; i += 2) {
            b[i] = __builtin_shufflevector(a[i], a[i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
            b[i + 1] = __builtin_shufflevector(a[i], a[i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
        }
        for (int i = 0; i < 4; i++) {
            int j = i / 2 * 4 + i % 2;
            a[2 * i] = __builtin_shufflevector(b[j], b[j + 2], 0, 1, 8, 9, 4, 5, 12, 13);
            a[2 * i + 1] = __builtin_shufflevector(b[j], b[j + 2], 2, 3, 10, 11, 6, 7, 14, 15);
        }
        for (int i = 0; i < 4; i++) {
            *(Eight *)(to[i] + to_at) =
                __builtin_shufflevector(a[i], a[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
            *(Eight *)(to[i + 4] + to_at) =
                __builtin_shufflevector(a[i], a[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
        }
    #else
        for (int i = 0; i < 8; i++)
            for (int j = 0; j < 8; j++)
                to[i][to_at + j] = from[j][at + i];
    #endif
    }

    Y_INLINE void y_leaves(
        const YStep *leaves, const float *stakes, const YHands *ours, const YHands *theirs,
        float *reach, float *values, Py_ssize_t stride, float *spare
    ) {
        int count = leaves->width, size = theirs->size;
        YLanes *in = (YLanes *)spare, *out = in + stride + 1;
        YLanes Y_ALIGNED total = {0}, stake, by_card[54];
        float *from[16], *to[16], *ins[8], *outs[8];
        for (int l = 0; l < 16; l++) {
            int leaf = l < count ? l : 0;  /* a spare lane repeats the first */
            from[l] = reach + leaves[leaf].other * stride;
            to[l] = values + leaves[leaf].row * stride;
            stake[l] = stakes[leaf];
        }
        for (int i = 0; i < 8; i++)
            ins[i] = in[i], outs[i] = out[i];
        for (int half = 0; half < count; half += 8)
            for (int j = 0; j < size; j += 8)
                y_turn(from + half, j, ins, 16 * j + half);
        memset(by_card, 0, sizeof by_card);
        for (int j = 0; j < size; j++) {
            float *high = by_card[theirs->high[j]], *low = by_card[theirs->low[j]];
            Y_LANES { total[l] -= in[j][l]; high[l] -= in[j][l]; low[l] -= in[j][l]; }
        }
        if (leaves->kind == Y_FOLDED) {
            Y_LANES in[size][l] = 0;  /* the twin of a hand that has none */
            for (int i = 0; i < ours->size; i++) {
                float *high = by_card[ours->high[i]], *low = by_card[ours->low[i]];
                float *twin = in[ours->twin[i]];
                Y_LANES out[i][l] = stake[l] * (high[l] + low[l] - total[l] + twin[l]);
            }
        } else {
            /* Going up through the scores, the totals are the weaker reach less the stronger. */
            int tied = 0, weaker = 0;
            for (int i = 0; i < ours->size;) {
                int score = ours->score[i];
                for (; weaker < tied; weaker++) {
                    float *high = by_card[theirs->high[weaker]], *low = by_card[theirs->low[weaker]];
                    Y_LANES { float r = in[weaker][l]; total[l] += r; high[l] += r; low[l] += r; }
                }
                for (; tied < size && theirs->score[tied] <= score; tied++) {
                    float *high = by_card[theirs->high[tied]], *low = by_card[theirs->low[tied]];
                    int is_weaker = theirs->score[tied] < score;
                    float times = 1 + is_weaker;
                    Y_LANES { float r = times * in[tied][l]; total[l] += r; high[l] += r; low[l] += r; }
                    weaker += is_weaker;
                }
                for (; i < ours->size && ours->score[i] == score; i++) {
                    float *high = by_card[ours->high[i]], *low = by_card[ours->low[i]];
                    Y_LANES out[i][l] = stake[l] * (total[l] - high[l] - low[l]);
                }
            }
        }
        for (int half = 0; half < count; half += 8)
            for (int i = 0; i < ours->size; i += 8)
                y_turn(outs, 16 * i + half, to + half, i);
    }

    Y_INLINE void y_spread(
        const float *reach, float *children, Py_ssize_t stride, int width, int size,
        const float *played, float *sums, float weight, int is_learning
    ) {
        for (int i = 0; i < size; i += 16) {
            YLanes Y_ALIGNED scale = {0};
            for (int move = 0; move < width; move++)
                Y_LANES scale[l] += Y_POSITIVE(played[move * size + i + l]);
            Y_LANES scale[l] = 1 / scale[l];
            for (int move = 0; move < width; move++) {
                const float *own = played + move * size + i, *before = reach + i;
                float *after = children + move * stride + i, *sum = sums + move * size + i;
                Y_LANES {
                    float chance = Y_POSITIVE(own[l]) * scale[l], part = chance * before[l];
                    after[l] = part > 1e-14f ? part : 0;
                    if (is_learning)
                        sum[l] += chance * (weight * (before[l] + 1e-4f));
                }
            }
        }
    }

    Y_INLINE void y_choose(
        float *values, const float *children, Py_ssize_t stride, int width, int size,
        float *played, float if_positive, float if_negative, int is_learning
    ) {
        for (int i = 0; i < size; i += 16) {
            YLanes Y_ALIGNED total = {0}, worth = {0};
            for (int move = 0; move < width; move++) {
                const float *own = played + move * size + i, *child = children + move * stride + i;
                Y_LANES { float p = Y_POSITIVE(own[l]); total[l] += p; worth[l] += p * child[l]; }
            }
            Y_LANES (values + i)[l] = worth[l] = worth[l] / total[l];
            for (int move = 0; is_learning && move < width; move++) {
                float *own = played + move * size + i;
                const float *child = children + move * stride + i;
                Y_LANES {
                    float kept = own[l] * (own[l] > 0 ? if_positive : if_negative);
                    own[l] = kept + (child[l] - worth[l] - Y_LEAST);
                }
            }
        }
    }

    Y_INLINE void y_combine(
        float *values, const float *children, Py_ssize_t stride, int width, int size, int is_best
    ) {
        for (int i = 0; i < size; i += 16) {
            YLanes Y_ALIGNED worth;
            Y_LANES worth[l] = (children + i)[l];
            for (int move = 1; move < width; move++) {
                const float *child = children + move * stride + i;
                Y_LANES worth[l] = !is_best ? worth[l] + child[l]
                    : worth[l] > child[l] ? worth[l] : child[l];
            }
            Y_LANES (values + i)[l] = worth[l];
        }
    }

    Y_INLINE YHands y_hands(const int16_t *table, Py_ssize_t stride, int size) {
        YHands hands = {
            table, table + stride, table + 2 * stride, table + 3 * stride, table + 4 * stride, size
        };
        return hands;
    }

    YOKOHAMA_VECTORS static void yokohama_run(
        const int32_t *numbered, Py_ssize_t count, const float *stakes, const int16_t *table,
        float *regrets, float *sums, float *reach, float *values, float *spare, Py_ssize_t stride,
        const float *given, float *found, const float *terms, const int32_t *sizes,
        int player, int mode
    ) {
        YHands ours = y_hands(table + 5 * stride * player, stride, sizes[player]);
        YHands theirs = y_hands(table + 5 * stride * !player, stride, sizes[!player]);
        for (Py_ssize_t at = 0; at < count; at++) {
            const YStep *step = (const YStep *)numbered + at;
            Py_ssize_t row = step->row * stride, other = step->other * stride;
            int width = step->width;
            float *regret = regrets + step->place, *sum = sums + step->place;
    #ifdef __GNUC__
            /* Waiting for memory would otherwise take a third of the time. */
            const YStep *ahead = step + (at + 2 < count ? 2 : 0);
            if (ahead->kind == Y_SPREAD || ahead->kind == Y_CHOOSE) {
                int is_spread = ahead->kind == Y_SPREAD;
                int end = ahead->place + ahead->width * (is_spread ? theirs.size : ours.size);
                for (int i = ahead->place; i < end; i += 16) {
                    __builtin_prefetch((mode == Y_LEARN ? regrets : sums) + i, 1, 2);
                    if (is_spread)
                        __builtin_prefetch(sums + i, 1, 2);
                }
            }
    #endif
            switch (step->kind) {
            case Y_ENTER:
                for (int j = 0; j < theirs.size; j++)
                    reach[row + j] = given[other + theirs.order[j]] * (theirs.score[j] > 0);
                break;
            case Y_SPREAD:
                if (mode == Y_LEARN)
                    y_spread(reach + row, reach + other, stride, width, theirs.size,
                        regret, sum, terms[2], 1);
                else
                    y_spread(reach + row, reach + other, stride, width, theirs.size, sum, sum, 0, 0);
                break;
            case Y_FOLDED:
            case Y_SHOWN:
                y_leaves(step, stakes + at, &ours, &theirs, reach, values, stride, spare);
                at += width - 1;
                break;
            case Y_ADD:
                y_combine(values + row, values + other, stride, width, ours.size, 0);
                break;
            case Y_CHOOSE:
                if (mode == Y_LEARN)
                    y_choose(values + row, values + other, stride, width, ours.size,
                        regret, terms[0], terms[1], 1);
                else if (mode == Y_AVERAGE)
                    y_choose(values + row, values + other, stride, width, ours.size, sum, 0, 0, 0);
                else
                    y_combine(values + row, values + other, stride, width, ours.size, 1);
                break;
            case Y_LEAVE:
                for (int i = 0; i < ours.size; i++)
                    if (ours.score[i])
                        found[other + ours.order[i]] += values[row + i];
            }
        }
    }
    #if defined(__GNUC__) && !defined(__clang__)
    #pragma GCC pop_options
    #endif
    """
    void _run "yokohama_run" (
        const int32_t *, Py_ssize_t, const float *, const int16_t *,
        float *, float *, float *, float *, float *, Py_ssize_t,
        const float *, float *, const float *, const int32_t *, int, int
    ) noexcept nogil


cdef inline void run(
    const int32_t[:, ::1] steps, const float[::1] stakes, const int16_t[:, :, :, ::1] hands,
    float[:, :, ::1] numbers, float[:, :, ::1] rows, const float[:, ::1] given,
    float[:, ::1] found, const float[::1] terms, const int32_t[::1] sizes,
    int player, int mode, int start, int stop
) noexcept:
    cdef int board
    with nogil:
        for board in range(start, stop):
            _run(
                &steps[0, 0], steps.shape[0], &stakes[0], &hands[board, 0, 0, 0],
                &numbers[board, 0, 0], &numbers[board, 1, 0],
                &rows[0, 0, 0], &rows[1, 0, 0], &rows[2, 0, 0], rows.shape[2],
                &given[0, 0], &found[0, 0], &terms[0], &sizes[0], player, mode,
            )
