//! How the ladder of ceilings and a sweep's cells are laid out, wherever they are shown.

use std::collections::BTreeSet;

use serde::Serialize;
use ts_rs::TS;

use crate::{Ceiling, Cell, Rate, Report, Rung};

#[derive(Serialize, TS)]
pub struct Step {
    /// `None` for the run itself.
    pub rung: Option<Rung>,
    pub label: String,
    pub rate: Rate,
    /// Of its bar, from 0 to 1.
    pub length: f64,
}

/// A row's name, and its cell in each column.
pub type GridRow<'a> = (String, Vec<Option<&'a Cell>>);

/// The ceilings with the run's own rate among them, highest first. Rates that span several powers of ten need a
/// logarithmic axis, which starts at a third of the lowest.
pub fn ladder(ceilings: &[Ceiling], own: Rate) -> Vec<Step> {
    let rungs = ceilings.iter().map(|ceiling| (Some(ceiling.name), ceiling.label(), ceiling.bytes_per_s));
    let mut rungs: Vec<_> = rungs.chain([(None, "This run".to_owned(), own)]).collect();
    rungs.sort_by(|one, other| other.2.0.total_cmp(&one.2.0));
    let (top, bottom) = (rungs[0].2.0, (rungs[rungs.len() - 1].2.0 / 3.0).max(1.0));
    let length = |rate: Rate| ((rate.0 / bottom).ln() / (top / bottom).ln()).clamp(0.01, 1.0);
    rungs.into_iter().map(|(rung, label, rate)| Step { rung, label, rate, length: length(rate) }).collect()
}

impl Report {
    pub fn ladder(&self) -> Vec<Step> {
        ladder(&self.ceilings, self.summary.bytes_per_s)
    }

    /// The headings of the columns, which are chunk sizes, and a row for each thread count and IO mode.
    pub fn grid(&self) -> (Vec<String>, Vec<GridRow<'_>>) {
        let chunks: BTreeSet<_> = self.cells.iter().map(|cell| cell.chunk_bytes).collect();
        let rows: BTreeSet<_> = self.cells.iter().map(|cell| (cell.io, cell.threads)).collect();
        let several_modes = rows.iter().any(|(io, _)| *io != self.cells[0].io);
        let row = |(io, threads)| {
            let find = |chunk: &_| {
                self.cells.iter().find(|cell| (cell.io, cell.threads, cell.chunk_bytes) == (io, threads, *chunk))
            };
            let name = match threads {
                0 => "·".to_owned(),
                _ if several_modes => format!("{threads}, {io}"),
                _ => threads.to_string(),
            };
            (name, chunks.iter().map(find).collect())
        };
        let headings = chunks.iter().map(|chunk| if chunk.0 > 0 { chunk.to_string() } else { "Rate".to_owned() });
        (headings.collect(), rows.into_iter().map(row).collect())
    }
}
