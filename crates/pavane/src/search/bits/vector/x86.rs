//! AVX-512 and AVX2.

use std::arch::x86_64::*;

instruction_set! {
    Avx512: is_x86_feature_detected("avx512f", "avx512vl", "avx512bw", "avx512dq", "avx512vpopcntdq", "bmi1", "bmi2", "lzcnt", "popcnt");
    __m512i, 8, usize::MAX;

    fn splat(word: u64) -> __m512i { _mm512_set1_epi64(word as i64) }
    fn load(words: &[u64]) -> __m512i { _mm512_loadu_si512(words[..8].as_ptr().cast()) }
    fn store(vector: __m512i, words: &mut [u64]) { _mm512_storeu_si512(words[..8].as_mut_ptr().cast(), vector) }
    fn or(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
    fn tally(tally: __m512i, words: __m512i, mask: u64) -> __m512i {
        _mm512_add_epi64(tally, _mm512_popcnt_epi64(_mm512_and_si512(words, _mm512_set1_epi64(mask as i64))))
    }
    fn total(tally: __m512i) -> __m512i { tally }
    fn add(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi64(a, b) }
    fn lesser(a: __m512i, b: __m512i) -> __m512i { _mm512_min_epu64(a, b) }
    fn improve(best: __m512i, sizes: __m512i, place: u64, flags: __m512i, bit: u64) -> __m512i {
        let key = _mm512_or_si512(_mm512_slli_epi64::<16>(sizes), _mm512_set1_epi64(place as i64));
        _mm512_mask_min_epu64(best, _mm512_test_epi64_mask(flags, _mm512_set1_epi64(bit as i64)), best, key)
    }
    fn above(vector: __m512i, limit: i64) -> u32 { _mm512_cmpgt_epi64_mask(vector, _mm512_set1_epi64(limit)).into() }
}

instruction_set! {
    Avx2: is_x86_feature_detected("avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
    __m256i, 4, 31;

    fn splat(word: u64) -> __m256i { _mm256_set1_epi64x(word as i64) }
    fn load(words: &[u64]) -> __m256i { _mm256_loadu_si256(words[..4].as_ptr().cast()) }
    fn store(vector: __m256i, words: &mut [u64]) { _mm256_storeu_si256(words[..4].as_mut_ptr().cast(), vector) }
    fn or(a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
    // Each half of a byte is looked up in a table, and each byte keeps its own sum.
    fn tally(tally: __m256i, words: __m256i, mask: u64) -> __m256i {
        let table = _mm256_set_epi64x(0x0403_0302_0302_0201, 0x0302_0201_0201_0100, 0x0403_0302_0302_0201, 0x0302_0201_0201_0100);
        let mask = _mm256_set1_epi64x(mask as i64);
        let halves = _mm256_set1_epi8(15);
        let low = _mm256_and_si256(words, _mm256_and_si256(mask, halves));
        let high = _mm256_and_si256(_mm256_srli_epi64::<4>(words), _mm256_and_si256(_mm256_srli_epi64::<4>(mask), halves));
        _mm256_add_epi8(tally, _mm256_add_epi8(_mm256_shuffle_epi8(table, low), _mm256_shuffle_epi8(table, high)))
    }
    fn total(tally: __m256i) -> __m256i { _mm256_sad_epu8(tally, _mm256_setzero_si256()) }
    fn add(a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi64(a, b) }
    // The upper half of a key is all ones or all zeros, so the halves can be compared apart.
    fn lesser(a: __m256i, b: __m256i) -> __m256i { _mm256_min_epu32(a, b) }
    fn improve(best: __m256i, sizes: __m256i, place: u64, flags: __m256i, bit: u64) -> __m256i {
        let key = _mm256_or_si256(_mm256_slli_epi64::<16>(sizes), _mm256_set1_epi64x(place as i64));
        let closed = _mm256_cmpeq_epi64(_mm256_and_si256(flags, _mm256_set1_epi64x(bit as i64)), _mm256_setzero_si256());
        _mm256_min_epu32(best, _mm256_or_si256(key, closed))
    }
    fn above(vector: __m256i, limit: i64) -> u32 {
        _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpgt_epi64(vector, _mm256_set1_epi64x(limit)))) as u32
    }
}

operations! {
    ByteSimd for Avx2;

    fn and(a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
    fn select(mask: __m256i, a: __m256i, b: __m256i) -> __m256i { _mm256_blendv_epi8(b, a, mask) }
    fn zip(a: __m256i, b: __m256i) -> [__m256i; 2] { [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)] }
    fn add_bytes(a: __m256i, b: __m256i) -> __m256i { _mm256_adds_epu8(a, b) }
    fn subtract_bytes(a: __m256i, b: __m256i) -> __m256i { _mm256_subs_epu8(a, b) }
    fn least_bytes(a: __m256i, b: __m256i) -> __m256i { _mm256_min_epu8(a, b) }
    fn equal_bytes(a: __m256i, b: __m256i) -> __m256i { _mm256_cmpeq_epi8(a, b) }
}
