//! `--chunk auto`: tries larger and smaller chunks during a run, settles on the fastest, and looks again when the rate
//! changes. It says which size to use, and is told the rate that it gave.

use chokepoint_report::{Bytes, DEFAULT_CHUNK};

const SIZES: (Bytes, Bytes) = (Bytes::kib(16), Bytes::mib(64));
/// As powers of two.
const STEPS: [i32; 4] = [2, -2, 1, -1];
/// A size must be this much faster, twice or by more than the noise, to be moved to.
const GAIN: f64 = 1.03;
/// Once settled, it looks again after this many readings in a row that are this far off, and anyway after very many.
const CHANGE: (u32, f64) = (4, 1.3);
const PATIENCE: u32 = 400;

#[derive(Clone, Copy)]
enum Phase {
    /// Timing the centre, and then the size a step away from it.
    Centre,
    Probe,
    Settled {
        readings: u32,
        odd: u32,
    },
}

pub struct AutoChunk {
    centre: Bytes,
    phase: Phase,
    /// The centre's latest rate.
    rate: f64,
    /// A running mean of the log of the ratio between two readings of one size.
    noise: f64,
    step: usize,
    /// The steps that have failed since the last move, and whether this one has already won narrowly.
    failures: usize,
    has_won: bool,
}

impl Default for AutoChunk {
    fn default() -> Self {
        Self {
            centre: DEFAULT_CHUNK,
            phase: Phase::Centre,
            rate: 0.0,
            noise: 0.06,
            step: 0,
            failures: 0,
            has_won: false,
        }
    }
}

impl AutoChunk {
    /// The size that it holds best.
    pub fn choice(&self) -> Bytes {
        self.centre
    }

    /// The size to use now.
    pub fn size(&self) -> Bytes {
        if matches!(self.phase, Phase::Probe) { self.probe() } else { self.centre }
    }

    fn probe(&self) -> Bytes {
        Bytes((self.centre.0 as f64 * 2_f64.powi(STEPS[self.step])) as u64)
    }

    /// Takes the rate at [`AutoChunk::size`]. No size above `most` is tried.
    pub fn observe(&mut self, rate: f64, most: Bytes) {
        let ratio = rate / self.rate;
        match self.phase {
            Phase::Centre => {
                if ratio.is_finite() {
                    self.noise += (ratio.ln().abs().min(0.3) - self.noise) / 3.0;
                }
                (self.rate, self.phase) = (rate, Phase::Probe);
            }
            Phase::Probe if ratio > GAIN && (self.has_won || ratio.ln() > 3.0 * self.noise) => {
                (self.centre, self.rate, self.failures, self.has_won) = (self.probe(), rate, 0, false);
            }
            Phase::Probe => {
                self.has_won = ratio > GAIN;
                self.phase = Phase::Centre;
                if !self.has_won {
                    self.fail();
                }
            }
            Phase::Settled { readings, odd } => {
                let odd = if ratio.ln().abs() > CHANGE.1.ln() { odd + 1 } else { 0 };
                self.phase = Phase::Settled { readings: readings + 1, odd };
                if odd >= CHANGE.0 || readings >= PATIENCE {
                    (self.rate, self.phase, self.step, self.failures) = (rate, Phase::Probe, 0, 0);
                } else if odd == 0 && readings < 10 {
                    self.rate += (rate - self.rate) / 3.0;
                }
            }
        }
        let allowed = SIZES.0..=SIZES.1.min(most).max(self.centre);
        while matches!(self.phase, Phase::Probe) && !allowed.contains(&self.probe()) {
            self.fail();
        }
    }

    fn fail(&mut self) {
        (self.step, self.failures) = ((self.step + 1) % STEPS.len(), self.failures + 1);
        if self.failures >= STEPS.len() {
            self.phase = Phase::Settled { readings: 0, odd: 0 };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of the best rate that it settles on, after this many readings.
    fn follow(auto: &mut AutoChunk, readings: u32, noise: f64, rate: impl Fn(f64) -> f64) -> f64 {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..readings {
            auto.observe(rate(auto.size().0 as f64) * (1.0 + noise * (random.f64() - 0.5)), Bytes::mib(64));
        }
        assert_eq!(auto.size(), auto.choice(), "it has not settled");
        rate(auto.choice().0 as f64) / (14..=26).map(|power| rate(f64::from(1 << power))).fold(0.0, f64::max)
    }

    fn with_latency(size: f64) -> f64 {
        size / (5e-3 + size / 1e9)
    }

    /// Fastest at 32 KiB.
    fn with_a_small_cache(size: f64) -> f64 {
        1e9 / (1.0 + (size / 32_768.0).log2().abs() / 3.0)
    }

    #[test]
    fn it_goes_up_for_latency_and_down_again_when_that_changes() {
        let mut auto = AutoChunk::default();
        assert!(follow(&mut auto, 25, 0.02, with_latency) > 0.9);
        assert!(follow(&mut auto, 60, 0.02, with_a_small_cache) > 0.9);
    }

    #[test]
    fn noise_does_not_lead_it_off_a_plateau() {
        assert!(
            follow(&mut AutoChunk::default(), 100, 0.2, |size| size / (2e-6 + size / 1e10)
                * if size > 1.1e6 { 0.7 } else { 1.0 })
                > 0.9
        );
    }

    #[test]
    fn it_keeps_below_the_most_allowed() {
        let mut auto = AutoChunk::default();
        for _ in 0..30 {
            assert!(auto.size() <= Bytes::mib(2));
            auto.observe(with_latency(auto.size().0 as f64), Bytes::mib(2));
        }
        assert_eq!(auto.choice(), Bytes::mib(2));
    }
}
