//! A program that this process has started: its exit, its orphans, and its end.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use chokepoint_report::Usage;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use rustix::process::{
    Pid, Signal, WaitOptions, kill_process, set_child_subreaper, set_parent_process_death_signal, waitpid,
};

use super::proc_file::{children, numbers_in};
use crate::tree::status_code;

/// After being asked to end, a program has this long to tidy up; after being killed, this long to be gone.
const GRACE: Duration = Duration::from_millis(700);

pub struct Launch {
    pub pid: u32,
    pub status: Option<i32>,
    /// Of all that this process had waited for before.
    before: Usage,
    /// The traffic of the children that this process has waited for.
    traffic: Usage,
}

fn waited_for() -> Usage {
    let Ok(usage) = getrusage(UsageWho::RUSAGE_CHILDREN) else { return Usage::default() };
    let [user_s, system_s] = [usage.user_time(), usage.system_time()].map(|time| time.num_microseconds() as f64 / 1e6);
    Usage { cpu_s: user_s + system_s, user_s, system_s, ..Usage::default() }
}

pub fn children_of(pid: u32) -> Vec<u32> {
    numbers_in(&format!("/proc/{pid}/task")).flat_map(|thread| children(pid, thread)).collect()
}

impl Launch {
    /// The program stays in this process's group, so that it keeps the terminal. Its orphans come to this process,
    /// and it is asked to end if this process is killed.
    #[allow(unsafe_code)]
    pub fn of(command: &mut Command) -> io::Result<Self> {
        // SAFETY: between fork and exec this makes one system call, and allocates nothing.
        unsafe { command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::TERM))?)) };
        let _ = set_child_subreaper(Some(rustix::process::getpid()));
        let before = waited_for();
        Ok(Self { pid: command.spawn()?.id(), status: None, before, traffic: Usage::default() })
    }

    /// Waits for a child if it has ended, and says whether it had. `total` is what it has used.
    pub fn reap(&mut self, pid: u32, total: Usage) -> bool {
        let Ok(Some((_, status))) = waitpid(Pid::from_raw(pid.cast_signed()), WaitOptions::NOHANG) else {
            return false;
        };
        if pid == self.pid {
            self.status = Some(status_code(ExitStatus::from_raw(status.as_raw())));
        }
        self.traffic += Usage { cpu_s: 0.0, user_s: 0.0, system_s: 0.0, ..total };
        true
    }

    /// What the children that have been waited for used.
    pub fn reaped(&self) -> Usage {
        waited_for() - self.before + self.traffic
    }

    /// Ends every descendant of this process, parents first so that none starts another.
    pub fn end(&mut self) {
        let (began, mut asked) = (Instant::now(), Vec::new());
        while began.elapsed() < 2 * GRACE {
            let mut all = children_of(std::process::id());
            all.retain(|pid| !self.reap(*pid, Usage::default()));
            let mut at = 0;
            while let Some(&pid) = all.get(at) {
                all.extend(children_of(pid));
                let signals = match began.elapsed() < GRACE {
                    true if asked.contains(&pid) => &[][..],
                    true => &[Signal::TERM, Signal::CONT],
                    false => &[Signal::KILL],
                };
                for (pid, signal) in
                    signals.iter().filter_map(|signal| Pid::from_raw(pid.cast_signed()).zip(Some(*signal)))
                {
                    let _ = kill_process(pid, signal);
                }
                at += 1;
            }
            if all.is_empty() {
                return;
            }
            asked = all;
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}
