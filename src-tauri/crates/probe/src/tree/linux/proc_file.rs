//! A small file under `/proc` that is read again and again.

use std::fs::File;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use chokepoint_report::Usage;
use procfs::FromRead;
use procfs::process::{Io, Stat};

/// Reading an open file costs a third of opening it anew, but a process may have only 1,024.
const MOST_OPEN: usize = 700;
static OPEN: AtomicUsize = AtomicUsize::new(0);

pub struct ProcFile {
    path: String,
    file: Option<File>,
}

impl ProcFile {
    pub fn new(path: String) -> Self {
        Self { path, file: None }
    }

    /// `None` once its process has gone, or if this user may not read it.
    pub fn read<T>(&mut self, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let (file, mut bytes) = (self.file.take().inspect(|_| _ = OPEN.fetch_sub(1, Relaxed)), [0; 1024]);
        let file = file.or_else(|| File::open(&self.path).ok())?;
        let length = file.read_at(&mut bytes, 0);
        if OPEN.load(Relaxed) < MOST_OPEN {
            OPEN.fetch_add(1, Relaxed);
            self.file = Some(file);
        }
        parse(&String::from_utf8_lossy(&bytes[..length.ok()?]))
    }

    pub fn stat(&mut self) -> Option<Stat> {
        self.read(|text| Stat::from_read(text.as_bytes()).ok())
    }

    pub fn io(&mut self) -> Option<Usage> {
        let io = self.read(|text| Io::from_read(text.as_bytes()).ok())?;
        Some(Usage {
            read_bytes: io.rchar as f64,
            read_calls: io.syscr as f64,
            written_bytes: io.wchar as f64,
            write_calls: io.syscw as f64,
            storage_read: io.read_bytes as f64,
            storage_written: io.write_bytes as f64,
            ..Usage::default()
        })
    }
}

impl Drop for ProcFile {
    fn drop(&mut self) {
        OPEN.fetch_sub(usize::from(self.file.is_some()), Relaxed);
    }
}

/// The numbers among the names in a folder, such as a process's threads.
pub fn numbers_in(folder: &str) -> impl Iterator<Item = u32> + use<> {
    std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// The processes that this thread has started or adopted.
pub fn children(pid: u32, thread: u32) -> Vec<u32> {
    let text = std::fs::read_to_string(format!("/proc/{pid}/task/{thread}/children")).unwrap_or_default();
    text.split(' ').filter_map(|child| child.parse().ok()).collect()
}

/// The link to a descriptor has the permissions that it was opened with.
pub fn is_read(link: &Path) -> bool {
    link.symlink_metadata().is_ok_and(|link| link.mode() & 0o400 != 0)
}
