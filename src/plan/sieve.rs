//! Tests of one creature's own record, which need no program to run.

use super::layout::creature;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sieve {
    /// A bit for each profile that passes, and for each status.
    pub profiles: u64,
    pub statuses: u32,
    pub meshes: Vec<Mesh>,
}

/// Whether so many times one cell, less so many times another, is `low` or up to `span` more. It counts on from the
/// highest number to the lowest.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mesh {
    pub offsets: [usize; 2],
    pub times: [i64; 2],
    pub low: i64,
    pub span: u64,
}

impl Sieve {
    /// Everyone passes.
    pub const OPEN: Self = Self { profiles: !0, statuses: !0, meshes: Vec::new() };

    #[inline(always)]
    pub fn passes(&self, cells: &[i32], who: usize) -> bool {
        let record = &cells[who..];
        for Mesh { offsets: [first, second], times, low, span } in &self.meshes {
            let value = i64::from(record[*first]) * times[0] - i64::from(record[*second]) * times[1];
            if (value - low) as u64 > *span {
                return false;
            }
        }
        self.statuses >> (record[creature::STATUS] & 31) & 1 != 0
            && self.profiles >> (record[creature::PROFILE] & 63) & 1 != 0
    }
}
