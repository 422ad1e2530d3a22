//! The same for macOS and Windows, each in its own way or not at all.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

use memmap2::{Mmap, MmapMut};

pub fn thread_id() -> Option<u32> {
    None
}

pub fn sharpen_timer() {}

/// Only macOS has a way. Elsewhere the report says that the cache was not bypassed.
#[cfg(unix)]
pub fn open_direct(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    #[cfg(target_os = "macos")]
    rustix::fs::fcntl_nocache(&file, true)?;
    Ok(file)
}

#[cfg(windows)]
pub fn open_direct(path: &Path) -> io::Result<File> {
    const FILE_FLAG_NO_BUFFERING: u32 = 0x2000_0000;
    std::os::windows::fs::OpenOptionsExt::custom_flags(File::options().read(true), FILE_FLAG_NO_BUFFERING).open(path)
}

pub fn expect_sequential(_: &File) {}

pub fn read_cached(_: &File, _: &mut [u8], _: u64) -> bool {
    false
}

/// macOS drops the pages of a map that is invalidated.
#[cfg(unix)]
#[allow(unsafe_code)]
pub fn evict(path: &Path, range: Range<u64>) -> io::Result<()> {
    let map = super::map(&File::open(path)?, range.start - range.start % rustix::param::page_size() as u64..range.end)?;
    // SAFETY: the range is exactly the map, which is only read.
    Ok(unsafe { rustix::mm::msync(map.as_ptr().cast_mut().cast(), map.len(), rustix::mm::MsyncFlags::INVALIDATE) }?)
}

/// Windows drops all that it has of a file that is opened without buffering.
#[cfg(windows)]
pub fn evict(path: &Path, _: Range<u64>) -> io::Result<()> {
    open_direct(path).map(drop)
}

pub fn populate(_: &Mmap, _: Range<usize>) -> io::Result<()> {
    Ok(())
}

pub fn prefer_huge_pages(_: &MmapMut) {}

pub fn enlarge(memory: &mut MmapMut, size: usize) -> io::Result<()> {
    let mut larger = MmapMut::map_anon(size)?;
    larger[..memory.len()].copy_from_slice(memory);
    *memory = larger;
    Ok(())
}

pub fn widen_pipe<T>(_: &T) {}

pub fn spare_address_space() {}
