//! Goes through a list on a few threads, for the steps before and after a run.

/// More than most machines have cores, since on a cold disk each file costs a wait.
const MOST_THREADS: usize = 8;

/// What `look` gives for each item, in order, or its first error. A thread is worth starting for `least` items.
pub fn side_by_side<'a, I: Sync, T: Send, E: Send>(
    items: &'a [I],
    least: usize,
    look: impl Fn(&'a I) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let look_at = |part: &'a [I]| part.iter().map(&look).collect::<Result<Vec<T>, E>>();
    std::thread::scope(|scope| {
        let mut parts = items.chunks(items.len().div_ceil(MOST_THREADS).max(least));
        let own = parts.next().unwrap_or_default();
        let helper = |part| (part, std::thread::Builder::new().spawn_scoped(scope, move || look_at(part)));
        let helpers: Vec<_> = parts.map(helper).collect();
        let mut all = look_at(own)?;
        for (part, helper) in helpers {
            all.extend(helper.ok().and_then(|helper| helper.join().ok()).unwrap_or_else(|| look_at(part))?);
        }
        Ok(all)
    })
}
