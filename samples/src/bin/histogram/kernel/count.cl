// Walking over the values, and the kernels.

// count_batch gives the slot that the whole batch seemed to fall in, or this.
#define NO_RUN (-1)

#if ALONE
typedef global const floats *Batch;

// Whether a search goes on is too random for a CPU to predict, so the unfinished ones wait in a
// list. Short loops of independent work also let it overlap many cache misses.
INLINE int count_batch(Tally tally, Guide guide, Batch batch, int *busy_slot)
{
    ints slots[BATCH], steps[BATCH];
    uint unfinished[BATCH], length = 0;
    for (uint v = 0; v < BATCH; v++) {
        Search search = guess(guide, batch[v]);
        slots[v] = search.slots;
        steps[v] = search.steps;
        unfinished[length] = v;
        length += any_bit(search.steps);
    }
    while (length != 0) {
        uint kept = 0;
        for (uint i = 0; i < length; i++) {
            uint v = unfinished[i];
            Search search = {slots[v], steps[v]};
            search = narrow(guide, batch[v], search);
            slots[v] = search.slots;
            steps[v] = search.steps;
            unfinished[kept] = v;
            kept += any_bit(search.steps);
        }
        length = kept;
    }
    int first = slots[0].s0;
    bool in_run = !any_bit((slots[0] ^ first) | (slots[BATCH - 1] ^ first));

    // Additions that hit one counter at random moments stall a CPU. So the slot that last came up
    // twice close together is counted in a register, and its additions go to spare counters.
    int middle = slots[BATCH / 2].s0;
    *busy_slot = any_bit(slots[BATCH / 2 - 1] == middle) ? middle : *busy_slot;
    ints hits = 0, spares = guide.map.last_slot + 1 + (ints)(0, 1, 2, 3, 4, 5, 6, 7);
    for (uint v = 0; v < BATCH; v++, spares += WIDTH) {
        ints is_busy = slots[v] == *busy_slot;
        hits -= is_busy;
        add_each(tally, is_busy ? spares : slots[v]);
    }
    int4 four = hits.lo + hits.hi;
    add(tally, *busy_slot, four.x + four.y + four.z + four.w);
    return in_run ? first : NO_RUN;
}
#else
typedef const floats *Batch;

// A GPU keeps the batch in registers, and hides the waits behind other work-items.
INLINE int count_batch(Tally tally, Guide guide, Batch batch, int *busy_slot)
{
    int first = 0;
    ints differences = 0;
    UNROLL for (int v = 0; v < BATCH; v++) {
        ints slots = slots_of(guide, batch[v]);
        add_each(tally, slots);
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
    int run_slot = NO_RUN, run_low = 0, run_high = 0, busy_slot = 0;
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
        run_slot = count_batch(tally, guide, batch, &busy_slot);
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
#if ALONE
    tally.counts += LOCAL_COUNTS ? 0 : group * (slots + BATCH * WIDTH);
#elif LOCAL_COUNTS
    tally.copies = scratch_length / slots;
#else
    // The size varies, so busy lines that collide in one work-group do not in the next.
    tally.places = scratch_length / (LINE + 1) - group % 32;
    tally.reciprocal = UINT_MAX / tally.places + 1;
    tally.tags += tally.places * LINE;
#endif

#if LOCAL_COUNTS || CACHED
    for (uint i = get_local_id(0); i < scratch_length; i += GROUP_SIZE)
        scratch[i] = i < (CACHED ? tally.places * LINE : UINT_MAX) ? 0 : NO_LINE;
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
