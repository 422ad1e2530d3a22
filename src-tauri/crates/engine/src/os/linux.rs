//! What only Linux can do.

use std::fs::File;
use std::io::{self, IoSliceMut};
use std::num::NonZero;
use std::ops::Range;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use memmap2::{Mmap, MmapMut};
use rustix::fs::{Advice, OFlags, fadvise};
use rustix::io::{ReadWriteFlags, preadv2};

pub fn thread_id() -> Option<u32> {
    Some(rustix::thread::gettid().as_raw_nonzero().get().cast_unsigned())
}

/// Lets the calling thread wake from a short sleep on time, not up to 50 µs late.
pub fn sharpen_timer() {
    let _ = rustix::thread::set_current_timer_slack(NonZero::new(1));
}

pub fn open_direct(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(OFlags::DIRECT.bits().cast_signed()).open(path)
}

pub fn expect_sequential(file: &File) {
    let _ = fadvise(file, 0, None, Advice::Sequential);
}

/// Fills `buffer` from the page cache, and says whether all of it was there.
pub fn read_cached(file: &File, buffer: &mut [u8], offset: u64) -> bool {
    let wanted = buffer.len();
    preadv2(file, &mut [IoSliceMut::new(buffer)], offset, ReadWriteFlags::NOWAIT) == Ok(wanted)
}

/// Drops a range from the page cache. Dirty pages would stay, so they are flushed first.
pub fn evict(path: &Path, range: Range<u64>) -> io::Result<()> {
    let file = File::open(path)?;
    let _ = file.sync_data();
    Ok(fadvise(file, range.start, NonZero::new(range.end - range.start), Advice::DontNeed)?)
}

/// Brings mapped pages in with one call instead of a fault each. Kernels before 5.14 cannot, and leave it to faults.
pub fn populate(map: &Mmap, range: Range<usize>) -> io::Result<()> {
    match map.advise_range(memmap2::Advice::PopulateRead, range.start, range.len()) {
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => Ok(()),
        other => other,
    }
}

/// Asks for huge pages for memory that has not been touched yet, which saves page faults and misses in the TLB.
pub fn prefer_huge_pages(memory: &MmapMut) {
    if memory.len() >= 2 << 20 {
        let _ = memory.advise(memmap2::Advice::HugePage);
    }
}

/// Adds zeros to anonymous memory, which keeps the pages that it has.
#[allow(unsafe_code)]
pub fn enlarge(memory: &mut MmapMut, size: usize) -> io::Result<()> {
    let before = memory.len();
    // SAFETY: no file is behind it whose end this could pass, and nothing borrows it while it moves.
    unsafe { memory.remap(size, memmap2::RemapOptions::new().may_move(true)) }?;
    prefer_huge_pages(memory);
    // A page that is read first and written later costs two faults, the second of which interrupts every core.
    let _ = memory.advise_range(memmap2::Advice::PopulateWrite, before, size - before);
    Ok(())
}

/// A pipe holds 64 KiB unless asked, which costs a context switch for each 64 KiB.
pub fn widen_pipe(file: &impl std::os::fd::AsFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(file, 1 << 20);
}

/// glibc sets 64 MiB of addresses aside for each of many threads, which would soon use up a limit on addresses.
#[allow(unsafe_code)]
pub fn spare_address_space() {
    #[cfg(target_env = "gnu")]
    if rustix::process::getrlimit(rustix::process::Resource::As).current.is_some() {
        // SAFETY: this sets a number, under the allocator's own lock.
        unsafe { nix::libc::mallopt(nix::libc::M_ARENA_MAX, 2) };
    }
}
