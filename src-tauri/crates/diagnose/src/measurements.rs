//! What was measured over one stretch of time. Stretches add up.

use std::ops::AddAssign;

use chokepoint_report::{Bytes, Rate, Seconds, ThreadRow, Times};

/// A chart has room for this many threads; beyond it, like threads share a row.
const MOST_ROWS: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct Measurements {
    pub wall_s: f64,
    /// The cores that the job may use.
    pub cores: f64,
    pub threads: Vec<Thread>,
    /// Input that has been through the job, decoded and as it is stored.
    pub bytes: u64,
    pub stored_bytes: u64,
    /// What read calls brought in, from the cache or from storage, and their number.
    pub read_bytes: u64,
    pub read_calls: u64,
    /// What storage delivered to this job.
    pub storage_bytes: Option<u64>,
    /// The device that holds the input.
    pub disk: Option<Disk>,
    /// Core-seconds that went to other programs, and to other guests of the hypervisor.
    pub others_s: Option<f64>,
    pub stolen_s: Option<f64>,
    pub context_switches: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub struct Thread {
    pub name: String,
    pub times: Times,
}

/// A device's reads, from all programs together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk {
    pub bytes: u64,
    pub requests: u64,
    /// Time with any request in flight, and the time in flight of all requests added up.
    pub busy_s: f64,
    pub queue_s: f64,
    /// Only so that its figures can be labelled.
    pub simulated: bool,
}

impl Thread {
    /// What like threads have in common: the name without its number.
    pub fn role(&self) -> &str {
        self.name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end()
    }
}

impl Disk {
    pub fn mean_request(&self) -> Option<Bytes> {
        self.bytes.checked_div(self.requests).map(Bytes)
    }
}

impl Measurements {
    pub fn rate_of(&self, bytes: u64) -> Rate {
        Bytes(bytes).per(Seconds(self.wall_s))
    }

    pub fn rate(&self) -> Rate {
        self.rate_of(self.bytes)
    }

    pub fn mean_read(&self) -> Option<Bytes> {
        self.read_bytes.checked_div(self.read_calls).map(Bytes)
    }

    /// All threads together.
    pub fn times(&self) -> Times {
        sum(self.threads.iter())
    }

    /// A row for each thread. Where there are too many, the busiest keep their own and the rest share one for each role.
    pub fn rows(&self) -> Vec<ThreadRow> {
        let mut by_cpu: Vec<_> = self.threads.iter().collect();
        by_cpu.sort_by(|one, other| other.times.cpu().total_cmp(&one.times.cpu()));
        let folded = if by_cpu.len() > MOST_ROWS { &by_cpu[MOST_ROWS / 3..] } else { &[] };
        let row = |name: String, threads: Vec<&Thread>| ThreadRow {
            name,
            count: threads.len() as u32,
            shares: sum(threads.into_iter()).shares(),
        };
        let own = self.threads.iter().filter(|thread| !folded.iter().any(|other| std::ptr::eq(*other, *thread)));
        let mut rows: Vec<_> = own.map(|thread| row(thread.name.clone(), vec![thread])).collect();
        let mut rest = folded.to_vec();
        while let Some(first) = rest.first().copied() {
            let is_last = rows.len() + 1 == MOST_ROWS;
            let alike: Vec<_> = rest.extract_if(.., |thread| is_last || thread.role() == first.role()).collect();
            let name = match alike.len() {
                1 => first.name.clone(),
                count if alike.iter().all(|thread| thread.role() == first.role()) => {
                    format!("{count} × {}", first.role())
                }
                count => format!("{count} others"),
            };
            rows.push(row(name, alike));
        }
        rows
    }
}

fn sum<'a>(threads: impl Iterator<Item = &'a Thread>) -> Times {
    let mut total = Times::default();
    threads.for_each(|thread| total += thread.times);
    total
}

fn add<T: AddAssign + Copy + Default>(own: &mut Option<T>, more: Option<T>) {
    if let Some(more) = more {
        *own.get_or_insert_default() += more;
    }
}

impl AddAssign for Disk {
    fn add_assign(&mut self, more: Self) {
        self.bytes += more.bytes;
        self.requests += more.requests;
        self.busy_s += more.busy_s;
        self.queue_s += more.queue_s;
        self.simulated |= more.simulated;
    }
}

impl AddAssign<&Self> for Measurements {
    fn add_assign(&mut self, more: &Self) {
        self.wall_s += more.wall_s;
        self.cores = more.cores;
        for (at, thread) in more.threads.iter().enumerate() {
            let same = |own: &Thread| own.name == thread.name;
            let place =
                if self.threads.get(at).is_some_and(same) { Some(at) } else { self.threads.iter().position(same) };
            match place {
                Some(place) => self.threads[place].times += thread.times,
                None => self.threads.push(thread.clone()),
            }
        }
        self.bytes += more.bytes;
        self.stored_bytes += more.stored_bytes;
        self.read_bytes += more.read_bytes;
        self.read_calls += more.read_calls;
        add(&mut self.storage_bytes, more.storage_bytes);
        add(&mut self.disk, more.disk);
        add(&mut self.others_s, more.others_s);
        add(&mut self.stolen_s, more.stolen_s);
        add(&mut self.context_switches, more.context_switches);
    }
}
