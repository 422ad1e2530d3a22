//! Runs one automaton over several stretches of lines side by side.
//!
//! A pattern with no literal to look for is matched a byte at a time, and each step waits for the one before. Steps in
//! different stretches do not wait for each other, so a core takes several in the time of one.

use std::ops::Range;
use std::sync::Arc;

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::primitives::StateID;
use regex_automata::util::start;
use regex_syntax::hir::Hir;

use crate::format::{Records, lines};

pub const LANES: usize = 4;
/// A larger automaton takes too long to build, and would not stay in the cache.
const MOST_BYTES: usize = 256 << 10;

/// A line, and where a match in it ends.
type Match = (Range<usize>, usize);

#[derive(Clone)]
pub struct Lanes {
    automaton: Arc<dense::DFA<Vec<u32>>>,
    line_start: StateID,
    found: [Vec<Match>; LANES],
}

impl Lanes {
    /// `None` if the pattern needs too large an automaton, or has a Unicode word boundary.
    pub fn new(hir: &Hir) -> Option<Self> {
        let bytewise = thompson::Config::new().utf8(false).which_captures(WhichCaptures::None);
        let nfa = thompson::Compiler::new().configure(bytewise).build_from_hir(hir).ok()?;
        let config = dense::Config::new().start_kind(StartKind::Unanchored).accelerate(false);
        let config = config.dfa_size_limit(Some(MOST_BYTES)).determinize_size_limit(Some(4 * MOST_BYTES));
        let automaton = dense::Builder::new().configure(config).build_from_nfa(&nfa).ok()?;
        let line_start = automaton.start_state(&start::Config::new().look_behind(Some(b'\n'))).ok()?;
        Some(Self { automaton: Arc::new(automaton), line_start, found: Default::default() })
    }

    /// Searches each part, which is whole lines, until one of them ends. Gives each part's matches and what is left of it.
    pub fn run(
        &mut self,
        records: Records,
        parts: [Range<usize>; LANES],
    ) -> impl Iterator<Item = (&[Match], Range<usize>)> {
        let (automaton, bytes) = (self.automaton.as_ref().as_ref(), records.bytes);
        self.found.iter_mut().for_each(Vec::clear);
        let mut states = [self.line_start; LANES];
        // For each lane, the next byte, and the start of the line after the last match.
        let mut next = parts.clone().map(|part| part.start);
        let mut floors = next;
        while let Some(steps @ 1..) = (0..LANES).map(|lane| parts[lane].end.saturating_sub(next[lane])).min() {
            let ahead = next.map(|at| &bytes[at..][..steps]);
            let mut taken = 0;
            while taken < steps {
                states = std::array::from_fn(|lane| automaton.next_state(states[lane], ahead[lane][taken]));
                taken += 1;
                if states.iter().any(|state| automaton.is_special_state(*state)) {
                    break;
                }
            }
            for lane in 0..LANES {
                next[lane] += taken;
                // A match shows one byte after its end.
                if automaton.is_match_state(states[lane]) {
                    let (line, after) = lines::around(records, floors[lane], next[lane] - 1);
                    self.found[lane].push((line, next[lane] - 1));
                    (next[lane], floors[lane], states[lane]) = (after, after, self.line_start);
                }
            }
        }
        let rest = move |lane: usize| {
            let unfinished = bytes.get(floors[lane]..next[lane]).and_then(|seen| memchr::memrchr(b'\n', seen));
            unfinished.map_or(floors[lane], |at| floors[lane] + at + 1)..parts[lane].end
        };
        self.found.iter().enumerate().map(move |(lane, found)| (&found[..], rest(lane)))
    }
}
