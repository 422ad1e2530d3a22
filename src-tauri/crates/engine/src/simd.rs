//! The few vector operations that the kernels share. Each is written once, for every CPU.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, mask8x64, u8x32, u8x64, u32x16};

/// The kernels look at this many bytes at a time, as one bit each of a `u64`.
pub const BLOCK: usize = 64;

/// The vector instructions to use: the best that this CPU has, unless `CHOKEPOINT_VECTORS` names a lower set.
pub fn level() -> Level {
    static CHOSEN: LazyLock<Level> = LazyLock::new(|| {
        let wanted = std::env::var("CHOKEPOINT_VECTORS").unwrap_or_default();
        levels().into_iter().find(|(name, _)| *name == wanted).map_or_else(Level::new, |(_, level)| level)
    });
    *CHOSEN
}

/// Every set of vector instructions that this CPU has, by name, best first.
pub fn levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let known = [
        best.as_avx512().map(|simd| ("avx512", simd.level())),
        best.as_avx2().map(|simd| ("avx2", simd.level())),
        best.as_sse4_2().map(|simd| ("sse4.2", simd.level())),
        best.as_sse2().map(|simd| ("sse2", simd.level())),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let known = [Some((if cfg!(target_arch = "aarch64") { "neon" } else { "portable" }, best))];
    known.into_iter().flatten().collect()
}

/// The name of [`level`].
pub fn vectors() -> &'static str {
    let chosen = std::mem::discriminant(&level());
    levels().into_iter().find(|(_, level)| std::mem::discriminant(level) == chosen).map_or("portable", |(name, _)| name)
}

/// Gives a closure a place for `#[inline(always)]`, without which it is compiled for the baseline CPU and called.
#[inline(always)]
pub fn inlined<F>(closure: F) -> F {
    closure
}

/// 64 bytes in vector registers.
#[derive(Clone, Copy)]
pub struct Block<S: Simd>(u8x64<S>);

impl<S: Simd> Block<S> {
    /// The bytes from `at`, filled up with `pad` past the end of `data`.
    #[inline(always)]
    pub fn at(simd: S, data: &[u8], at: usize, pad: u8) -> Self {
        match data.get(at..).and_then(<[u8]>::first_chunk) {
            Some(bytes) => Self::of(simd, bytes),
            None => Self::of(simd, &padded(data, at, pad)),
        }
    }

    #[inline(always)]
    pub fn of(simd: S, bytes: &[u8; BLOCK]) -> Self {
        Self(u8x64::load_array_ref(simd, bytes))
    }

    #[inline(always)]
    pub fn eq(self, byte: u8) -> u64 {
        self.0.simd_eq(byte).to_bitmask()
    }

    #[inline(always)]
    pub fn either(self, one: u8, other: u8) -> u64 {
        (self.0.simd_eq(one) | self.0.simd_eq(other)).to_bitmask()
    }

    /// CR and LF, with one comparison: each byte looks itself up in a table that holds nothing else.
    #[inline(always)]
    pub fn newlines(self) -> u64 {
        let table = u8x64::from_fn(self.0.simd, |lane| if lane % 16 == 13 { b'\r' } else { b'\n' });
        table.swizzle_dyn_within_blocks(self.0).simd_eq(self.0).to_bitmask()
    }

    #[inline(always)]
    pub fn blanks(self) -> u64 {
        self.eq(b' ') | self.at_most(b'\r') & !self.at_most(b'\t' - 1)
    }

    #[inline(always)]
    pub fn at_most(self, byte: u8) -> u64 {
        self.0.simd_le(byte).to_bitmask()
    }
}

#[cold]
#[inline(never)]
pub fn padded<const N: usize>(data: &[u8], at: usize, pad: u8) -> [u8; N] {
    let (mut bytes, rest) = ([pad; N], data.get(at..).unwrap_or_default());
    bytes[..rest.len()].copy_from_slice(rest);
    bytes
}

/// The 32 bytes from `at`, filled up with `pad` past the end of `data`. For looking at one short token.
#[inline(always)]
pub fn window<S: Simd>(simd: S, data: &[u8], at: usize, pad: u8) -> u8x32<S> {
    match data.get(at..).and_then(<[u8]>::first_chunk) {
        Some(bytes) => u8x32::load_array_ref(simd, bytes),
        None => u8x32::load_array(simd, padded(data, at, pad)),
    }
}

/// The bits below bit `count`; all of them from 64 on.
#[inline(always)]
pub fn below(count: usize) -> u64 {
    if count >= BLOCK { !0 } else { (1 << count) - 1 }
}

/// Each bit becomes the parity of the bits up to and including it.
#[inline(always)]
pub fn prefix_xor(mut bits: u64) -> u64 {
    for shift in [1, 2, 4, 8, 16, 32] {
        bits ^= bits << shift;
    }
    bits
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        at
    })
}

/// Writes `base` plus the position of each set bit to the start of `out`, and leaves rubbish after them.
/// It works in fixed groups, because a branch for each bit would be mispredicted in every block.
#[inline(always)]
pub fn positions<S: Simd>(simd: S, mut bits: u64, base: u32, out: &mut [u32; BLOCK]) {
    let count = bits.count_ones() as usize;
    if has_compress(simd) {
        // Merging, because on AMD the form that zeroes waits for the last use of its register.
        let lanes = u8x64::from_fn(simd, |lane| lane as u8);
        let packed = lanes.compress_merge(mask8x64::from_bitmask(simd, bits), lanes);
        let packed = packed.as_array().as_chunks::<16>().0;
        let mut widen = |group: usize| {
            (u32x16::from_fn(simd, |lane| u32::from(packed[group][lane])) + base)
                .store_array(&mut out.as_chunks_mut().0[group]);
        };
        widen(0);
        if count > 16 {
            widen(1);
            if count > 32 {
                widen(2);
                widen(3);
            }
        }
        return;
    }
    let mut fill = |slots: &mut [u32]| {
        for slot in slots {
            *slot = base.wrapping_add(bits.trailing_zeros());
            // Keeps the compiler from gathering these into one vector, which costs more than the stores.
            std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::Release);
            bits &= bits.wrapping_sub(1);
        }
    };
    fill(&mut out[..10]);
    let mut done = 10;
    while done < count {
        fill(&mut out[done..done + 6]);
        done += 6;
    }
}

/// Starts to bring the memory at any address into the cache.
#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch<T>(address: *const T) {
    // SAFETY: a prefetch is a hint that never faults, and every x86-64 CPU has it.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    // SAFETY: as above, for every ARM64 CPU.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}

/// Whether packing the chosen bytes of a vector is one instruction.
#[inline(always)]
fn has_compress<S: Simd>(_simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    return _simd.level().as_avx512().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_agree_with_a_bit_by_bit_walk_at_every_level() {
        let mut random = fastrand::Rng::with_seed(1);
        for (name, level) in levels() {
            for thinning in (0..400).map(|round| round % 5) {
                let bits = (0..thinning).fold(!0, |bits, _| bits & random.u64(..));
                let mut out = [0; BLOCK];
                fearless_simd::dispatch!(level, simd => positions(simd, bits, 640, &mut out));
                let expected: Vec<_> = (0..64).filter(|bit| bits >> bit & 1 == 1).map(|bit| 640 + bit).collect();
                assert_eq!(out[..expected.len()], expected, "{name}");
            }
        }
    }
}
