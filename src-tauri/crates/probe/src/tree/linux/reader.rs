//! Counts how much of its input one process reads.
//!
//! A file's position says how far its reader has come, but a position is shared with any child that inherits it, and
//! jumps at a seek. The bytes that a process reads are its own, but include its pipes. So a move counts only as far as
//! the same process has read that much.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::PathBuf;

use procfs::process::{MMapPath, Process};

use super::descriptor::{Descriptor, Opened};
use super::flow::Ends;
use super::input::{Identity, Inputs, LEAST_HIDDEN, Role, identity};
use super::proc_file::{ProcFile, is_read, numbers_in};
use crate::tree::Hiding;

/// A process that reads this much while its file's position stands still is reading it by offset.
pub const UNMOVED_BYTES: u64 = 4 << 20;
/// Descriptors are listed at each of a process's first looks, and then at one in this many if nothing seems amiss.
const SETTLED_LOOKS: u64 = 10;
/// A process that closes an input at once, within this many looks of the last, also reads others between the looks.
const CHURN_LOOKS: u64 = 25;
/// A process that is met at no more looks than this stands for others like it that no look met.
const BRIEF_LOOKS: u64 = 4;

/// One process's hold on the inputs.
#[derive(Default)]
pub struct Reader {
    descriptors: BTreeMap<u32, Descriptor>,
    /// The last file that it closed, and at which of its looks that was.
    closed: Option<(Opened, u64)>,
    churns_until: u64,
    /// What it read at its last look that no file accounted for.
    spare: u64,
    /// The same at the looks before that, while it is still young.
    unclaimed: u64,
    looks: u64,
    /// It has been seen to hold data that is not input.
    reads_aside: bool,
    /// It has kept an input open from one look to another, and has read meanwhile.
    is_steady: bool,
    /// A file that it has mapped, and the pages of files that it then had in memory.
    mapped: Option<(Identity, ProcFile, u64)>,
}

impl Reader {
    /// For a process that was running already.
    pub fn begin_late(&mut self, pid: u32, inputs: &mut Inputs) {
        self.list(pid, inputs);
        for descriptor in self.descriptors.values_mut() {
            descriptor.advance(true);
            descriptor.file.begin_late(inputs);
        }
    }

    /// The process has run since its last look, and has read this many bytes.
    pub fn look(&mut self, pid: u32, read: u64, inputs: &mut Inputs) {
        self.looks += 1;
        let steps: Vec<_> = self.descriptors.values_mut().map(|file| file.advance(false)).collect();
        let mut moved: u64 = steps.iter().flatten().sum();
        let is_amiss = steps.contains(&None) || moved.abs_diff(read) > read / 4;
        if is_amiss || self.looks <= SETTLED_LOOKS || self.looks.is_multiple_of(SETTLED_LOOKS) {
            self.list(pid, inputs);
            moved += self.descriptors.values_mut().filter_map(|file| file.advance(true)).sum::<u64>();
        }
        self.is_steady |= read > 0 && self.descriptors.values().any(|held| held.found_at < self.looks);
        let mut spare = self.spare + read;
        for descriptor in self.descriptors.values_mut() {
            descriptor.spliced = if read == 0 && moved > 0 { descriptor.spliced + 1 } else { 0 };
            let owed = descriptor.file.owed();
            let paid = descriptor.file.claim(if descriptor.spliced > 1 { owed } else { owed.min(spare) }, inputs);
            spare = spare.saturating_sub(paid);
        }
        if self.descriptors.values().any(|held| held.file.is_untouched()) {
            self.churns_until = 0;
        }
        match &self.closed {
            Some((file, _)) if self.looks <= self.churns_until => {
                inputs.credit(file.id, std::mem::take(&mut spare) + std::mem::take(&mut self.unclaimed), None);
            }
            Some((file, at)) if self.looks <= at + 1 => spare -= file.claim(spare, inputs),
            _ => {}
        }
        self.spare = spare.min(read);
        self.unclaimed = if self.looks <= SETTLED_LOOKS { self.unclaimed + spare - self.spare } else { 0 };
        let still = self.descriptors.values_mut().filter(|held| held.file.may_hide(self.reads_aside));
        if let Some(largest) = still.max_by_key(|held| held.file.size).filter(|_| moved == 0) {
            let enough = enough_unmoved(&largest.file);
            let counted = if largest.unmoved >= enough { largest.unmoved } else { 0 };
            largest.unmoved += self.spare;
            if largest.unmoved >= enough {
                inputs.credit(largest.file.id, largest.unmoved - counted, Some(Hiding::Pread));
                (self.spare, self.unclaimed) = (0, 0);
            }
        }
        self.follow_map(pid, inputs);
    }

    /// What its last, unseen reads may have been, now that it or one of its threads has ended.
    pub fn ends(&self) -> Ends {
        let just_closed = self.closed.iter().filter(|(_, at)| *at == self.looks).map(|(file, _)| file);
        let held = self.descriptors.values().map(|held| &held.file).chain(just_closed).cloned().collect();
        let has_held_input = !self.descriptors.is_empty() || self.closed.is_some();
        let (brief, aside) = match (self.reads_aside, has_held_input) {
            (false, false) => (0, 0),
            (false, true) if self.looks <= self.churns_until => (2, 0),
            (false, true) if self.looks <= BRIEF_LOOKS => (u32::from(!self.is_steady), 0),
            _ => (0, 1),
        };
        Ends { held, brief, aside }
    }

    /// What a process that has ended may have read of inputs that it opened and closed between its few looks.
    pub fn missed(&self) -> u64 {
        if self.looks <= BRIEF_LOOKS && !self.is_steady && !self.reads_aside { self.unclaimed + self.spare } else { 0 }
    }

    fn list(&mut self, pid: u32, inputs: &mut Inputs) {
        let mut before = std::mem::take(&mut self.descriptors);
        for number in numbers_in(&format!("/proc/{pid}/fd")) {
            let link = PathBuf::from(format!("/proc/{pid}/fd/{number}"));
            let Some(file) = link.metadata().ok().filter(Metadata::is_file) else { continue };
            if before.get(&number).is_some_and(|known| known.file.id == identity(&file)) {
                self.descriptors.extend(before.remove_entry(&number));
            } else if is_read(&link) {
                match inputs.admit(&file, || link.read_link().ok()) {
                    Role::Input(id) => {
                        self.descriptors.insert(number, inputs.cursors.hold((pid, number), id, file.len(), self.looks));
                    }
                    Role::Aside => self.reads_aside = true,
                    Role::Neither => {}
                }
            }
        }
        for gone in before.into_values() {
            let follows = self.closed.as_ref().is_some_and(|(_, at)| (at + 1..at + CHURN_LOOKS).contains(&self.looks));
            self.churns_until = if follows && self.looks <= gone.found_at + 2 { self.looks + CHURN_LOOKS } else { 0 };
            // It may have been read by offset, though not yet enough to tell.
            if (1..enough_unmoved(&gone.file)).contains(&gone.unmoved) {
                (self.spare, self.unclaimed) = (gone.unmoved, 0);
            }
            self.closed = Some((gone.file, self.looks));
        }
    }

    /// A mapped file has no position, but its pages join the process's memory as they are touched.
    fn follow_map(&mut self, pid: u32, inputs: &mut Inputs) {
        let resident = |text: &str| Some(text.split(' ').nth(2)?.parse::<u64>().ok()? * procfs::page_size());
        if let Some((id, statm, before)) = &mut self.mapped {
            let now = statm.read(resident).unwrap_or(*before);
            inputs.credit(*id, now.saturating_sub(std::mem::replace(before, now)), Some(Hiding::Mmap));
        } else if (self.looks.is_power_of_two() || self.looks.is_multiple_of(5 * SETTLED_LOOKS))
            && inputs.main().is_none_or(|file| file.hidden_by == Some(Hiding::Mmap) || file.done < LEAST_HIDDEN)
            && let Some((id, touched)) = largest_map(pid, inputs)
        {
            inputs.credit(id, touched, Some(Hiding::Mmap));
            let mut statm = ProcFile::new(format!("/proc/{pid}/statm"));
            self.mapped = statm.read(resident).map(|now| (id, statm, now));
        }
    }
}

/// What a process must read, while this file's position stands still, to be taken for reading it by offset.
fn enough_unmoved(file: &Opened) -> u64 {
    UNMOVED_BYTES.min(file.size)
}

/// The largest input that the process has mapped, and how much of it the process has touched.
fn largest_map(pid: u32, inputs: &mut Inputs) -> Option<(Identity, u64)> {
    let process = Process::new(pid.cast_signed()).ok()?;
    let maps = process.maps().ok()?;
    let is_code = |inode| maps.iter().any(|map| map.inode == inode && map.perms.as_str().contains('x'));
    let large = maps.iter().filter(|map| map.address.1 - map.address.0 >= LEAST_HIDDEN && !is_code(map.inode));
    let admitted = large.filter_map(|map| match &map.pathname {
        MMapPath::Path(path) => match inputs.admit(&path.metadata().ok()?, || Some(path.clone())) {
            Role::Input(id) => Some((map, id)),
            _ => None,
        },
        _ => None,
    });
    let (map, id) = admitted.max_by_key(|(map, _)| map.address.1 - map.address.0)?;
    let touched =
        process.smaps().ok()?.into_iter().find(|other| other.address == map.address)?.extension.map.remove("Rss");
    Some((id, touched.unwrap_or(0)))
}
