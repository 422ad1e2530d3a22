//! The commonest keys of a finished tally.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use chokepoint_report::{Ranked, Tally};

use super::table::Table;

/// A longer key is counted in full, and reported as this much of it and an ellipsis.
const SHOWN_KEY: usize = 64 << 10;

/// The `top` keys of these tables, which have no key in common, by one of their counters.
pub fn rank(tables: &[&Table], counter: usize, top: usize) -> Tally {
    // The worst of the best so far is on top, to be compared and thrown out.
    let (mut best, mut distinct) = (BinaryHeap::<(Reverse<u64>, Vec<u8>)>::new(), 0);
    let mut consider = |key: &[u8], count| {
        // Among millions of keys that come once each, the first byte settles nearly every tie.
        let beats = |(worst, its_key): &(_, Vec<u8>)| (count, key.first(), key) < (*worst, its_key.first(), its_key);
        if best.len() < top || best.peek().is_some_and(beats) {
            best.push((count, key[..key.len().min(SHOWN_KEY + 1)].to_vec()));
            if best.len() > top {
                best.pop();
            }
        }
        distinct += 1;
    };
    for table in tables {
        table.each_key(|key, counts| {
            if counts[counter] > 0 {
                consider(key, Reverse(counts[counter]));
            }
        });
    }
    let ranked = |(Reverse(count), key): (_, Vec<u8>)| {
        let cut = if key.len() > SHOWN_KEY { "…" } else { "" };
        Ranked { key: String::from_utf8_lossy(&key[..key.len().min(SHOWN_KEY)]).into_owned() + cut, count }
    };
    Tally { distinct, top: best.into_sorted_vec().into_iter().map(ranked).collect() }
}
