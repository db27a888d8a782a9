// Finding a value's slot.
//
// A value's slot is the number of edges at or below it: 0 below the range, bin + 1 inside it,
// bins + 1 above it. NaNs go to either end. Slot s holds the keys from bounds[s] to bounds[s + 1].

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
