//! One process's hold on an open input. A child shares its position with the parent that it has it from, and whichever
//! of them is found reading, each move is counted once.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use nix::libc;

use super::input::{Identity, Inputs, LEAST_HIDDEN};
use super::proc_file::ProcFile;

/// What all holders of an open file share.
#[derive(Default)]
struct Cursor {
    position: u64,
    /// All its moves together, and how much of that has been counted.
    travelled: u64,
    counted: u64,
}

/// A process and the number of one of its descriptors.
type Holder = (u32, u32);

/// The open inputs of the whole program, with one weak reference for each holder.
#[derive(Default)]
pub struct Cursors(Vec<(Identity, Holder, Weak<RefCell<Cursor>>)>);

/// An input as one call opened it. It may outlive its holders, whose last reads are counted later.
#[derive(Clone)]
pub struct Opened {
    pub id: Identity,
    pub size: u64,
    cursor: Rc<RefCell<Cursor>>,
}

pub struct Descriptor {
    pub file: Opened,
    /// What the process has read since it last moved.
    pub unmoved: u64,
    /// The looks in a row at which it had moved with no read call, as it does under `splice`.
    pub spliced: u32,
    pub found_at: u64,
    info: ProcFile,
    /// As `info` first gave it, on kernels that do.
    inode: Option<u64>,
    /// How far the cursor had travelled at this process's last look.
    seen: u64,
}

/// False too where the kernel, or a container's rules, will not say.
#[allow(unsafe_code)]
fn share_a_position(one: Holder, other: Holder) -> bool {
    const KCMP_FILE: usize = 0;
    let [pid, other_pid, number, other_number] = [one.0, other.0, one.1, other.1].map(|number| number as usize);
    // SAFETY: this call takes only numbers, and changes nothing.
    unsafe { libc::syscall(libc::SYS_kcmp, pid, other_pid, KCMP_FILE, number, other_number) == 0 }
}

impl Cursors {
    pub fn hold(&mut self, holder: Holder, id: Identity, size: u64, found_at: u64) -> Descriptor {
        self.0.retain(|(_, other, cursor)| *other != holder && cursor.strong_count() > 0);
        let shared = self.0.iter().find(|(file, other, _)| *file == id && share_a_position(holder, *other));
        let cursor = shared.and_then(|(.., cursor)| cursor.upgrade()).unwrap_or_default();
        self.0.push((id, holder, Rc::downgrade(&cursor)));
        let info = ProcFile::new(format!("/proc/{}/fdinfo/{}", holder.0, holder.1));
        Descriptor { file: Opened { id, size, cursor }, unmoved: 0, spliced: 0, found_at, info, inode: None, seen: 0 }
    }
}

impl Descriptor {
    /// Gives how far it has moved, unless its number may now be another file's. Going back, if it `may_rewind`, is taken
    /// as having reached the end and begun again.
    pub fn advance(&mut self, may_rewind: bool) -> Option<u64> {
        let field = |text: &str, name| text.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok());
        let Some((now, inode)) = self.info.read(|text| Some((field(text, "pos:")?, field(text, "ino:")))) else {
            return Some(0);
        };
        self.inode = self.inode.or(inode);
        if self.inode != inode {
            return None;
        }
        let mut cursor = self.file.cursor.borrow_mut();
        let rewound = may_rewind.then(|| self.file.size.saturating_sub(cursor.position) + now);
        cursor.travelled += now.checked_sub(cursor.position).or(rewound)?;
        cursor.position = now;
        let step = cursor.travelled - std::mem::replace(&mut self.seen, cursor.travelled);
        if step > 0 {
            self.unmoved = 0;
        }
        Some(step)
    }
}

impl Opened {
    /// How far it has moved that has not been counted.
    pub fn owed(&self) -> u64 {
        let cursor = self.cursor.borrow();
        cursor.travelled.saturating_sub(cursor.counted)
    }

    /// Takes its moves so far as made before the watch.
    pub fn begin_late(&self, inputs: &mut Inputs) {
        let mut cursor = self.cursor.borrow_mut();
        cursor.counted = cursor.travelled;
        inputs.begin_at(self.id, cursor.travelled);
    }

    /// Counts as many of these bytes as the file can still have given, and says how many.
    pub fn claim(&self, bytes: u64, inputs: &mut Inputs) -> u64 {
        let mut cursor = self.cursor.borrow_mut();
        let most = cursor.travelled + self.size.saturating_sub(cursor.position);
        let claimed = bytes.min(most.saturating_sub(cursor.counted));
        cursor.counted += claimed;
        inputs.credit(self.id, claimed, None);
        claimed
    }

    /// Whether it is a large file's, and still at the start.
    pub fn is_untouched(&self) -> bool {
        self.size >= LEAST_HIDDEN && self.cursor.borrow().position == 0
    }

    /// Whether its standing still could mean that it is read by offset. Once it has been read in the ordinary way, a
    /// process with `other_sources`, or one of several holders, has more likely turned to those.
    pub fn may_hide(&self, other_sources: bool) -> bool {
        let cursor = self.cursor.borrow();
        let is_shared = Rc::weak_count(&self.cursor) > 1;
        let is_paused = cursor.counted.min(cursor.travelled) >= LEAST_HIDDEN && (other_sources || is_shared);
        self.size >= LEAST_HIDDEN && cursor.position < self.size && !is_paused
    }
}
