// Counting with large work-groups, which hide the waits for memory behind each other.

// What the work-items of a group agree on.
typedef local struct Agreed {
    int misses, run_slot;
    uint run_length, first_record;
} *Shared;

// A vector of words holds this many vectors of values.
#define PARTS (WORD_BITS / VALUE_BITS)
#define VECTORS (BATCH * PARTS)

INLINE Words unpack(const Words *words, uint v)
{
    return PARTS == 1 ? words[v] : words[v / PARTS] >> (v % PARTS * VALUE_BITS) & ((1 << VALUE_BITS % 32) - 1);
}

// With BY_PATTERN a value's bits are its slot.
INLINE Ints slots_of(Guide guide, Words bits)
{
    if (BY_PATTERN)
        return convert_int4(bits);
    Search search = guess(guide, bits);
    while (any_bit(search.steps))
        search = narrow(guide, bits, search);
    return search.slots;
}

// Neighbouring work-items form a team, which reads a contiguous part of the slice together.
#define TEAM (GROUP_SIZE < 32 ? GROUP_SIZE : 32)

INLINE void load_batch(Words *batch, Slice slice, uint tile)
{
    global const Words *first = slice.start + (ITEM / TEAM * slice.tiles + tile) * (BATCH * TEAM) + ITEM % TEAM;
    UNROLL for (uint v = 0; v < BATCH; v++)
        batch[v] = first[v * TEAM];
}

// Work-items often end in the same run, and would queue for its global counter.
INLINE void end_runs(Tally tally, Shared shared, int slot, uint length)
{
    if (ITEM == 0) {
        shared->run_slot = slot;
        shared->run_length = 0;
    }
    SYNC();
    if (slot == shared->run_slot)
        atomic_add(&shared->run_length, length);
    else if (length != 0)
        add(tally, slot, length);
    SYNC();
    if (ITEM == 0)
        add(tally, slot, shared->run_length);
}

INLINE void count_slice(Tally tally, Shared shared, Guide guide, Slice slice)
{
    Run run = {0, 0};
    int run_slot = 0;
    uint run_length = 0;
    bool in_run = false;
    for (uint tile = 0; tile < slice.tiles; tile++) {
        Words batch[BATCH];
        load_batch(batch, slice, tile);
        if (in_run) {
            Ints left = 0;
            UNROLL for (uint v = 0; v < BATCH; v++)
                left |= leaves(guide, run, batch[v]);
            if (!any_bit(left)) {
                run_length += BATCH * 4;
                continue;
            }
            add(tally, run_slot, run_length);
            run_length = 0;
        }
        Ints first, last;
        UNROLL for (uint v = 0; v < VECTORS; v++) {
            last = slots_of(guide, unpack(batch, v));
            first = v == 0 ? last : first;
            add_each(tally, as_uint4(last), -1);
        }
        run_slot = last.s3;
        in_run = PARTS == 1 && !any_bit((first ^ run_slot) | (last ^ run_slot));
        if (in_run)
            run = run_in(guide, run_slot);
    }
    end_runs(tally, shared, run_slot, run_length);
    publish(tally);
}

// The percentage of the sample that may find no room in the cache.
#define MOST_MISSES (BUCKETS > 1 ? 20 : 10)
// A repeat cancels this many misses, so a bin with a tenth of the values decides for the cache.
#define REPEAT 200
#define SAMPLES (GROUP_SIZE < 256 ? 8 : 2048 / GROUP_SIZE)

// Fills the cache with the lines that a sample of the slice falls in. It suits the slice if nearly all
// of the sample finds room, or if values repeat, which the other ways of counting are slow at.
INLINE bool suits(Tally cache, Shared shared, Guide guide, Slice slice)
{
    int misses = 0;
    Ints earlier = -1;
    UNROLL for (uint i = 0; i < SAMPLES; i++) {
        // Multiples of the golden ratio spread evenly and follow no period in the data.
        Words words = slice.start[mul_hi((i * GROUP_SIZE + ITEM) * 0x9e3779b9u, slice.tiles * BATCH * GROUP_SIZE)];
        Ints slots = slots_of(guide, unpack(&words, i % PARTS));
#define CLAIM(lane) misses += !claim(cache, slots.s##lane / LINE) - REPEAT * (slots.s##lane == earlier.s##lane)
        EACH_LANE(CLAIM);
        // Equal neighbours, as in sorted data, cancel their own.
        misses -= 4 * (slots.s0 == slots.s3);
        earlier = slots;
    }
    atomic_add(&shared->misses, misses);
    SYNC();
    return shared->misses * 100 <= MOST_MISSES * (SAMPLES * GROUP_SIZE * 4);
}
