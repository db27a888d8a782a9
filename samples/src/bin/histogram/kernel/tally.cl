// Adding to a slot's counter.

typedef struct {
    global uint *counts;
    local uint *counters;
    // LOCAL_COUNTS: on a GPU each slot has this many counters, so that neighbours seldom collide.
    uint copies;
    // CACHED: place i holds the LINE counters of line tags[i].
    local uint *tags;
    uint places, reciprocal;
} Tally;

#define NO_LINE UINT_MAX

// A line's first choice is line % places, near enough, in two multiplications. Its second is half
// the cache away, which has room when two peaks of the data collide.
INLINE uint place_of(Tally tally, uint line, uint choice)
{
    return mul_hi(line * tally.reciprocal + (choice << 31), tally.places);
}

INLINE void add(Tally tally, uint slot, uint amount)
{
#if LOCAL_COUNTS && ALONE
    tally.counters[slot] += amount;
#elif LOCAL_COUNTS
    atomic_add(&tally.counters[slot * tally.copies + (get_local_id(0) & (tally.copies - 1))], amount);
#elif ALONE
    tally.counts[slot] += amount;
#else
    uint line = slot / LINE, place = place_of(tally, line, 0);
    if (tally.tags[place] != line) {
        place = place_of(tally, line, 1);
        if (tally.tags[place] != line) {
            atomic_add(&tally.counts[slot], amount);
            return;
        }
    }
    atomic_add(&tally.counters[place * LINE + slot % LINE], amount);
#endif
}

INLINE void add_each(Tally tally, ints slots)
{
#if ALONE
    // Lanes leave a vector register faster in pairs. Reading them back from memory is usually
    // faster still, but on an AMD EPYC three times slower in about one process in eight.
    ulong4 pairs = as_ulong4(slots);
#define ADD(pair) add(tally, (uint)pairs.s##pair, 1), add(tally, (uint)(pairs.s##pair >> 32), 1)
    ADD(0), ADD(1), ADD(2), ADD(3);
#else
#define ADD(lane) add(tally, slots.s##lane, 1)
    EACH_LANE(ADD);
#endif
}

#define SAMPLES (GROUP_SIZE < 512 ? 8 : 2048 / GROUP_SIZE)

// Gives each place in the cache to one of the lines that a sample of the slice falls in. The last
// vote wins, so a line's chance is its share of the values. Losers may take a place left empty.
INLINE void elect_lines(Tally tally, Guide guide, global const floats *slice, uint vectors)
{
    ints lines[SAMPLES], lost[SAMPLES];
    UNROLL for (uint i = 0; i < SAMPLES; i++) {
        // Multiples of the golden ratio spread evenly and follow no period in the data.
        uint fraction = (i * GROUP_SIZE + (uint)get_local_id(0)) * 0x9e3779b9u;
        lines[i] = slots_of(guide, slice[mul_hi(fraction, vectors)]) / LINE;
#define TAG(lane, choice) tally.tags[place_of(tally, lines[i].s##lane, choice)]
#define VOTE(lane) (void)atomic_xchg(&TAG(lane, 0), lines[i].s##lane)
        EACH_LANE(VOTE);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#define WINNER(lane) (int)TAG(lane, 0)
    UNROLL for (uint i = 0; i < SAMPLES; i++)
        lost[i] = (ints)(EACH_LANE(WINNER)) ^ lines[i];
    barrier(CLK_LOCAL_MEM_FENCE);
#define RETRY(lane) (void)(lost[i].s##lane && atomic_cmpxchg(&TAG(lane, 1), NO_LINE, lines[i].s##lane))
    UNROLL for (uint i = 0; i < SAMPLES; i++)
        EACH_LANE(RETRY);
}

// Adds the work-group's local counters to the global ones.
INLINE void publish(Tally tally, uint slots)
{
    for (uint i = get_local_id(0); i < (CACHED ? tally.places * LINE : slots); i += GROUP_SIZE) {
        uint sum = 0;
        for (uint copy = 0; copy < tally.copies; copy++)
            sum += tally.counters[i * tally.copies + ((i + copy) & (tally.copies - 1))];
        if (sum != 0)
            atomic_add(&tally.counts[CACHED ? tally.tags[i / LINE] * LINE + i % LINE : i], sum);
    }
}
