// From a value to its position along the range. guide/map.rs explains it, and does the same
// arithmetic: no step depends on how a device rounds.

typedef struct {
    long flip, low, high, origin;
    uint stretch, scale;
    int top_exponent, bias, shift, doubt, last_slot, unused;
} Map;

#define LINEAR_FLOAT(bits) (FLOAT && !LOGARITHMIC && VALUE_BITS == bits)

// Turns a float's bits into an integer that orders as the float does, and back.
#define REFLECT(bits) ((bits) ^ (((bits) >> (WORD_BITS - 1)) & (Word)(ULONG_MAX >> (65 - WORD_BITS))))

// Values meet edges only as keys, so a device may lack doubles and flush subnormals.
INLINE Words keys_of(Map map, Words bits)
{
    return FLOAT ? REFLECT(bits) : bits ^ (Word)map.flip;
}

// The values in fixed point, clamped to the map.
INLINE Words fixed_of(Map map, Words bits)
{
    Word low = map.low, high = map.high;
#if LINEAR_FLOAT(32)
    VECTOR(float) values = VECTOR(as_float)(bits), least = as_float(REFLECT(low)), most = as_float(REFLECT(high));
#if GROUP_SIZE == 1
    // The same as below, but one instruction each on a CPU.
    values = values > least ? values : least;
    values = values < most ? values : most;
#else
    values = fmin(fmax(values, (float4)least), (float4)most);
#endif
    return VECTOR(convert_int)(values * as_float((284 - map.top_exponent) << 23));
#else
    Words keys = min(max(keys_of(map, bits), (Words)low), (Words)high);
#if LINEAR_FLOAT(64)
    Words signs = keys >> 63, magnitudes = keys ^ signs;
    Ints drops = min(map.top_exponent - VECTOR(convert_int)(magnitudes >> 52), (Ints)63);
    return (((magnitudes << 10 & LONG_MAX) | 1L << 62) >> VECTOR(convert_long)(drops)) ^ signs;
#endif
    return keys;
#endif
}

INLINE Ints positions_of(Map map, Words bits)
{
    Uwords distances = as_uwords(fixed_of(map, bits)) - as_uwords((Words)(Word)map.origin);
#if LOGARITHMIC && !FLOAT
    // Like a float: the exponent, then the first bits after the leading one.
    Uwords zeros = clz(distances | 1);
    distances = (WORD_BITS - 1 - zeros) << 24 | (distances | 1) << zeros << 1 >> (WORD_BITS - 24);
#endif
    VECTOR(uint) fractions = VECTOR(convert_uint)(distances << map.stretch >> (WORD_BITS - 32));
#if GROUP_SIZE == 1
    // PoCL does not vectorise mul_hi.
    ulong4 low = (as_ulong4(fractions) & UINT_MAX) * map.scale, high = (as_ulong4(fractions) >> 32) * map.scale;
    return as_int8(low >> 32 | high >> 32 << 32) + map.bias;
#else
    return as_int4(mul_hi(fractions, (uint4)map.scale)) + map.bias;
#endif
}
