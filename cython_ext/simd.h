/* The only per-CPU code. Kernels compute on a `line`: 16 floats, one cache line, held in one,
 * two or four registers. No load or store needs alignment. */
#ifndef GENSIM_SEMREG_SIMD_H
#define GENSIM_SEMREG_SIMD_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define LINE 16

#if defined(_MSC_VER)
#include <intrin.h>
#define INLINE static __forceinline
#else
#define INLINE static inline __attribute__((always_inline))
#endif

#if defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>

#if defined(__AVX512F__)
#define LANES 16
#define X86(name) _mm512_##name
#define reg_bits _mm512_castps_si512
#define reg_from_bits _mm512_castsi512_ps
#define reg_fma _mm512_fmadd_ps
#define reg_sum _mm512_reduce_add_ps
#define reg_below(a, b) _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ)
typedef __m512 reg;
#else
INLINE float sum4(__m128 x) {
    x = _mm_add_ps(x, _mm_movehl_ps(x, x));
    return _mm_cvtss_f32(_mm_add_ss(x, _mm_shuffle_ps(x, x, 1)));
}
#if defined(__AVX2__)
#define LANES 8
#define X86(name) _mm256_##name
#define reg_bits _mm256_castps_si256
#define reg_from_bits _mm256_castsi256_ps
#define reg_fma _mm256_fmadd_ps
#define reg_sum(x) sum4(_mm_add_ps(_mm256_castps256_ps128(x), _mm256_extractf128_ps(x, 1)))
#define reg_below(a, b) _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ))
typedef __m256 reg;
#else
#define LANES 4
#define X86(name) _mm_##name
#define reg_bits _mm_castps_si128
#define reg_from_bits _mm_castsi128_ps
#define reg_fma(a, b, c) _mm_add_ps(_mm_mul_ps(a, b), c)
#define reg_sum sum4
#define reg_below(a, b) _mm_movemask_ps(_mm_cmplt_ps(a, b))
typedef __m128 reg;
#endif
#endif

#define reg_splat X86(set1_ps)
#define reg_load X86(loadu_ps)
#define reg_store X86(storeu_ps)
#define reg_add X86(add_ps)
#define reg_sub X86(sub_ps)
#define reg_mul X86(mul_ps)
#define reg_div X86(div_ps)
#define reg_min X86(min_ps)
#define reg_max X86(max_ps)
#define reg_sqrt X86(sqrt_ps)
#define reg_to_exponent(x) reg_from_bits(X86(slli_epi32)(reg_bits(x), 23))

INLINE void transpose4(const float *from, ptrdiff_t from_stride, float *to, ptrdiff_t to_stride) {
    __m128 a = _mm_loadu_ps(from), b = _mm_loadu_ps(from + from_stride);
    __m128 c = _mm_loadu_ps(from + 2 * from_stride), d = _mm_loadu_ps(from + 3 * from_stride);
    _MM_TRANSPOSE4_PS(a, b, c, d);
    _mm_storeu_ps(to, a);
    _mm_storeu_ps(to + to_stride, b);
    _mm_storeu_ps(to + 2 * to_stride, c);
    _mm_storeu_ps(to + 3 * to_stride, d);
}

/* Denormal numbers take a slow path on x86. The caller restores the mode that it found. */
INLINE unsigned flush_denormals(void) {
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | 0x8040);
    return mode;
}
INLINE void restore_denormals(unsigned mode) { _mm_setcsr(mode); }

#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>

#define LANES 4
typedef float32x4_t reg;
#define reg_splat vdupq_n_f32
#define reg_load vld1q_f32
#define reg_store vst1q_f32
#define reg_add vaddq_f32
#define reg_sub vsubq_f32
#define reg_mul vmulq_f32
#define reg_div vdivq_f32
#define reg_min vminq_f32
#define reg_max vmaxq_f32
#define reg_sqrt vsqrtq_f32
#define reg_fma(a, b, c) vfmaq_f32(c, a, b)
#define reg_sum vaddvq_f32
#define reg_to_exponent(x) vreinterpretq_f32_u32(vshlq_n_u32(vreinterpretq_u32_f32(x), 23))

INLINE unsigned reg_below(reg a, reg b) {
    const uint32_t bits[LANES] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(vcltq_f32(a, b), vld1q_u32(bits)));
}

INLINE void transpose4(const float *from, ptrdiff_t from_stride, float *to, ptrdiff_t to_stride) {
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) to[j * to_stride + i] = from[i * from_stride + j];
}

INLINE unsigned flush_denormals(void) { return 0; }
INLINE void restore_denormals(unsigned mode) { (void)mode; }

#else
#error "gensim-semreg needs a 64-bit x86 or Arm processor"
#endif

#if defined(_M_X64)
#define FETCH(p, writes, level) _mm_prefetch((const char *)(p), (level) == 3 ? _MM_HINT_T0 : _MM_HINT_T1)
#elif defined(_MSC_VER)
#define FETCH(p, writes, level) __prefetch(p)
#else /* without the empty asm, GCC drops the calls of a function that does nothing but prefetch */
#define FETCH(p, writes, level) __builtin_prefetch(p, writes, level); __asm__ volatile("")
#endif
INLINE void prefetch(const void *p) { FETCH(p, 0, 3); }
INLINE void prefetch_far(const void *p) { FETCH(p, 0, 2); }
/* Takes the line from other cores at once, where a read and then a write would ask them twice. */
INLINE void prefetch_to_write(const void *p) { FETCH(p, 1, 2); }

#define REGS (LINE / LANES)
/* The lines that fill eight registers: enough independent sums to keep the multipliers busy. */
#define TILE (8 / REGS)
#define EACH_REG for (int i = 0; i < REGS; i++)

typedef struct { reg r[REGS]; } line;

INLINE line splat(float x) { line y; EACH_REG y.r[i] = reg_splat(x); return y; }
INLINE line load(const float *p) { line y; EACH_REG y.r[i] = reg_load(p + i * LANES); return y; }
INLINE void store(float *p, line x) { EACH_REG reg_store(p + i * LANES, x.r[i]); }

#define BINARY(name) \
    INLINE line line_##name(line a, line b) { EACH_REG a.r[i] = reg_##name(a.r[i], b.r[i]); return a; }
BINARY(add) BINARY(sub) BINARY(mul) BINARY(div) BINARY(min) BINARY(max)

INLINE line line_sqrt(line x) { EACH_REG x.r[i] = reg_sqrt(x.r[i]); return x; }
INLINE line line_fma(line a, line b, line c) {
    EACH_REG c.r[i] = reg_fma(a.r[i], b.r[i], c.r[i]);
    return c;
}
INLINE float line_sum(line x) {
    for (int i = 1; i < REGS; i++) x.r[0] = reg_add(x.r[0], x.r[i]);
    return reg_sum(x.r[0]);
}

/* A bit for each lane in which a < b. */
INLINE unsigned line_below(line a, line b) {
    unsigned bits = 0;
    EACH_REG bits |= (unsigned)reg_below(a.r[i], b.r[i]) << i * LANES;
    return bits;
}

#if defined(_MSC_VER)
INLINE int lowest_bit(uint64_t x) { unsigned long i; _BitScanForward64(&i, x); return (int)i; }
#else
#define lowest_bit __builtin_ctzll
#endif

INLINE int count_bits(uint64_t x) {
#if defined(__POPCNT__) || (defined(_MSC_VER) && defined(__AVX2__))
    return (int)_mm_popcnt_u64(x);
#else
    x -= x >> 1 & 0x5555555555555555u;
    x = (x & 0x3333333333333333u) + (x >> 2 & 0x3333333333333333u);
    return (int)(((x + (x >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
#endif
}

/* Packed values belong, in order, to the lanes whose bits are set in `stored`. Only the lanes that
 * are `live` too are read or changed. */
#if defined(__AVX512F__)
INLINE __mmask16 first_lanes(unsigned mask) { return (__mmask16)((1u << count_bits(mask)) - 1); }
INLINE line line_unpack(const float *packed, unsigned stored, unsigned live) {
    reg all = _mm512_maskz_expand_ps((__mmask16)stored, _mm512_maskz_loadu_ps(first_lanes(stored), packed));
    line y = {{_mm512_maskz_mov_ps((__mmask16)live, all)}};
    return y;
}
INLINE void line_add_packed(float *packed, unsigned stored, unsigned live, line x) {
    reg steps = _mm512_maskz_compress_ps((__mmask16)stored, _mm512_maskz_mov_ps((__mmask16)live, x.r[0]));
    __mmask16 lanes = first_lanes(stored);
    _mm512_mask_storeu_ps(packed, lanes, reg_add(_mm512_maskz_loadu_ps(lanes, packed), steps));
}
#else
#define EACH_LIVE_LANE for (unsigned below; below = (live - 1) & ~live, live; live &= live - 1)
INLINE line line_unpack(const float *packed, unsigned stored, unsigned live) {
    float lanes[LINE] = {0};
    EACH_LIVE_LANE lanes[count_bits(below)] = packed[count_bits(stored & below)];
    return load(lanes);
}
INLINE void line_add_packed(float *packed, unsigned stored, unsigned live, line x) {
    float lanes[LINE];
    store(lanes, x);
    EACH_LIVE_LANE packed[count_bits(stored & below)] += lanes[count_bits(below)];
}
#endif

/* Finite 16-bit floats as 32-bit ones, in a form that compilers vectorise. */
INLINE void widen(const uint16_t *halves, ptrdiff_t count, float *floats) {
    for (ptrdiff_t i = 0; i < count; i++) {
        uint32_t bits = (uint32_t)(halves[i] & 0x8000) << 16 | (uint32_t)(halves[i] & 0x7FFF) << 13;
        float small;
        memcpy(&small, &bits, sizeof small);
        floats[i] = small * 0x1p112f; /* the difference between the two exponents' biases */
    }
}

/* e^x = 2^n * e^f with n = round(x / ln 2), to a relative 4e-6; x is clamped to [-80, 80]. */
INLINE line line_exp(line x) {
    const line rounder = splat(12582912.0f + 127.0f); /* leaves n + 127 in the low bits */
    x = line_max(line_min(x, splat(80.0f)), splat(-80.0f));
    line power = line_fma(x, splat(1.44269504f), rounder);
    line f = line_fma(line_sub(power, rounder), splat(-0.69314718f), x);
    line series = line_fma(f, splat(1.0f / 120), splat(1.0f / 24));
    series = line_fma(series, f, splat(1.0f / 6));
    series = line_fma(series, f, splat(0.5f));
    series = line_fma(series, f, splat(1.0f));
    series = line_fma(series, f, splat(1.0f));
    EACH_REG power.r[i] = reg_to_exponent(power.r[i]);
    return line_mul(series, power);
}

INLINE line line_sigmoid(line x) {
    return line_div(splat(1.0f), line_add(splat(1.0f), line_exp(line_sub(splat(0.0f), x))));
}

/* 0: baseline only; 1: AVX2 too; 2: AVX-512 too. Call it from the baseline build. */
#if defined(_M_X64)
__declspec(dllimport) int __stdcall IsProcessorFeaturePresent(unsigned long feature);
INLINE int cpu_level(void) { return IsProcessorFeaturePresent(41) ? 2 : !!IsProcessorFeaturePresent(40); }
#elif defined(__x86_64__)
INLINE int cpu_level(void) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return 0;
    if (!__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2")) return 0;
    return __builtin_cpu_supports("avx512f") ? 2 : 1;
}
#else
INLINE int cpu_level(void) { return 0; }
#endif

#endif
