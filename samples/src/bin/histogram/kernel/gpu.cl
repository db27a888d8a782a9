// The kernels of a GPU, and the choice between its ways of counting.

KERNEL(clear)
{
    for (uint i = get_global_id(0); i <= slots; i += get_global_size(0))
        counts[i] = 0;
}

KERNEL(count)
{
    Guide guide = {map, bounds, cells};
    Slice slice = own_slice(values, tiles);
    local uint *scratch = (local uint *)memory;
    local struct Agreed shared;
    if (slice.tiles == 0)
        return;
#if !LOCAL_COUNTS
    if (ITEM == 0)
        shared.misses = 0;
    Tally cache = new_cache(counts, scratch);
    if (suits(cache, &shared, guide, slice)) {
        count_slice(cache, &shared, guide, slice);
        return;
    }
#endif
#if BUCKETS == 1
    count_slice(new_tally(counts, scratch, slots, 0), &shared, guide, slice);
#else
    if (ITEM == 0)
        shared.first_record = atomic_add(&counts[slots], slice.tiles);
    SYNC();
    sort_slice(counts, sorted + shared.first_record * RECORD, memory, guide, slice);
#endif
}
