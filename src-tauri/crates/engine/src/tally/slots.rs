//! The memory of a tally's table. With millions of keys most of the time would go on getting fresh pages from the OS,
//! so it grows where it is, and no page is asked for twice.

use std::alloc::{Layout, handle_alloc_error};
use std::io;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use memmap2::MmapMut;

use crate::os;
use crate::source::buffer::PAGE;

/// Two counters a key, so that a log's hits and bytes by URL cost one look-up.
pub type Counts = [u64; 2];

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Slot {
    /// 0 in a free slot.
    pub key: u128,
    pub counts: Counts,
}

/// A power of two of them.
pub struct Slots(MmapMut);

impl Default for Slots {
    fn default() -> Self {
        Self(MmapMut::map_anon(PAGE).unwrap_or_else(|_| handle_alloc_error(Layout::new::<[u8; PAGE]>())))
    }
}

impl Slots {
    /// Adds as many free slots as there are slots.
    pub fn double(&mut self) -> io::Result<()> {
        let size = 2 * self.0.len();
        os::enlarge(&mut self.0, size)
    }

    /// Slots are in the order of their hashes, so growing and merging go through memory from one end to the other.
    #[inline(always)]
    pub fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * (self.0.len() / size_of::<Slot>()) as u64) >> 32) as usize
    }

    /// Where the search for this hash starts, as an address to fetch ahead.
    #[inline(always)]
    pub fn address(&self, hash: u32) -> *const u8 {
        self.0.as_ptr().wrapping_add(self.home(hash) * size_of::<Slot>())
    }
}

impl Deref for Slots {
    type Target = [Slot];

    #[inline(always)]
    fn deref(&self) -> &[Slot] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Slots {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Slot] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
