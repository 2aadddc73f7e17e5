//! Sorts a layer as a k-d tree, so that like states lie together and a state comes before those that it contains.

use super::BLOCK;
use super::block::SiftBlock;
use crate::fixed::layer::{known, with_stride};
use crate::fixed::team::Team;
use crate::vector::{Kernel, Vector};

/// The states that vote on the region to split by.
const SAMPLE: usize = 64;

/// Splits `rows` into blocks and sifts each. The states kept come first, and this returns how many words they take.
pub(super) fn sift_in_blocks(rows: &mut [u64], stride: usize, team: Team<'_>) -> usize {
    let count = rows.len() / stride;
    if count < 2 {
        return rows.len();
    }
    if count <= BLOCK {
        return team.path.run(SiftBlock { rows, stride });
    }
    if team.budget.is_spent() {
        return rows.len();
    }
    let middle = match team.path.run(Split { rows, stride }) {
        // The sample held one state over and over. Halving may miss some pruning, and nothing else.
        middle if middle == 0 || middle == rows.len() => count / 2 * stride,
        middle => middle,
    };
    let (with, without) = rows.split_at_mut(middle);
    let (with, without) =
        team.join(count > 4 * BLOCK, || sift_in_blocks(with, stride, team), || sift_in_blocks(without, stride, team));
    rows.copy_within(middle..middle + without, with);
    with + without
}

/// Moves the states that hold some region, about half of them, to the front. Returns how many words they take.
struct Split<'a> {
    rows: &'a mut [u64],
    stride: usize,
}

impl Kernel for Split<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<V: Vector>(self) -> usize {
        let Self { rows, stride } = self;
        let step = rows.len() / stride / SAMPLE * stride;
        let mut best = (u32::MAX, 0);
        for first in (1..stride).step_by(V::WORDS) {
            let (mut sample, words) = ([V::none(); SAMPLE], V::WORDS.min(stride - first));
            for (vector, row) in sample.iter_mut().zip(rows.chunks(step)) {
                for word in 0..words {
                    vector.words_mut()[word] = row[first + word];
                }
            }
            V::transpose(&mut sample);
            for word in 0..words {
                for (bit, holders) in sample.iter().enumerate() {
                    let imbalance = holders.words()[word].count_ones().abs_diff(SAMPLE as u32 / 2);
                    best = best.min((imbalance, (first + word) * 64 + bit));
                }
            }
        }
        with_stride!(stride, partition(rows, stride, best.1))
    }
}

/// `bit` counts from the start of a row, its tag included.
#[inline(always)]
fn partition<const N: usize>(rows: &mut [u64], stride: usize, bit: usize) -> usize {
    let (stride, mut front) = (known::<N>(stride), 0);
    for at in (0..rows.len()).step_by(stride) {
        let holds = (rows[at + bit / 64] >> (bit % 64)) as usize & 1;
        // Swapping every row avoids a branch that is a coin toss.
        for word in 0..stride {
            rows.swap(front + word, at + word);
        }
        front += holds * stride;
    }
    front
}
