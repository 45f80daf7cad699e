// The operations of lanes_portable.h in AVX2. Nothing here is fused or approximate, because those
// instructions round differently.
#ifndef RW_RENDER_LANES_AVX2_H
#define RW_RENDER_LANES_AVX2_H

#include <immintrin.h>

#include "render/canvas.h"

typedef __m256 floats;
typedef __m256i ints;

LANE_FUNCTION floats repeat(float value) {
    return _mm256_set1_ps(value);
}

LANE_FUNCTION ints repeat_int(int32_t value) {
    return _mm256_set1_epi32(value);
}

LANE_FUNCTION floats load(const float *values) {
    return _mm256_loadu_ps(values);
}

LANE_FUNCTION ints load_ints(const int32_t *values) {
    return _mm256_loadu_si256((const __m256i_u *)values);
}

LANE_FUNCTION void store(float *values, floats a) {
    _mm256_storeu_ps(values, a);
}

LANE_FUNCTION void store_ints(int32_t *values, ints a) {
    _mm256_storeu_si256((__m256i_u *)values, a);
}

LANE_FUNCTION void store_colors(uint8_t *bytes, ints colors) {
    __m128i squeeze = _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1);
    ints halves = _mm256_shuffle_epi8(colors, _mm256_broadcastsi128_si256(squeeze));
    ints packed = _mm256_permutevar8x32_epi32(halves, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 3, 7));
    _mm_storeu_si128((__m128i_u *)bytes, _mm256_castsi256_si128(packed));
    _mm_storel_epi64((__m128i_u *)(bytes + 16), _mm256_extracti128_si256(packed, 1));
}

// The mask keeps the loads from reading past the end of a point.
LANE_FUNCTION floats load_point_pair(const rw_vec3 *low, const rw_vec3 *high) {
    __m128i three = _mm_setr_epi32(-1, -1, -1, 0);
    return _mm256_set_m128(_mm_maskload_ps(&high->x, three), _mm_maskload_ps(&low->x, three));
}

LANE_FUNCTION void load_points(const rw_vec3 *const points[RW_LANES], floats *x, floats *y,
                               floats *z) {
    floats a = load_point_pair(points[0], points[4]), b = load_point_pair(points[1], points[5]);
    floats c = load_point_pair(points[2], points[6]), d = load_point_pair(points[3], points[7]);
    floats first = _mm256_unpacklo_ps(a, b), second = _mm256_unpacklo_ps(c, d);
    *x = _mm256_shuffle_ps(first, second, 0x44);
    *y = _mm256_shuffle_ps(first, second, 0xee);
    *z = _mm256_shuffle_ps(_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d), 0x44);
}

LANE_FUNCTION ints repeat_pair(const void *pairs, size_t size, uint32_t place) {
    return _mm256_broadcastq_epi64(
        _mm_loadl_epi64((const __m128i_u *)((const char *)pairs + size * place)));
}

// Loads eight bytes from each place, counted in steps of `size`, and parts their halves. These are
// plain loads, because the gather instructions are slow on many processors.
LANE_FUNCTION void load_pairs(const void *pairs, size_t size, const int32_t places[RW_LANES],
                              ints *firsts, ints *seconds) {
    floats halves[2];
    for (size_t half = 0; half < 2; half++) {
        const int32_t *at = places + 2 * half;
        ints low = _mm256_blend_epi32(repeat_pair(pairs, size, (uint32_t)at[0]),
                                      repeat_pair(pairs, size, (uint32_t)at[1]), 0x0c);
        ints high = _mm256_blend_epi32(repeat_pair(pairs, size, (uint32_t)at[4]),
                                       repeat_pair(pairs, size, (uint32_t)at[5]), 0xc0);
        halves[half] = _mm256_castsi256_ps(_mm256_blend_epi32(low, high, 0xf0));
    }
    *firsts = _mm256_castps_si256(_mm256_shuffle_ps(halves[0], halves[1], 0x88));
    *seconds = _mm256_castps_si256(_mm256_shuffle_ps(halves[0], halves[1], 0xdd));
}

// Keeps the compiler from picking lanes out of a register, which is slower than loading them.
LANE_FUNCTION void spill(int32_t places[RW_LANES], ints a) {
    store_ints(places, a);
    __asm__("" : "+m"(*(int32_t (*)[RW_LANES])places));
}

LANE_FUNCTION void load_paints(const rw_pixel_paint *paints, ints indices, ints *colors,
                               ints *ids) {
    int32_t at[RW_LANES];
    spill(at, indices);
    load_pairs(paints, sizeof *paints, at, colors, ids);
}

LANE_FUNCTION ints look_up_two(const uint32_t *table, const int32_t places[2]) {
    return _mm256_blend_epi32(repeat_int((int32_t)table[(uint32_t)places[0]]),
                              repeat_int((int32_t)table[(uint32_t)places[1]]), 0xaa);
}

LANE_FUNCTION ints look_up(const uint32_t *table, const int32_t places[RW_LANES]) {
    ints low = _mm256_blend_epi32(look_up_two(table, places), look_up_two(table, places + 2), 0xcc);
    ints high =
        _mm256_blend_epi32(look_up_two(table, places + 4), look_up_two(table, places + 6), 0xcc);
    return _mm256_blend_epi32(low, high, 0xf0);
}

LANE_FUNCTION void look_up_pairs(const uint32_t *table, ints places, ints *firsts, ints *seconds) {
    int32_t at[RW_LANES];
    spill(at, places);
    load_pairs(table, sizeof *table, at, firsts, seconds);
}

LANE_FUNCTION floats add(floats a, floats b) {
    return _mm256_add_ps(a, b);
}

LANE_FUNCTION floats subtract(floats a, floats b) {
    return _mm256_sub_ps(a, b);
}

LANE_FUNCTION floats multiply(floats a, floats b) {
    return _mm256_mul_ps(a, b);
}

LANE_FUNCTION floats divide(floats a, floats b) {
    return _mm256_div_ps(a, b);
}

LANE_FUNCTION floats magnitude(floats a) {
    return _mm256_andnot_ps(repeat(-0.0f), a);
}

LANE_FUNCTION floats fraction(floats a) {
    return subtract(a, _mm256_floor_ps(a));
}

LANE_FUNCTION floats square_root(floats a) {
    return _mm256_sqrt_ps(magnitude(a));
}

LANE_FUNCTION floats minimum(floats a, floats b) {
    return _mm256_min_ps(a, b);
}

LANE_FUNCTION floats maximum(floats a, floats b) {
    return _mm256_max_ps(a, b);
}

LANE_FUNCTION float smallest_lane(floats a) {
    __m128 four = _mm_min_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    __m128 two = _mm_min_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_min_ss(two, _mm_movehdup_ps(two)));
}

LANE_FUNCTION ints truncate_to_ints(floats a) {
    return _mm256_cvttps_epi32(a);
}

LANE_FUNCTION floats to_floats(ints a) {
    return _mm256_cvtepi32_ps(a);
}

LANE_FUNCTION ints to_bits(floats a) {
    return _mm256_castps_si256(a);
}

LANE_FUNCTION floats from_bits(ints bits) {
    return _mm256_castsi256_ps(bits);
}

LANE_FUNCTION ints is_less(floats a, floats b) {
    return to_bits(_mm256_cmp_ps(a, b, _CMP_LT_OQ));
}

LANE_FUNCTION ints is_at_most(floats a, floats b) {
    return to_bits(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}

LANE_FUNCTION ints is_less_int(ints a, ints b) {
    return _mm256_cmpgt_epi32(b, a);
}

LANE_FUNCTION ints is_equal_int(ints a, ints b) {
    return _mm256_cmpeq_epi32(a, b);
}

LANE_FUNCTION ints both(ints a, ints b) {
    return _mm256_and_si256(a, b);
}

LANE_FUNCTION ints either(ints a, ints b) {
    return _mm256_or_si256(a, b);
}

LANE_FUNCTION ints add_ints(ints a, ints b) {
    return _mm256_add_epi32(a, b);
}

LANE_FUNCTION ints subtract_ints(ints a, ints b) {
    return _mm256_sub_epi32(a, b);
}

LANE_FUNCTION ints greater_ints(ints a, ints b) {
    return _mm256_max_epi32(a, b);
}

LANE_FUNCTION ints look_up_nearby(const int32_t *table, int count, ints places) {
    ints later = subtract_ints(places, repeat_int(count - RW_LANES));
    return _mm256_blendv_epi8(
        _mm256_permutevar8x32_epi32(load_ints(table + count - RW_LANES), later),
        _mm256_permutevar8x32_epi32(load_ints(table), places),
        is_less_int(places, repeat_int(RW_LANES)));
}

LANE_FUNCTION ints shift_each_left(ints a, ints bits) {
    return _mm256_sllv_epi32(a, bits);
}

LANE_FUNCTION ints shift_each_right(ints a, ints bits) {
    return _mm256_srlv_epi32(a, bits);
}

LANE_FUNCTION ints shift_right(ints a, int bits) {
    return _mm256_srli_epi32(a, bits);
}

LANE_FUNCTION floats choose(ints mask, floats chosen, floats otherwise) {
    return _mm256_blendv_ps(otherwise, chosen, from_bits(mask));
}

LANE_FUNCTION ints choose_int(ints mask, ints chosen, ints otherwise) {
    return to_bits(choose(mask, from_bits(chosen), from_bits(otherwise)));
}

LANE_FUNCTION unsigned mask_bits(ints mask) {
    return (unsigned)_mm256_movemask_ps(from_bits(mask));
}

LANE_FUNCTION int first_lane(unsigned bits) {
    return __builtin_ctz(bits);
}

LANE_FUNCTION ints dim_colors(ints colors, ints brightness) {
    ints red_blue = _mm256_mullo_epi32(both(colors, repeat_int(0xff00ff)), brightness);
    ints green = _mm256_mullo_epi16(_mm256_srli_epi16(colors, 8), brightness);
    return either(_mm256_srli_epi16(red_blue, 8), both(green, repeat_int(0xff00)));
}

// Half of the lanes, with 16 bits for each channel. The rows have their two colours interleaved.
LANE_FUNCTION ints mix_half(ints top, ints bottom, ints across, ints down, ints tints) {
    top = _mm256_maddubs_epi16(top, across);
    bottom = _mm256_maddubs_epi16(bottom, across);
    ints fine = _mm256_add_epi16(top, _mm256_mulhrs_epi16(_mm256_sub_epi16(bottom, top), down));
    return _mm256_mulhrs_epi16(_mm256_mulhi_epu16(fine, tints), _mm256_set1_epi16(1 << 9));
}

// `tops` and `bottoms` each have the lower half of the lanes, and then the higher.
LANE_FUNCTION ints mix_halves(const ints tops[2], const ints bottoms[2], ints across, ints down,
                              ints tints) {
    const int64_t lane = 0x0404040404040404, first = 0x0100010001000100;
    ints low = _mm256_setr_epi64x(first, first + lane, first, first + lane);
    ints high = _mm256_add_epi64(low, _mm256_set1_epi64x(2 * lane));
    across = either(subtract_ints(repeat_int(64), across), _mm256_slli_epi32(across, 8));
    down = _mm256_slli_epi32(down, 9);
    tints = both(tints, repeat_int(0xffffff));
    return _mm256_packus_epi16(
        mix_half(tops[0], bottoms[0], _mm256_shuffle_epi8(across, low),
                 _mm256_shuffle_epi8(down, low), _mm256_unpacklo_epi8(tints, tints)),
        mix_half(tops[1], bottoms[1], _mm256_shuffle_epi8(across, high),
                 _mm256_shuffle_epi8(down, high), _mm256_unpackhi_epi8(tints, tints)));
}

LANE_FUNCTION ints mix_colors(const ints corners[4], ints across, ints down, ints tints) {
    ints tops[2] = {_mm256_unpacklo_epi8(corners[0], corners[1]),
                    _mm256_unpackhi_epi8(corners[0], corners[1])};
    ints bottoms[2] = {_mm256_unpacklo_epi8(corners[2], corners[3]),
                       _mm256_unpackhi_epi8(corners[2], corners[3])};
    return mix_halves(tops, bottoms, across, down, tints);
}

// Those of a lane, and of the one four further on.
LANE_FUNCTION ints load_squares(const rw_texel_square *table, const int32_t *place) {
    return _mm256_set_m128i(_mm_loadu_si128((const __m128i_u *)(table + (uint32_t)place[4])),
                            _mm_loadu_si128((const __m128i_u *)(table + (uint32_t)place[0])));
}

LANE_FUNCTION ints mix_stored_squares(const rw_texel_square *table, const int32_t places[RW_LANES],
                                      ints across, ints down, ints tints) {
    ints tops[2], bottoms[2];
    for (size_t half = 0; half < 2; half++) {
        ints even = load_squares(table, places + 2 * half),
             odd = load_squares(table, places + 2 * half + 1);
        tops[half] = _mm256_unpacklo_epi64(even, odd);
        bottoms[half] = _mm256_unpackhi_epi64(even, odd);
    }
    return mix_halves(tops, bottoms, both(across, repeat_int(63)), both(down, repeat_int(63)),
                      tints);
}

typedef struct ink {
    ints tint, red_blue, green;
} ink;

LANE_FUNCTION ink make_ink(int32_t tint, const int32_t losses[3]) {
    return (ink){repeat_int(tint), repeat_int(losses[0] | losses[2] << 16), repeat_int(losses[1])};
}

// Rearranges the bytes of each lane alike. A place of 0x80 gives zero.
LANE_FUNCTION ints pick_bytes(ints a, uint32_t places) {
    ints starts = _mm256_setr_epi32(0, 0x04040404, 0x08080808, 0x0c0c0c0c, 0, 0x04040404,
                                    0x08080808, 0x0c0c0c0c);
    return _mm256_shuffle_epi8(a, add_ints(starts, repeat_int((int32_t)places)));
}

// 64 less the fraction, and then the fraction, in the bytes that `places` and `wholes` say.
LANE_FUNCTION ints weigh(ints fractions, uint32_t places, int32_t wholes) {
    ints repeated = pick_bytes(both(fractions, repeat_int(63)), places);
    return _mm256_abs_epi8(_mm256_sub_epi8(repeated, repeat_int(wholes)));
}

LANE_FUNCTION ints mix_shades(ints corners, ints across, ints down, ink with) {
    ints rows = _mm256_maddubs_epi16(corners, weigh(across, 0, 0x00400040));
    ints shade = pick_bytes(_mm256_madd_epi16(rows, weigh(down, 0x80008000, 0x40)), 0x02010201);
    ints green = _mm256_slli_epi16(_mm256_mulhrs_epi16(shade, with.green), 8);
    return subtract_ints(with.tint, either(_mm256_mulhrs_epi16(shade, with.red_blue), green));
}

#endif
