//! Ctrl-C and its like stop the experiment, which then reports what it has.

use std::sync::Arc;
use std::time::Duration;

use chokepoint_lab::Remote;
use chokepoint_report::Control;

use crate::INTERRUPTED;

/// An experiment that has not ended this long after a stop is stuck, for instance writing to a full pipe.
const PATIENCE: Duration = Duration::from_secs(2);

pub fn listen() -> Arc<Remote> {
    let remote = Arc::new(Remote::default());
    let own = remote.clone();
    // Without a handler the signal ends the process, which is the next best thing.
    let _ = ctrlc::set_handler(move || stop(&own));
    remote
}

/// Asks the experiment to stop, and ends the process if it cannot.
pub fn stop(remote: &Remote) {
    remote.send(Control::Stop);
    if remote.is_attentive() {
        std::thread::sleep(PATIENCE);
    }
    std::process::exit(INTERRUPTED.into());
}
