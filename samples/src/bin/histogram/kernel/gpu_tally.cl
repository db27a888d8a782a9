// A work-group's counters in local memory.

#define ITEM ((uint)get_local_id(0))
#define FOR_GROUP(i, length) for (uint i = ITEM; i < (length); i += GROUP_SIZE)
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)

// Counters go to a bucket, or to a place in the cache, in lines of this many.
#define LINE 8
#define NO_LINE UINT_MAX

typedef struct {
    global uint *counts;
    local uint *words;
    // Where room is short, several counters are fields of one word. Where it is ample, each has copies.
    uint lines, fields, copies;
    // In a cache, place i holds line tags[i]. Otherwise it holds line i * BUCKETS + bucket.
    bool is_cache;
    local uint *tags;
    uint reciprocal, bucket;
} Tally;

INLINE Tally new_tally(global uint *counts, local uint *words, uint slots, uint bucket)
{
    Tally tally = {counts, words, slots / LINE / BUCKETS, FIELDS, COPIES, false, words, 0, bucket};
    FOR_GROUP(i, tally.lines * LINE / FIELDS * COPIES)
        words[i] = 0;
    SYNC();
    return tally;
}

// An empty cache. Its size varies, so lines that collide in one work-group do not in the next.
INLINE Tally new_cache(global uint *counts, local uint *words)
{
    uint places = LOCAL_WORDS / (LINE + 1) - get_group_id(0) % 32;
    Tally cache = {counts, words, places, 1, 1, true, words + places * LINE, UINT_MAX / places + 1, 0};
    FOR_GROUP(i, places * (LINE + 1))
        words[i] = i < places * LINE ? 0 : NO_LINE;
    SYNC();
    return cache;
}

// A line's first choice is line % places, near enough, in two multiplications. Its second is half
// the cache away, which has room when two peaks of the data collide.
INLINE uint place_of(Tally cache, uint line, uint choice)
{
    return mul_hi(line * cache.reciprocal + (choice << 31), cache.lines);
}

// Gives the line a place in the cache, unless others have taken both of its choices.
INLINE bool claim(Tally cache, uint line)
{
    uint holder = atomic_cmpxchg(&cache.tags[place_of(cache, line, 0)], NO_LINE, line);
    if (holder != NO_LINE && holder != line)
        holder = atomic_cmpxchg(&cache.tags[place_of(cache, line, 1)], NO_LINE, line);
    return holder == NO_LINE || holder == line;
}

INLINE global uint *global_counter(Tally tally, uint i)
{
    uint place = i / LINE, line = tally.is_cache ? tally.tags[place] : place * BUCKETS + tally.bucket;
    return &tally.counts[i + (line - place) * LINE];
}

#define FIELD_BITS (32 / FIELDS)
#define FULL (UINT_MAX >> (32 - FIELD_BITS))
#define FIELD(word, i) ((word) >> ((i) % FIELDS * FIELD_BITS) & FULL)

// Adds one to a packed counter, and gives its word as it was.
INLINE uint bump(Tally tally, uint i)
{
    return atomic_add(&tally.words[i / FIELDS], 1u << (i % FIELDS * FIELD_BITS));
}

// A packed counter that wraps carries into the next, and seldom further. Their global counters get
// the difference between what each should have gained and what it did.
// No loop here may end early: NVIDIA's compiler then lets work-items drift apart, at a fifth of the speed.
INLINE void repay(Tally tally, uint i, uint old)
{
    uint own = i % FIELDS, now = old + (1u << (own * FIELD_BITS));
    if (FIELD(old, own) != FULL)
        return;
    atomic_add(global_counter(tally, i), FULL + 1);
    if (FIELD(old >> (FIELD_BITS % 32), own) != FULL) {
        if (own != FIELDS - 1)
            atomic_dec(global_counter(tally, i + 1));
    } else {
        UNROLL for (uint field = 1; field < FIELDS; field++)
            if (field > own)
                atomic_add(global_counter(tally, i - own + field), FIELD(old, field) - FIELD(now, field));
    }
}

INLINE void add(Tally tally, uint slot, uint amount)
{
    if (tally.is_cache) {
        uint line = slot / LINE, place = place_of(tally, line, 0);
        if (tally.tags[place] == line || tally.tags[place = place_of(tally, line, 1)] == line)
            atomic_add(&tally.words[place * LINE + slot % LINE], amount);
        else
            atomic_add(&tally.counts[slot], amount);
    } else if (FIELDS == 1) {
        atomic_add(&tally.words[slot * COPIES + ITEM % COPIES], amount);
    } else {
        atomic_add(global_counter(tally, slot), amount);
    }
}

// Adds one for each lane that is `wanted`.
INLINE void add_each(Tally tally, uint4 slots, int4 wanted)
{
#define ADD(lane) (wanted.s##lane ? add(tally, slots.s##lane, 1) : (void)0)
#define BUMP(lane) (wanted.s##lane ? bump(tally, slots.s##lane) : 0)
#define REPAY(lane) repay(tally, slots.s##lane, old.s##lane)
    if (tally.fields == 1) {
        EACH_LANE(ADD);
    } else {
        uint4 old = (uint4)(EACH_LANE(BUMP));
        if (any(FIELD(old, slots) == FULL))
            EACH_LANE(REPAY);
    }
}

// Adds all that the work-group has counted to the global counters.
INLINE void publish(Tally tally)
{
    SYNC();
    FOR_GROUP(i, tally.lines * LINE) {
        uint word = 0;
        for (uint copy = 0; copy < tally.copies; copy++)
            word += tally.words[i / tally.fields * tally.copies + (i + copy) % tally.copies];
        uint count = tally.fields == 1 ? word : FIELD(word, i);
        if (count != 0)
            atomic_add(global_counter(tally, i), count);
    }
}
