//! Page-aligned buffers that are used again and again, and a gauge of the memory that all buffers hold.

use std::io;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use memmap2::MmapMut;
use parking_lot::Mutex;

use crate::os;

/// Buffers start on a page, and direct reads are rounded outward to this.
pub const PAGE: usize = 4096;

/// A number of bytes that several threads add to.
#[derive(Clone, Default)]
pub struct Gauge(Arc<AtomicU64>);

/// Bytes that count toward a [`Gauge`] until this is dropped.
pub struct Charge {
    gauge: Gauge,
    bytes: u64,
}

impl Gauge {
    pub fn bytes(&self) -> u64 {
        self.0.load(Relaxed)
    }

    pub fn charge(&self, bytes: usize) -> Charge {
        self.0.fetch_add(bytes as u64, Relaxed);
        Charge { gauge: self.clone(), bytes: bytes as u64 }
    }
}

impl Charge {
    pub fn bytes(&self) -> usize {
        self.bytes as usize
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.gauge.0.fetch_sub(self.bytes, Relaxed);
    }
}

struct Buffer {
    memory: MmapMut,
    _charge: Charge,
}

/// One reading thread's buffers. The last one returned is the first one taken, while it is still in the core's cache.
pub struct Pool {
    idle: Arc<Mutex<Vec<Buffer>>>,
    gauge: Gauge,
}

/// A buffer that goes back to its pool when dropped.
pub struct Lease {
    buffer: Option<Buffer>,
    idle: Arc<Mutex<Vec<Buffer>>>,
}

impl Pool {
    pub fn new(gauge: Gauge) -> Self {
        Self { idle: Arc::default(), gauge }
    }

    /// A buffer of at least `needed` bytes. One far larger than `usual` is given up, so that memory follows the chunk size.
    pub fn take(&self, needed: usize, usual: usize) -> io::Result<Lease> {
        let fits = |buffer: &Buffer| (needed..=usual.max(needed) + 3 * PAGE).contains(&buffer.memory.len());
        let idle = self.idle.lock().pop();
        let buffer = match idle.filter(fits) {
            Some(buffer) => buffer,
            None => {
                let memory = MmapMut::map_anon((needed + 1).next_multiple_of(PAGE))?;
                os::prefer_huge_pages(&memory);
                Buffer { _charge: self.gauge.charge(memory.len()), memory }
            }
        };
        Ok(Lease { buffer: Some(buffer), idle: self.idle.clone() })
    }
}

impl Deref for Lease {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.buffer.as_ref().map_or(&[], |buffer| &buffer.memory)
    }
}

impl DerefMut for Lease {
    fn deref_mut(&mut self) -> &mut [u8] {
        self.buffer.as_mut().map_or(&mut [], |buffer| &mut buffer.memory)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.idle.lock().extend(self.buffer.take());
    }
}
