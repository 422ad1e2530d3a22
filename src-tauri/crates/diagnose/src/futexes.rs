//! Tells what another program's threads wait for when they sleep on a futex.

use chokepoint_report::{Activity, State};

use crate::Thread;
use crate::picture::FULL;

/// Runtimes whose threads take turns under one lock.
const LOCKED_RUNTIMES: &[&str] = &["python", "pypy", "ruby"];
/// Threads that keep at least this much of a core busy between them may be passing a lock round.
const LOCK_HELD: f64 = 0.7;
/// A thread of another kind that works this much is a stage that they take turns with.
const OTHER_STAGE: f64 = 0.3;
/// A thread that waits for Python's lock is woken at least this often in a second.
const LEAST_WAKES: f64 = 200.0;
/// A thread that wakes only to find a lock taken uses no more CPU time than this.
const VAIN_WAKE_S: f64 = 25e-6;

pub fn has_interpreter_lock(runtime: &str) -> bool {
    LOCKED_RUNTIMES.iter().any(|name| runtime.starts_with(name))
}

/// The holder of an interpreter's lock drops it at each read, and may take it back every time before a waiter has woken.
fn wakes_in_vain(Activity { usage, runtime, .. }: &Activity, wall_s: f64) -> bool {
    has_interpreter_lock(runtime)
        && usage.switches >= (LEAST_WAKES * wall_s).max(4.0 * (usage.read_calls + usage.write_calls))
        && usage.cpu_s <= VAIN_WAKE_S * usage.switches
}

/// A lock, a queue and a timer are all the same system call. It is a lock when like threads take turns, so that one of
/// them is always at work and nothing else holds them up. It is a timer when nothing is at work at all.
///
/// `have_worked` says which threads have ever read or been busy, unlike one that only reports progress.
pub fn sort_out(threads: &mut [Thread], activities: &[Activity], have_worked: &[bool], wall_s: f64, cores: f64) {
    let engaged = |thread: &Thread| {
        let waits = [State::Runnable, State::StorageWait, State::OutputWait, State::InputWait];
        (thread.times.cpu() + waits.iter().map(|state| thread.times[*state]).sum::<f64>()) / wall_s
    };
    let busy = threads.iter().map(|thread| thread.times.cpu()).sum::<f64>() / wall_s;
    let Some(hottest) =
        (0..threads.len()).max_by(|one, other| threads[*one].times.cpu().total_cmp(&threads[*other].times.cpu()))
    else {
        return;
    };
    let (own, role) = (&activities[hottest], threads[hottest].role());
    let least_s = threads[hottest].times.cpu() / 8.0;
    let takes_turns: Vec<_> = (threads.iter().zip(activities))
        .map(|(thread, activity)| {
            let is_like = activity.pid == own.pid && (thread.role() == role || has_interpreter_lock(&own.runtime));
            is_like && thread.times.cpu() > least_s && thread.times[State::LockWait] > 0.0
        })
        .collect();
    let among =
        |wanted: bool| threads.iter().zip(&takes_turns).filter(move |(_, is)| **is == wanted).map(|(thread, _)| thread);
    let is_lock = among(true).count() > 1
        && among(true).map(|thread| thread.times.cpu()).sum::<f64>() >= LOCK_HELD * wall_s
        && among(true).all(|thread| engaged(thread) < FULL)
        && among(false).all(|thread| engaged(thread) < OTHER_STAGE);
    let waits_for_lock: Vec<_> = (0..threads.len())
        .map(|at| {
            let is_like = at != hottest && activities[at].pid == own.pid && threads[at].role() == role;
            let is_kept_out = is_like && have_worked[at] && wakes_in_vain(&activities[at], wall_s);
            busy < FULL * cores && ((is_lock && takes_turns[at]) || (is_kept_out && busy >= LOCK_HELD))
        })
        .collect();
    let dormant_s = (1.0 - threads.iter().map(engaged).sum::<f64>()).max(0.0) * wall_s;
    for (at, thread) in threads.iter_mut().enumerate().filter(|(at, _)| !waits_for_lock[*at]) {
        let asleep_s = std::mem::take(&mut thread.times[State::LockWait]);
        let timed_s = if at == hottest { asleep_s.min(dormant_s) } else { 0.0 };
        thread.times[State::Sleeping] += timed_s;
        thread.times[State::PeerWait] += asleep_s - timed_s;
    }
}
