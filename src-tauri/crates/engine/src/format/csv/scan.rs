//! The CSV kernel: sorts bytes, 64 at a time, into bit masks of the separators that stand outside quotes.

use fearless_simd::Simd;

use crate::simd::{BLOCK, Block, ones, prefix_xor};

/// The blocks that are sorted at once. Each step runs over all of them before the next, as a short loop of its own
/// that the compiler turns into vector code.
pub const GROUP: usize = 64;

/// Where the reader stands between two bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    CellStart,
    InBareCell,
    InQuotes,
    /// After a quote that either closes the cell or is the first of a pair.
    AfterQuote,
}

impl From<u8> for Place {
    fn from(state: u8) -> Self {
        [Self::CellStart, Self::InBareCell, Self::InQuotes, Self::AfterQuote][usize::from(state)]
    }
}

#[derive(Clone, Copy)]
pub struct Marks {
    /// Delimiters and newlines.
    pub separators: u64,
    /// CR and LF alike.
    pub newlines: u64,
    pub quotes: u64,
}

impl Marks {
    /// Whether inside quotes or not.
    #[inline(always)]
    pub fn of<S: Simd>(block: Block<S>, delimiter: u8) -> Self {
        let newlines = block.either(b'\n', b'\r');
        Self { separators: newlines | block.eq(delimiter), newlines, quotes: block.eq(b'"') }
    }
}

/// What the quotes of one block come to.
pub struct Quoting {
    pub inside: u64,
    /// Text straight after a closing quote.
    pub faults: u64,
}

impl Place {
    /// Reads the quotes of a block of which the first `len` bytes are input and the rest are not quotes, and moves past it.
    #[inline(always)]
    pub fn step(&mut self, marks: Marks, len: usize) -> Quoting {
        let Marks { separators, mut quotes, .. } = marks;
        let (closed, may_open) = (*self == Self::AfterQuote, matches!(self, Self::CellStart | Self::AfterQuote));
        // By parity each quote opens or closes. That holds up to the first one that would open in the middle of a
        // cell. It is plain text instead, so dropping it flips the parity of all that follows.
        let mut inside = prefix_xor(quotes) ^ u64::from(*self == Self::InQuotes).wrapping_neg();
        let closing = loop {
            let closing = quotes & !inside;
            let strays = quotes & inside & !((separators | closing) << 1 | u64::from(may_open));
            if strays == 0 {
                break closing;
            }
            let onward = strays.wrapping_neg() | strays;
            quotes ^= onward & onward.wrapping_neg();
            inside ^= onward;
        };
        *self = Self::after([inside, closing, separators].map(|bits| bits >> (len - 1) & 1 == 1));
        let faults = (closing << 1 | u64::from(closed)) & !(separators | quotes);
        Quoting { inside, faults }
    }

    /// By whether the last byte is inside quotes, closes them, or is a separator.
    #[inline(always)]
    fn after(last_byte: [bool; 3]) -> Self {
        match last_byte {
            [true, _, _] => Self::InQuotes,
            [_, true, _] => Self::AfterQuote,
            [_, _, true] => Self::CellStart,
            _ => Self::InBareCell,
        }
    }
}

/// What was seen in some stretch of input.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub quotes: bool,
    /// A stray quote, or text after a closing one.
    pub irregularities: bool,
    /// A newline that ends no row: the LF of CRLF, or a blank line.
    pub gaps: bool,
}

impl std::ops::BitOr for Seen {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            quotes: self.quotes | other.quotes,
            irregularities: self.irregularities | other.irregularities,
            gaps: self.gaps | other.gaps,
        }
    }
}

/// Entry 0 stands for the block before the group; only its top bit is looked at.
type Masks = [u64; 1 + GROUP];

/// Reads whole rows, a group at a time.
#[derive(Clone)]
pub struct Scanner {
    delimiter: u8,
    pub place: Place,
    separators: Masks,
    newlines: Masks,
    quotes: Masks,
    inside: Masks,
    /// For each block of the last group, the bytes that end a cell; and the rows that end in the group.
    pub cell_ends: [u64; GROUP],
    pub rows: usize,
}

impl Scanner {
    pub fn new(delimiter: u8) -> Self {
        let none = [0; 1 + GROUP];
        let (place, cell_ends) = (Place::CellStart, [0; GROUP]);
        Self { delimiter, place, separators: none, newlines: none, quotes: none, inside: none, cell_ends, rows: 0 }
    }

    /// Reads the group that starts at `from`, which is 0 or where the last one ended. The last group of `bytes` is
    /// short, and gives a last row its ending. `fault` is told where text follows a closing quote.
    #[inline(always)]
    pub fn scan<S: Simd>(&mut self, simd: S, bytes: &[u8], from: usize, fault: impl FnMut(usize)) -> Seen {
        self.newlines[0] = if from == 0 { !0 } else { self.newlines[GROUP] };
        self.place = if from == 0 { Place::CellStart } else { self.place };
        let (blocks, rest) = bytes[from..].as_chunks();
        let (count, delimiter) = (GROUP.min(blocks.len() + 1), self.delimiter);
        let mut note = |at: usize, marks: Marks| {
            (self.separators[at], self.newlines[at], self.quotes[at]) =
                (marks.separators, marks.newlines, marks.quotes);
        };
        if let Some(blocks) = blocks.first_chunk::<GROUP>() {
            for (at, block) in blocks.iter().enumerate() {
                note(1 + at, Marks::of(Block::of(simd, block), delimiter));
            }
        } else {
            for (at, block) in blocks.iter().enumerate() {
                note(1 + at, Marks::of(Block::of(simd, block), delimiter));
            }
            note(count, Marks::of(Block::at(simd, rest, 0, b'\n'), delimiter));
            self.cell_ends[count..].fill(0);
        }
        let quotes = self.quotes[1..count + 1].iter().fold(0, |all, quotes| all | quotes) != 0
            || matches!(self.place, Place::InQuotes | Place::AfterQuote);
        let mut irregularities = false;
        if !quotes {
            self.place = Place::after([false, false, self.separators[count] >> 63 == 1]);
        } else {
            if !self.follow_regular_quotes(count) {
                irregularities = true;
                self.follow_any_quotes(count, from, fault);
            }
            for at in 1..count + 1 {
                self.separators[at] &= !self.inside[at];
                self.newlines[at] &= !self.inside[at];
            }
        }
        let (mut gaps, mut rows) = (0, 0);
        for at in 0..count {
            let newlines = self.newlines[at + 1];
            let blank = newlines & (newlines << 1 | self.newlines[at] >> 63);
            self.cell_ends[at] = self.separators[at + 1] ^ blank;
            rows += (newlines ^ blank).count_ones() as usize;
            gaps |= blank;
        }
        self.rows = rows;
        Seen { quotes, irregularities, gaps: gaps != 0 }
    }

    /// Fills `inside` by parity alone, and says whether that was right: whether every quote is at a cell's edge or doubled.
    #[inline(always)]
    fn follow_regular_quotes(&mut self, count: usize) -> bool {
        let top = |holds: bool| u64::from(holds) << 63;
        self.inside[0] = top(self.place == Place::InQuotes);
        self.quotes[0] = top(self.place == Place::AfterQuote);
        self.separators[0] = top(self.place == Place::CellStart);
        // A bit for each block with an odd number of quotes, and from those, for each that starts inside quotes.
        let mut odd = 0;
        for at in 0..count {
            self.inside[at + 1] = prefix_xor(self.quotes[at + 1]);
            odd |= self.inside[at + 1] >> 63 << at;
        }
        let starts_inside = prefix_xor(odd << 1 | self.inside[0] >> 63);
        for at in 0..count {
            self.inside[at + 1] ^= (starts_inside >> at & 1).wrapping_neg();
        }
        let closing = |at: usize| self.quotes[at] & !self.inside[at];
        let mut wrong = 0;
        for at in 1..count + 1 {
            let after_closing = closing(at) << 1 | closing(at - 1) >> 63;
            let after_separator = self.separators[at] << 1 | self.separators[at - 1] >> 63;
            wrong |= self.quotes[at] & self.inside[at] & !(after_closing | after_separator);
            wrong |= after_closing & !(self.separators[at] | self.quotes[at]);
        }
        if wrong == 0 {
            self.place =
                Place::after([self.inside[count], closing(count), self.separators[count]].map(|bits| bits >> 63 == 1));
        }
        wrong == 0
    }

    #[inline(always)]
    fn follow_any_quotes(&mut self, count: usize, from: usize, mut fault: impl FnMut(usize)) {
        for at in 1..count + 1 {
            let marks = Marks { separators: self.separators[at], newlines: self.newlines[at], quotes: self.quotes[at] };
            let quoting = self.place.step(marks, BLOCK);
            self.inside[at] = quoting.inside;
            ones(quoting.faults).for_each(|bit| fault(from + (at - 1) * BLOCK + bit));
        }
    }
}
