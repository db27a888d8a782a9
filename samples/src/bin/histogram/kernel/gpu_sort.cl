// Values that spread over more counters than local memory holds are first sorted into BUCKETS
// buckets, a tile at a time. The buckets take the lines of counters in turn, so they fill evenly.
//
// A tile's record has DEPTH vectors for each bucket. They hold its values' slots within the bucket,
// in 16 bits each. The word after the counters has the number of records.

#if BUCKETS > 1
#define RECORD (BUCKETS * DEPTH)
#define EMPTY 0xffff

INLINE void deal(global uint *counts, local ushort *record, local uint *sizes, uint slot)
{
    uint line = slot / LINE, bucket = line % BUCKETS, size = atomic_inc(&sizes[bucket]);
    if (size < DEPTH * 8)
        record[bucket * DEPTH * 8 + size] = line / BUCKETS * LINE + slot % LINE;
    else
        atomic_inc(&counts[slot]);
}

INLINE void sort_slice(global uint *counts, global uint4 *records, local uint4 *record, Guide guide, Slice slice)
{
    local uint *sizes = (local uint *)(record + RECORD);
    Words batch[BATCH];
    load_batch(batch, slice, 0);
    for (uint tile = 0; tile < slice.tiles; tile++) {
        FOR_GROUP(i, RECORD)
            record[i] = UINT_MAX;
        FOR_GROUP(i, BUCKETS)
            sizes[i] = 0;
        SYNC();
        UNROLL for (uint v = 0; v < VECTORS; v++) {
            Ints slots = slots_of(guide, unpack(batch, v));
#define DEAL(lane) deal(counts, (local ushort *)record, sizes, slots.s##lane)
            EACH_LANE(DEAL);
        }
        // The next batch arrives while this record leaves.
        if (tile + 1 < slice.tiles)
            load_batch(batch, slice, tile + 1);
        SYNC();
        FOR_GROUP(i, RECORD)
            records[tile * RECORD + i] = record[i];
    }
}

// Each bucket has the same number of work-groups, which take its vectors in turn.
KERNEL(count_buckets)
{
    uint bucket = get_group_id(0) % BUCKETS, first = get_group_id(0) / BUCKETS * GROUP_SIZE;
    uint length = counts[slots] * DEPTH;
    if (first >= length)
        return;
    Tally tally = new_tally(counts, (local uint *)memory, slots, bucket);
    for (uint i = first + ITEM; i < length; i += (uint)get_global_size(0) / BUCKETS) {
        uint4 pairs = sorted[i / DEPTH * RECORD + bucket * DEPTH + i % DEPTH], low = pairs & 0xffff, high = pairs >> 16;
        add_each(tally, low, low != EMPTY);
        add_each(tally, high, high != EMPTY);
    }
    publish(tally);
}
#endif
