//! How much of what a program reads is input, where no file's position shows it: in processes too brief to be seen at
//! work, and in a program that reads only a pipe. It is all that is read, less what came through the program's own pipes.

use chokepoint_report::Usage;

use super::descriptor::Opened;
use super::input::Inputs;
use super::reader::UNMOVED_BYTES;

/// A write counts only when it is done, which in a brief process may never be seen. So each sight of one that feeds a
/// pipe stands for this much.
const PIPEFUL: f64 = 65536.0;

/// Whether a process's standard input and output are the program's own pipes.
#[derive(Clone, Copy)]
pub struct Plumbing {
    pub is_fed: bool,
    pub feeds: bool,
    /// Its standard input is a pipe from outside.
    pub is_supplied: bool,
}

/// What is known of the threads that have ended, whose last reads no look saw.
#[derive(Default)]
pub struct Ends {
    /// The inputs that they held, whose rest they have probably read.
    pub held: Vec<Opened>,
    /// The signs that inputs are gone through too fast for the looks. One alone is only a process that was quick.
    pub brief: u32,
    /// How many cannot have read any other input: they were followed closely, or were reading something else.
    pub aside: u32,
}

#[derive(Default)]
pub struct Flow {
    /// All that was seen to be written, and the part that went into the program's own pipes.
    written: f64,
    piped: f64,
    /// The rest is since the last stretch. What was seen to go into those pipes, less what was seen to come out.
    in_pipes: f64,
    /// What was read by processes that no other feeds, and by those of them that are supplied from outside.
    unfed: f64,
    supplied: f64,
    /// By processes of which too little was seen to tell.
    obscure: Usage,
    /// By brief processes, of no file that they were seen to hold.
    missed: f64,
    /// What went into the pipes in the last stretch and was not seen to come out.
    carried: f64,
    /// In this stretch and in the last, since the OS may add a child's reads to its parent's only a stretch later.
    ends: [Ends; 2],
    /// What was taken for input before any file was seen to be read. It was start-up, or is credited to that file later.
    advanced: u64,
    /// What the files had shown by the last stretch.
    counted: u64,
}

impl Flow {
    /// `plumbing` is `None` for a process that was never seen alive.
    pub fn note(&mut self, used: Usage, plumbing: Option<Plumbing>) {
        let Some(Plumbing { is_fed, feeds, is_supplied }) = plumbing else { return self.obscure += used };
        let written = used.written_bytes + if feeds { PIPEFUL } else { 0.0 };
        self.written += written;
        if feeds {
            self.piped += written;
            self.in_pipes += used.written_bytes;
        }
        self.supplied += if is_supplied { used.read_bytes } else { 0.0 };
        match is_fed {
            true => self.in_pipes -= used.read_bytes,
            false => self.unfed += used.read_bytes,
        }
    }

    pub fn note_missed(&mut self, bytes: u64) {
        self.missed += bytes as f64;
    }

    pub fn note_ends(&mut self, ends: Ends) {
        let all = &mut self.ends[0];
        all.held.extend(ends.held);
        (all.brief, all.aside) = (all.brief + ends.brief, all.aside + ends.aside);
    }

    /// The input of a stretch.
    pub fn input_bytes(&mut self, inputs: &mut Inputs, unseen: Usage) -> u64 {
        let [unfed, supplied, missed] =
            [&mut self.unfed, &mut self.supplied, &mut self.missed].map(|bytes| std::mem::take(bytes) as u64);
        let (are_known, has_moved) = (inputs.are_known(), inputs.bytes > self.counted);
        let missed = Usage { read_bytes: if are_known { missed as f64 } else { 0.0 }, ..Usage::default() };
        // This adds to `inputs.bytes`, so it comes first.
        let unplaced = self.place(unseen + missed, inputs);
        let found = unplaced + inputs.bytes - std::mem::replace(&mut self.counted, inputs.bytes);
        if !are_known {
            self.advanced = (self.advanced + unfed.saturating_sub(supplied)).min(UNMOVED_BYTES);
            return found + unfed;
        }
        let repaid = self.advanced.min(found);
        self.advanced -= repaid;
        found - repaid + if has_moved { 0 } else { supplied }
    }

    /// Credits reads that no look saw to the files that ended threads held. Gives how much of the rest is input too.
    fn place(&mut self, unseen: Usage, inputs: &mut Inputs) -> u64 {
        let unseen = unseen + std::mem::take(&mut self.obscure);
        let piped = std::mem::take(&mut self.in_pipes) + unseen.written_bytes * self.piped / self.written.max(1.0);
        let mut rest = (unseen.read_bytes - (piped + self.carried).max(0.0)) as u64;
        self.carried = (piped - unseen.read_bytes).max(0.0);
        let [now, before] = std::mem::take(&mut self.ends);
        for file in now.held.iter().chain(&before.held) {
            rest -= file.claim(rest, inputs);
        }
        let (brief, aside) = ((now.brief + before.brief).saturating_sub(1), now.aside + before.aside);
        self.ends[1] = now;
        if aside > 0 { rest * u64::from(brief) / u64::from(brief + aside) } else { rest }
    }
}
