//! Another program with all its threads and children, followed from outside.

mod lanes;
#[cfg(linux)]
mod linux;
#[cfg(not(linux))]
mod portable;

use std::path::PathBuf;

use chokepoint_report::{Activity, Field, Problem};
#[cfg(linux)]
pub use linux::Tree;
#[cfg(not(linux))]
pub use portable::Tree;

/// What a program has done since it was last asked.
#[derive(Default)]
pub struct Seen {
    pub threads: Vec<Activity>,
    /// Counted where it enters the program, and not again in the pipes that it crosses.
    pub input_bytes: u64,
    pub rss_bytes: Option<u64>,
}

/// The file of which the program has read most.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    pub size: u64,
    /// How much of it has been read, by all readers together.
    pub done: u64,
    pub hidden_by: Option<Hiding>,
    /// It is less than half of what the program has read.
    pub is_one_of_many: bool,
}

/// A way of reading that does not move the file's position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hiding {
    Pread,
    Mmap,
}

fn gone(pid: u32) -> Problem {
    Problem::failure(format!("There is no process {pid}. It may have ended; pick another.")).at(Field::Command)
}

fn foreign(pid: u32) -> Problem {
    let message =
        format!("Process {pid} is someone else's, or has raised its privileges. Watch it as the user who runs it.");
    Problem::failure(message).at(Field::Command)
}

/// As a shell gives it.
fn status_code(status: std::process::ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}
