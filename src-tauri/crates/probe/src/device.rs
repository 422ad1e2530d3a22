//! The device that holds a file, and its traffic from all programs together.

use std::path::{Path, PathBuf};

use chokepoint_report::Storage;
use sysinfo::{DiskRefreshKind, Disks};

/// Since the machine started.
#[derive(Clone, Copy, Debug, Default)]
pub struct DeviceCounters {
    pub read_bytes: u64,
    pub written_bytes: u64,
    pub reads: u64,
    /// Time with any request in flight, and the time in flight of all reads added up.
    pub busy_s: f64,
    pub queue_s: f64,
}

pub struct Device {
    pub storage: Storage,
    pub free_bytes: Option<u64>,
    /// Linux's counters for it, if it is a block device.
    stat: Option<PathBuf>,
}

impl Device {
    /// The device of the deepest mount that holds `path`.
    pub fn of(path: &Path) -> Option<Self> {
        let path = path.canonicalize().ok()?;
        let mut disks = Disks::new_with_refreshed_list_specifics(DiskRefreshKind::nothing()).ok()?;
        let holders = disks.iter_mut().filter(|disk| path.starts_with(disk.mount_point()));
        let disk = holders.max_by_key(|disk| disk.mount_point().as_os_str().len())?;
        let free_bytes =
            disk.refresh_specifics(DiskRefreshKind::nothing().with_storage()).then(|| disk.available_space());
        let storage = Storage {
            device: disk.name().to_string_lossy().into_owned(),
            file_system: disk.file_system().to_string_lossy().into_owned(),
        };
        Some(Self { stat: stat_file(&path, Path::new(disk.name())), storage, free_bytes })
    }

    pub fn counters(&self) -> Option<DeviceCounters> {
        const SECTOR: u64 = 512;
        let text = std::fs::read_to_string(self.stat.as_ref()?).ok()?;
        let fields: Vec<u64> = text.split_whitespace().map_while(|field| field.parse().ok()).collect();
        let [reads, _, read_sectors, read_ms, _, _, written_sectors, _, _, busy_ms, ..] = fields[..] else {
            return None;
        };
        Some(DeviceCounters {
            read_bytes: read_sectors * SECTOR,
            written_bytes: written_sectors * SECTOR,
            reads,
            busy_s: busy_ms as f64 / 1e3,
            queue_s: read_ms as f64 / 1e3,
        })
    }
}

/// A file's own device number serves for most file systems; btrfs makes one up, so the mount's source is tried too.
#[cfg(linux)]
fn stat_file(file: &Path, source: &Path) -> Option<PathBuf> {
    use std::os::unix::fs::MetadataExt;

    use nix::sys::stat::{major, minor};
    let (file, source) = (file.metadata().ok()?, source.metadata().ok());
    let numbers = [Some(file.rdev()), Some(file.dev()), source.map(|source| source.rdev())];
    let stat = |number| PathBuf::from(format!("/sys/dev/block/{}:{}/stat", major(number), minor(number)));
    numbers.into_iter().flatten().map(stat).find(|stat| stat.exists())
}

#[cfg(not(linux))]
fn stat_file(_: &Path, _: &Path) -> Option<PathBuf> {
    None
}
