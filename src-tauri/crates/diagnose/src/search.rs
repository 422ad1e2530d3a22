//! Searches thread counts and chunk sizes for the cheapest that are as fast as any. It says what to try next, and is
//! told each rate; it neither runs anything nor reads a clock.

use std::collections::BTreeMap;

use chokepoint_report::{Bytes, DEFAULT_CHUNK};

use crate::stats::{Noise, median};

const CHUNKS: (Bytes, Bytes) = (Bytes::kib(16), Bytes::mib(16));
/// New settings are tried during this share of the budget; the rest goes on making sure.
const EXPLORING: f64 = 0.65;
/// Cheaper settings are preferred when they are within the noise of the fastest, but never by more than the second.
const TOLERANCE: (f64, f64) = (0.02, 0.03);
/// Assumed until it has been measured.
const FIRST_MARGIN: f64 = 0.1;

/// In order of cost: fewest threads, then least memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub threads: u32,
    pub chunk: Bytes,
}

pub struct Search {
    start: Point,
    cores: u32,
    most_threads: u32,
    /// A point that cannot be run has no rates.
    rates: BTreeMap<Point, Vec<f64>>,
}

impl Search {
    pub fn new(start: Point, cores: u32) -> Self {
        Self { start, cores, most_threads: (2 * cores).clamp(64, 1024), rates: BTreeMap::new() }
    }

    pub fn record(&mut self, point: Point, rate: Option<f64>) {
        self.rates.entry(point).or_default().extend(rate);
    }

    /// What to try when this share of the budget is spent.
    pub fn next(&self, spent: f64) -> Point {
        let point = |threads: u32, chunk| Point { threads: threads.min(self.most_threads), chunk };
        // Between them these suit a job limited by CPU, by bandwidth and by latency.
        let seeds = [
            self.start,
            point(self.cores, DEFAULT_CHUNK),
            point(1, DEFAULT_CHUNK),
            point(8.max(2 * self.cores), Bytes::mib(1)),
        ];
        if let Some(seed) = seeds.into_iter().find(|seed| !self.rates.contains_key(seed)) {
            return seed;
        }
        let (Some(fastest), Some(choice)) = (self.fastest(1), self.choice_among(1)) else { return self.start };
        // One lucky trial must not lead the search astray.
        if let Some(unsure) = [fastest, choice].into_iter().find(|point| self.trials(*point) < 2) {
            return unsure;
        }
        let untried = [choice, fastest]
            .into_iter()
            .flat_map(|centre| self.around(centre))
            .find(|point| !self.rates.contains_key(point));
        untried.filter(|_| spent < EXPLORING).unwrap_or_else(|| self.least_sure(fastest, choice))
    }

    /// The cheaper first.
    fn around(&self, Point { threads, chunk }: Point) -> impl Iterator<Item = Point> {
        // The number of cores is a step on the ladder even when it is no power of two.
        let fewer = if threads > self.cores && threads / 2 < self.cores { self.cores } else { threads / 2 };
        let more = if threads < self.cores && 2 * threads > self.cores { self.cores } else { 2 * threads };
        let steps = [
            (fewer, 4 * chunk.0),
            (fewer, chunk.0),
            (threads, 4 * chunk.0),
            (more, chunk.0),
            (threads, chunk.0 / 4),
            (more, chunk.0 / 4),
            (threads, 2 * chunk.0),
            (threads, chunk.0 / 2),
        ];
        let most = self.most_threads;
        let points =
            steps.into_iter().map(|(threads, chunk)| Point { threads, chunk: Bytes(chunk).clamp(CHUNKS.0, CHUNKS.1) });
        points.filter(move |point| (1..=most).contains(&point.threads))
    }

    /// Of the points that could still turn out the fastest, or be chosen, the one whose next trial tells most.
    fn least_sure(&self, fastest: Point, choice: Point) -> Point {
        let hope = |point: Point| self.rate(point) * (1.0 + self.margin(point, fastest) / 2.0);
        let mut hopeful: Vec<_> = self.tried(1).filter(|point| hope(*point) >= self.rate(fastest)).collect();
        hopeful.sort_by(|one, other| hope(*other).total_cmp(&hope(*one)));
        let start = Some(self.start).filter(|start| (1..3).contains(&self.trials(*start)));
        let contenders = [choice, fastest].into_iter().chain(hopeful.into_iter().take(3)).chain(start);
        contenders.min_by_key(|point| self.trials(*point)).unwrap_or(choice)
    }

    fn trials(&self, point: Point) -> usize {
        self.rates.get(&point).map_or(0, Vec::len)
    }

    fn rate(&self, point: Point) -> f64 {
        median(&self.rates[&point])
    }

    fn tried(&self, least: usize) -> impl Iterator<Item = Point> {
        self.rates.keys().copied().filter(move |point| self.trials(*point) >= least)
    }

    fn fastest(&self, least: usize) -> Option<Point> {
        self.tried(least).max_by(|one, other| self.rate(*one).total_cmp(&self.rate(*other)))
    }

    fn margin(&self, one: Point, other: Point) -> f64 {
        let noise = Noise::of(self.rates.values().map(Vec::as_slice));
        noise.map_or(FIRST_MARGIN, |noise| noise.margin(self.trials(one), self.trials(other)))
    }

    fn choice_among(&self, least: usize) -> Option<Point> {
        let fastest = self.fastest(least)?;
        let floor = |point| self.rate(fastest) * (1.0 - self.margin(point, fastest).clamp(TOLERANCE.0, TOLERANCE.1));
        self.tried(least).find(|point| self.rate(*point) >= floor(*point))
    }

    /// The settings to recommend: the cheapest within the noise of the fastest, among those tried most often.
    pub fn choice(&self) -> Option<Point> {
        let most = self.rates.values().map(Vec::len).max()?;
        self.choice_among(most.div_ceil(2).max(most.min(2)).max(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A machine with a disk, and a job on it.
    #[derive(Clone, Copy, Debug)]
    struct Landscape {
        cores: u32,
        core_rate: f64,
        disk_rate: f64,
        latency: f64,
    }

    impl Landscape {
        fn rate(self, Point { threads, chunk }: Point) -> f64 {
            let (size, threads) = (chunk.0 as f64, f64::from(threads));
            // A chunk has a fixed cost, a large one falls out of the cache, and threads beyond the cores get in the way.
            let cpu_s = 2e-6 + size / self.core_rate * if size > 1.1e6 { 1.3 } else { 1.0 };
            let crowding = 1.0 + 0.02 * (threads / f64::from(self.cores)).max(1.0).log2();
            let in_turn = threads * size / (cpu_s + self.latency + size / self.disk_rate);
            in_turn.min(self.disk_rate).min(f64::from(self.cores) * size / cpu_s / crowding)
        }

        fn best(self) -> f64 {
            let points =
                (1..=64).flat_map(|threads| (14..=24).map(move |power| Point { threads, chunk: Bytes(1 << power) }));
            points.map(|point| self.rate(point)).fold(0.0, f64::max)
        }

        fn tuned(self, start: Point, noise: f64, random: &mut fastrand::Rng) -> Point {
            const TRIALS: u32 = 48;
            let mut search = Search::new(start, self.cores);
            for trial in 0..TRIALS {
                let point = search.next(f64::from(trial) / f64::from(TRIALS));
                // Now and then another program takes a bite.
                let disturbed = if random.f64() < noise { 0.75 } else { 1.0 };
                search.record(
                    point,
                    Some(self.rate(point) * disturbed * (1.0 + noise * (random.f64() + random.f64() - 1.0))),
                );
            }
            search.choice().unwrap()
        }
    }

    #[test]
    fn it_finds_the_top_of_noisy_landscapes() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut shares = Vec::new();
        for cores in [2, 6, 16, 64] {
            for (core_rate, disk_rate, latency) in [
                (1e10, 1e13, 0.0),
                (2e8, 1e13, 0.0),
                (3e9, 2e9, 1e-4),
                (5e9, 1e9, 2e-2),
                (1e8, 5e8, 5e-3),
                (1e10, 1e8, 0.0),
            ] {
                let landscape = Landscape { cores, core_rate, disk_rate, latency };
                for _ in 0..10 {
                    let start = Point { threads: 1 << random.u32(..7), chunk: Bytes(1 << random.u32(12..25)) };
                    shares.push(landscape.rate(landscape.tuned(start, 0.08, &mut random)) / landscape.best());
                }
            }
        }
        shares.sort_by(f64::total_cmp);
        assert!(shares[shares.len() / 20] >= 0.95 && shares[0] >= 0.85, "{:?}", &shares[..20]);
    }

    #[test]
    fn a_light_job_on_a_slow_disk_gets_one_thread() {
        let landscape = Landscape { cores: 16, core_rate: 1e10, disk_rate: 1e8, latency: 0.0 };
        let start = Point { threads: 16, chunk: DEFAULT_CHUNK };
        assert_eq!(landscape.tuned(start, 0.005, &mut fastrand::Rng::with_seed(1)).threads, 1);
    }

    #[test]
    fn settings_that_cannot_run_are_never_chosen() {
        let mut search = Search::new(Point { threads: 2, chunk: DEFAULT_CHUNK }, 2);
        for trial in 0..40 {
            let point = search.next(f64::from(trial) / 40.0);
            search.record(point, (point.threads <= 4).then_some(f64::from(point.threads)));
        }
        assert_eq!(search.choice().unwrap().threads, 4);
    }
}
