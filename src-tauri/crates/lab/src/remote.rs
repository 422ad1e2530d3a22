//! The user's hand on an experiment that is running on another thread.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use chokepoint_report::Control;

#[derive(Default)]
pub struct Remote {
    stopped: AtomicBool,
    /// The experiment is looking for a stop, and has something to tidy up or report when it comes.
    attentive: AtomicBool,
}

impl Remote {
    pub fn send(&self, control: Control) {
        match control {
            Control::Stop => self.stopped.store(true, SeqCst),
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(SeqCst)
    }

    /// False while the experiment may be stuck opening its input, and nothing is lost by ending the process.
    pub fn is_attentive(&self) -> bool {
        self.attentive.load(SeqCst)
    }

    pub(crate) fn attend(&self) {
        self.attentive.store(true, SeqCst);
    }
}
