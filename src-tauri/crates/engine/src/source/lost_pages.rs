//! Survives a mapped page that cannot be brought in, because its file was cut short or its storage failed.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

static LOST: AtomicU64 = AtomicU64::new(0);

/// How many pages have read as zeros in place of the file's bytes. A run during which this grows has no answer.
pub fn count() -> u64 {
    LOST.load(Relaxed)
}

/// From now on such a page is counted, and does not end the process.
#[cfg(unix)]
#[allow(unsafe_code)]
pub fn expect() {
    use std::ffi::{c_int, c_void};

    use nix::libc::{BUS_ADRERR, siginfo_t};
    use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};
    use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous};

    extern "C" fn replace(_: c_int, info: *mut siginfo_t, _: *mut c_void) {
        // SAFETY: the kernel passes a valid `info`, which for this signal holds an address.
        let (code, address) = unsafe { ((*info).si_code, (*info).si_addr()) };
        let size = rustix::param::page_size();
        let (page, flags) = (address.map_addr(|at| at - at % size), MapFlags::PRIVATE | MapFlags::FIXED);
        // SAFETY: this code means a page of a mapped file with nothing behind it, so nothing is lost by replacing it.
        if code != BUS_ADRERR || unsafe { mmap_anonymous(page, size, ProtFlags::READ, flags) }.is_err() {
            std::process::abort();
        }
        LOST.fetch_add(1, Relaxed);
    }

    // The first call looks the size up, which a handler may not.
    rustix::param::page_size();
    let action = SigAction::new(SigHandler::SigAction(replace), SaFlags::SA_SIGINFO, SigSet::empty());
    // SAFETY: the handler makes one system call and adds to an atomic, both of which are safe in a signal.
    let _ = unsafe { sigaction(Signal::SIGBUS, &action) };
}

/// Windows refuses to cut a file that is mapped.
#[cfg(windows)]
pub fn expect() {}
