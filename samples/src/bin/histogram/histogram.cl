// OpenCL C 1.1. docs/histogram.md explains the design; plan.rs defines:
//   GROUP_SIZE    work-items in a work-group; 1 on a CPU, which then needs no atomics
//   WIDTH         values in a vector: 4 or 8
//   BATCH         vectors that a work-item loads at once
//   LOCAL_COUNTS  1 if every counter fits in local memory
//   LINE          counters in a line of the cache that stands in front of global memory
//
// A value's slot is the number of edges at or below it: 0 below the range, bin + 1 inside it,
// bins + 1 above it. NaNs go to either end. Slot s holds the keys from bounds[s] to bounds[s + 1].

#define ALONE (GROUP_SIZE == 1)
#define CACHED (!LOCAL_COUNTS && !ALONE)
#define INLINE __attribute__((always_inline))
#define UNROLL _Pragma("unroll")

#if WIDTH == 8
typedef float8 floats;
typedef int8 ints;
#define as_ints as_int8
#define convert_ints convert_int8
#define EACH_LANE(F) F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)
#else
typedef float4 floats;
typedef int4 ints;
#define as_ints as_int4
#define convert_ints convert_int4
#define EACH_LANE(F) F(0), F(1), F(2), F(3)
#endif

// ---- Finding a value's slot ----

// The same as Map in guide.rs, which derives these numbers.
typedef struct {
    float origin, scale, low, high;
    int bias, shift, doubt;
    int by_key, low_key, high_key;
    int last_slot;
} Map;

typedef struct {
    Map map;
    global const int *bounds;
    global const int *cells;
    bool even;
} Guide;

// Integers that order as the floats do, with NaNs beyond the infinities. A device may flush
// subnormals when it compares floats, so values meet edges only as keys.
INLINE ints keys_of(floats values)
{
    ints bits = as_ints(values);
    return bits ^ ((bits >> 31) & INT_MAX);
}

// Where the values lie along the range, in fixed point. NaNs land at the low end.
INLINE ints positions_of(Map map, floats values)
{
    floats scaled = (values - map.origin) * map.scale;
#if ALONE
    // The same as below, but one instruction each on a CPU.
    scaled = scaled > map.low ? scaled : (floats)map.low;
    scaled = scaled < map.high ? scaled : (floats)map.high;
#else
    scaled = fmin(fmax(scaled, (floats)map.low), (floats)map.high);
#endif
    return convert_ints(scaled) + map.bias;
}

INLINE ints gather(global const int *table, ints index)
{
#define ENTRY(lane) table[(uint)index.s##lane]
    return (ints)(EACH_LANE(ENTRY));
}

INLINE bool any_bit(ints vector)
{
#if WIDTH == 8
    int4 four = vector.lo | vector.hi;
#else
    int4 four = vector;
#endif
    int2 two = four.lo | four.hi;
    return (two.x | two.y) != 0;
}

// A binary search in each lane: the lowest slot that the value can be in, and the next step up
// from there. Most searches start with a step of 0, and then no edge is read.
typedef struct {
    ints slots, steps;
} Search;

INLINE Search guess(Guide guide, floats values)
{
    Map map = guide.map;
    Search search;
    if (guide.even) {
        ints positions = positions_of(map, values);
        search.slots = (positions - map.doubt) >> map.shift;
        search.steps = (positions >> map.shift) - search.slots;
    } else {
        ints entries;
        if (map.by_key) {
            ints keys = clamp(keys_of(values), (ints)map.low_key, (ints)map.high_key);
            entries = gather(guide.cells, (keys >> map.shift) + map.bias);
        } else {
            entries = gather(guide.cells, positions_of(map, values) >> map.shift);
            // A NaN's key could lead its search out of slot 0.
            entries = values == values ? entries : (ints)0;
        }
        search.steps = ((ints)1 << (entries & 31)) >> 1;
        search.slots = entries >> 5;
    }
    return search;
}

INLINE Search narrow(Guide guide, floats values, Search search)
{
    ints probes = search.slots + search.steps;
    if (!guide.even)
        probes = min(probes, (ints)guide.map.last_slot);
#if LOCAL_COUNTS
    ints bounds = gather(guide.bounds, probes);
#else
    // The edges may outgrow the cache, so lanes that are done all read entry 0.
    ints bounds = gather(guide.bounds, probes & (search.steps != 0));
#endif
    search.slots = bounds <= keys_of(values) ? probes : search.slots;
    search.steps = guide.even ? (ints)0 : search.steps >> 1;
    return search;
}

INLINE ints slots_of(Guide guide, floats values)
{
    Search search = guess(guide, values);
    while (any_bit(search.steps))
        search = narrow(guide, values, search);
    return search.slots;
}

// ---- Adding to a slot's counter ----

typedef struct {
    global uint *counts;
    local uint *counters;
    // LOCAL_COUNTS: on a GPU each slot has this many counters, so that neighbours seldom collide.
    uint copies;
    // CACHED: set i holds the LINE counters of line tags[i].
    local uint *tags;
    uint sets, reciprocal;
} Tally;

// line % sets, near enough, in two multiplications.
INLINE uint set_of(Tally tally, uint line)
{
    return mul_hi(line * tally.reciprocal, tally.sets);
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
    uint set = set_of(tally, slot / LINE);
    if (tally.tags[set] == slot / LINE)
        atomic_add(&tally.counters[set * LINE + slot % LINE], amount);
    else
        atomic_add(&tally.counts[slot], amount);
#endif
}

// Gives each set of the cache to one of the lines that a sample of the slice falls in. The last
// vote wins, so a line's chance is its share of the values.
INLINE void elect_lines(Tally tally, Guide guide, global const floats *slice, uint vectors)
{
    for (uint i = get_local_id(0); i < min(vectors, 2048u); i += GROUP_SIZE) {
        // Multiples of the golden ratio spread evenly and follow no period in the data.
        ints lines = slots_of(guide, slice[mul_hi(i * 0x9e3779b9u, vectors)]) / LINE;
#define VOTE(lane) (void)atomic_xchg(&tally.tags[set_of(tally, lines.s##lane)], lines.s##lane)
        EACH_LANE(VOTE);
    }
}

// Adds the work-group's local counters to the global ones.
INLINE void publish(Tally tally, uint slots)
{
    for (uint i = get_local_id(0); i < (CACHED ? tally.sets * LINE : slots); i += GROUP_SIZE) {
        uint sum = 0;
        for (uint copy = 0; copy < tally.copies; copy++)
            sum += tally.counters[i * tally.copies + ((i + copy) & (tally.copies - 1))];
        if (sum != 0)
            atomic_add(&tally.counts[CACHED ? tally.tags[i / LINE] * LINE + i % LINE : i], sum);
    }
}

// ---- Counting a slice ----

// count_batch gives the slot that the whole batch seemed to fall in, or this.
#define NO_RUN (-1)

#if ALONE
typedef global const floats *Batch;

// Whether a search goes on is too random for a CPU to predict, so the unfinished ones wait in a
// list. Short loops of independent work also let it overlap many cache misses.
INLINE int count_batch(Tally tally, Guide guide, Batch batch)
{
    union {
        ints vectors[BATCH];
        uint lanes[BATCH * WIDTH];
    } slots;
    ints steps[BATCH];
    uint unfinished[BATCH], length = 0;
    for (uint v = 0; v < BATCH; v++) {
        Search search = guess(guide, batch[v]);
        slots.vectors[v] = search.slots;
        steps[v] = search.steps;
        unfinished[length] = v;
        length += any_bit(search.steps);
    }
    while (length != 0) {
        uint kept = 0;
        for (uint i = 0; i < length; i++) {
            uint v = unfinished[i];
            Search search = {slots.vectors[v], steps[v]};
            search = narrow(guide, batch[v], search);
            slots.vectors[v] = search.slots;
            steps[v] = search.steps;
            unfinished[kept] = v;
            kept += any_bit(search.steps);
        }
        length = kept;
    }
#pragma unroll 8
    for (uint i = 0; i < BATCH * WIDTH; i++)
        add(tally, slots.lanes[i], 1);
    ints differences = slots.vectors[0] ^ slots.vectors[BATCH - 1].s0;
    return any_bit(differences) ? NO_RUN : (int)slots.lanes[0];
}
#else
typedef const floats *Batch;

// A GPU keeps the batch in registers, and hides the waits behind other work-items.
INLINE int count_batch(Tally tally, Guide guide, Batch batch)
{
    int first = 0;
    ints differences = 0;
    UNROLL for (int v = 0; v < BATCH; v++) {
        ints slots = slots_of(guide, batch[v]);
#define ADD(lane) add(tally, slots.s##lane, 1)
        EACH_LANE(ADD);
        if (v == 0)
            first = slots.s0;
        // Three vectors make a false start rare enough.
        if (v != 1)
            differences |= slots ^ first;
    }
    return any_bit(differences) ? NO_RUN : first;
}
#endif

// Neighbouring work-items form a team, which reads a contiguous part of the slice together.
#define TEAM (GROUP_SIZE < 32 ? GROUP_SIZE : 32)

// While whole batches fall in one slot, as in constant or sorted data, they are only compared
// with its bounds and counted in a register.
INLINE void count_slice(Tally tally, Guide guide, global const floats *slice, uint vectors)
{
    int run_slot = NO_RUN, run_low = 0, run_high = 0;
    uint run_length = 0;
    uint part = vectors / (GROUP_SIZE / TEAM);
    global const floats *next = slice + get_local_id(0) / TEAM * part + get_local_id(0) % TEAM;
    for (uint left = part / (BATCH * TEAM); left != 0; left--, next += BATCH * TEAM) {
#if ALONE
        Batch batch = next;
#else
        floats batch[BATCH];
        UNROLL for (int v = 0; v < BATCH; v++)
            batch[v] = next[v * TEAM];
#endif
        if (run_slot != NO_RUN) {
            ints outside = 0;
            UNROLL for (int v = 0; v < BATCH; v++) {
                ints keys = keys_of(batch[v]);
                outside |= (keys < run_low) | (keys >= run_high);
            }
            if (!any_bit(outside)) {
                run_length += BATCH * WIDTH;
                continue;
            }
            if (run_length != 0)
                add(tally, run_slot, run_length);
            run_length = 0;
        }
        run_slot = count_batch(tally, guide, batch);
        if (run_slot != NO_RUN) {
            run_low = guide.bounds[run_slot];
            run_high = guide.bounds[run_slot + 1];
        }
    }
    if (run_length != 0)
        add(tally, run_slot, run_length);
}

// Each work-group counts a contiguous slice of whole tiles, a tile being one batch for each of its
// work-items. The host fills the last tile with NaNs.
INLINE void count(global const floats *values, uint tiles, Guide guide, global uint *counts,
                  local uint *scratch, uint scratch_length)
{
    uint group = get_group_id(0), groups = get_num_groups(0), slots = guide.map.last_slot + 1;
    uint share = tiles / groups, spare = tiles % groups;
    global const floats *slice = values + (group * share + min(group, spare)) * (BATCH * GROUP_SIZE);
    uint vectors = (share + (group < spare)) * (BATCH * GROUP_SIZE);

    Tally tally = {counts, scratch, 1, scratch, 1, 0};
#if LOCAL_COUNTS
    tally.copies = scratch_length / slots;
#elif ALONE
    tally.counts += group * slots;
#else
    // The number of sets varies, so two busy lines that collide in one group do not in the next.
    tally.sets = scratch_length / (LINE + 1) - group % 32;
    tally.reciprocal = UINT_MAX / tally.sets + 1;
    tally.tags += tally.sets * LINE;
#endif

#if LOCAL_COUNTS || CACHED
    for (uint i = get_local_id(0); i < scratch_length; i += GROUP_SIZE)
        scratch[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
#if CACHED
    elect_lines(tally, guide, slice, vectors);
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    count_slice(tally, guide, slice, vectors);
#if LOCAL_COUNTS || CACHED
    barrier(CLK_LOCAL_MEM_FENCE);
    publish(tally, slots);
#endif
}

#define COUNT_KERNEL(name, even)                                                                  \
    kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))                                \
    void name(global const floats *restrict values, uint tiles, Map map,                          \
              global const int *restrict bounds, global const int *restrict cells,                \
              global uint *restrict counts, local uint *scratch, uint scratch_length)             \
    {                                                                                             \
        Guide guide = {map, bounds, cells, even};                                                 \
        count(values, tiles, guide, counts, scratch, scratch_length);                             \
    }

COUNT_KERNEL(count_even, true)
COUNT_KERNEL(count_uneven, false)

// Each work-item of these two takes a contiguous part of a row of `slots` counters.
#define FOR_OWN_PART(i, length)                                                                   \
    for (uint part = (length - 1) / get_global_size(0) + 1, i = get_global_id(0) * part,          \
              end = min(i + part, length); i < end; i++)

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void clear(global uint *counts, uint slots, uint rows)
{
    FOR_OWN_PART(i, slots * rows)
        counts[i] = 0;
}

// Sums the rows that work-groups of one have filled into the first.
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void merge(global uint *counts, uint slots, uint rows)
{
    for (uint row = 1; row < rows; row++) {
        global const uint *other = counts + row * slots;
        FOR_OWN_PART(i, slots)
            counts[i] += other[i];
    }
}
