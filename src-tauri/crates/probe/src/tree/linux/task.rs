//! One thread of another program.

use chokepoint_report::{Usage, Wait};

use super::proc_file::ProcFile;
use super::sleep::{Sleep, Sleeper};
use crate::seconds;
use crate::tree::lanes::Stay;

pub struct Task {
    pub id: u32,
    /// As the thread last named itself.
    pub name: String,
    /// How many threads its process had then.
    pub siblings: usize,
    pub stay: Stay,
    schedstat: ProcFile,
    stat: ProcFile,
    io: ProcFile,
    sleeper: Sleeper,
    usage: Usage,
    /// At the last look, if it was asleep.
    wait: Option<Wait>,
}

impl Task {
    pub fn new(pid: u32, id: u32, look: u64) -> Self {
        let folder = format!("/proc/{pid}/task/{id}");
        let file = |name| ProcFile::new(format!("{folder}/{name}"));
        Self {
            id,
            name: String::new(),
            siblings: 0,
            stay: Stay { looks: (look, look), ..Stay::default() },
            schedstat: file("schedstat"),
            stat: file("stat"),
            io: file("io"),
            sleeper: Sleeper::new(&folder),
            usage: Usage::default(),
            wait: None,
        }
    }

    /// Adds the time since the last look. Gives what the thread has used in it, unless it has not run.
    pub fn look(&mut self, look: u64, elapsed_s: f64, placed: impl FnOnce(Sleep) -> Wait) -> Option<Usage> {
        let figures =
            |text: &str| text.split_whitespace().map(|figure| figure.parse().ok()).collect::<Option<Vec<f64>>>();
        // A kernel without scheduler statistics has no such file, or zeros in it.
        let exact = match self.schedstat.read(figures).as_deref() {
            Some(&[cpu_ns, runnable_ns, switches]) if switches > 0.0 => {
                Some((cpu_ns / 1e9, runnable_ns / 1e9, switches))
            }
            _ => None,
        };
        // Most threads of a large program sleep through most looks, and then cost only that one read.
        let slept_on =
            self.wait.is_some() && exact == Some((self.usage.cpu_s, self.usage.runnable_s, self.usage.switches));
        let used = if slept_on { None } else { Some(self.refresh(exact, placed)?) };
        // One that is met again after its end has used nothing unseen. One that is first met so stands for others.
        self.stay.lately_s = match self.stay.has_ended && self.stay.looks.0 < look {
            true => 0.0,
            false => self.stay.lately_s / 2.0 + used.unwrap_or_default().cpu_s,
        };
        self.stay.looks.1 = look;
        let activity = &mut self.stay.activity;
        activity.present_s += elapsed_s;
        activity.usage += used.unwrap_or_default();
        self.wait.into_iter().for_each(|wait| activity.waits[wait as usize] += elapsed_s);
        used
    }

    fn refresh(&mut self, exact: Option<(f64, f64, f64)>, placed: impl FnOnce(Sleep) -> Wait) -> Option<Usage> {
        let Some(stat) = self.stat.stat() else {
            self.stay.has_ended = true;
            return None;
        };
        self.stay.has_ended = matches!(stat.state, 'Z' | 'X');
        self.wait = match stat.state {
            'S' | 'D' => self.sleeper.sleep(stat.state == 'D').map(placed),
            'R' | 'Z' | 'X' => None,
            _ => Some(Wait::Other),
        };
        let (user_s, system_s) = (seconds(stat.utime), seconds(stat.stime));
        let (cpu_s, runnable_s, switches) = exact.unwrap_or((user_s + system_s, 0.0, 0.0));
        let now = Usage { cpu_s, runnable_s, switches, user_s, system_s, ..self.io.io().unwrap_or(self.usage) };
        (self.name, self.siblings) = (stat.comm, stat.num_threads as usize);
        Some(now - std::mem::replace(&mut self.usage, now))
    }
}
