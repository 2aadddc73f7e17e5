//! Reads vectors at listed places. These are the innermost loops of the kernels, where bounds checks would double the work.

use std::hint::black_box;
use std::ops::Range;

use super::Vector;

/// Places among vectors, in fours. They are checked once, and not at each use.
#[derive(Default)]
pub(crate) struct Quads {
    /// Each place times 4, the words of the narrowest vector, so that an address takes no shift.
    scaled: Vec<[u32; 4]>,
    /// Every place is below this.
    end: usize,
}

impl Quads {
    pub fn new(mut quads: Vec<[u32; 4]>) -> Self {
        let places = quads.as_flattened_mut();
        let last = places.iter().fold(0, |last, &place| place.max(last));
        assert!(last < u32::MAX / 4, "no board has so many regions");
        places.iter_mut().for_each(|place| *place = place.wrapping_mul(4));
        Self { scaled: quads, end: last as usize + 1 }
    }

    /// The places of these quads.
    #[inline(always)]
    pub fn places(&self, quads: Range<usize>) -> impl Iterator<Item = usize> {
        self.scaled[quads].as_flattened().iter().map(|&scaled| scaled as usize / 4)
    }

    /// For each of these quads, its first place and the four `vectors` at its places.
    #[inline(always)]
    pub fn read<V: Vector>(&self, quads: Range<usize>, vectors: &[V]) -> impl Iterator<Item = (usize, [V; 4])> {
        assert!(self.end <= vectors.len());
        self.scaled[quads].iter().map(|&[a, b, c, d]| {
            // SAFETY: the place is below `end`, and so within `vectors`.
            let at = |scaled: u32| unsafe { *vectors.as_ptr().byte_add(scaled as usize * (size_of::<V>() / 4)) };
            (a as usize / 4, [at(a), at(b), at(c), at(d)])
        })
    }

    /// Sets `lanes` in the `vectors` at the places of these quads, up to the first quad that begins below `least`.
    #[inline(always)]
    pub fn set_lanes<V: Vector>(&self, quads: Range<usize>, least: usize, vectors: &mut [V], lanes: V) {
        assert!(self.end <= vectors.len());
        for &quad in &self.scaled[quads] {
            if (quad[0] as usize) < least * 4 {
                break;
            }
            for scaled in quad {
                // SAFETY: as in `read`.
                let vector = unsafe { &mut *vectors.as_mut_ptr().byte_add(scaled as usize * (size_of::<V>() / 4)) };
                *vector = *vector | lanes;
            }
        }
    }
}

/// Finds the AND of any subset of up to 64 vectors, with one lookup for every four.
pub(crate) struct AndTable<'a, V>(pub &'a mut [V; 256]);

impl<V: Vector> AndTable<'_, V> {
    /// Takes the first `NIBBLES` times four of `vectors`.
    #[inline(always)]
    pub fn fill<const NIBBLES: usize>(&mut self, vectors: &[V]) {
        let entries = self.0.as_chunks_mut::<16>().0;
        for (entries, &[a, b, c, d]) in entries.iter_mut().zip(&vectors.as_chunks::<4>().0[..NIBBLES]) {
            let (low, high) = ([V::all(), a, b, a & b], [V::all(), c, d, c & d]);
            for (value, entry) in entries.iter_mut().enumerate() {
                *entry = low[value % 4] & high[value / 4];
            }
        }
    }

    /// The AND of `lanes` and of the vectors that have their bit in the first `NIBBLES` nibbles of `subset`.
    #[inline(always)]
    pub fn and<const NIBBLES: usize>(&self, lanes: V, subset: u64) -> V {
        const HIGH_NIBBLES: u64 = 0xF0F0_F0F0_F0F0_F0F0;
        const { assert!(NIBBLES <= 16) };
        // Loading a byte takes one instruction, and cutting a nibble out of a register takes three.
        let bytes = [(subset << 4 & HIGH_NIBBLES).to_le_bytes(), (subset & HIGH_NIBBLES).to_le_bytes()];
        let (bytes, mut halves) = (black_box(&bytes), [lanes, V::all()]);
        for nibble in 0..NIBBLES {
            let offset = usize::from(bytes[nibble % 2][nibble / 2]) * (size_of::<V>() / 16);
            // SAFETY: the byte is 16 times a number below 16, so this is one of the 16 entries of the nibble.
            halves[nibble % 2] = halves[nibble % 2] & unsafe { *self.0.as_ptr().add(nibble * 16).byte_add(offset) };
        }
        halves[0] & halves[1]
    }
}
