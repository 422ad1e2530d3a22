//! Times every cell of a grid, in interleaved rounds, so that a drift in the machine falls on all alike.

use std::time::Instant;

use chokepoint_diagnose::Point;
use chokepoint_report::{Chunk, Experiment, Field, Grid, Job, Problem, Report, Result, plural};

use crate::survey::Survey;
use crate::{Emit, Remote};

const MOST_CELLS: usize = 1000;

pub fn sweep(job: &Job, grid: &Grid, remote: &Remote, emit: Emit) -> Result<Report> {
    let seconds = job.duration.unwrap_or(Grid::CELL);
    let mut survey = Survey::open(&Job { duration: Some(seconds), ..job.clone() }, remote)?;
    let grid = grid.filled_in(survey.usable_cores());
    if grid.io.len() * grid.threads.len() * grid.chunks.len() > MOST_CELLS {
        return Err(Problem::usage(Field::Threads, "A sweep has at most 1,000 cells. Give shorter lists."));
    }
    for &io in &grid.io {
        for (&threads, &chunk) in
            grid.threads.iter().flat_map(|threads| grid.chunks.iter().map(move |chunk| (threads, chunk)))
        {
            Job { threads: Some(threads), chunk: Some(Chunk::Fixed(chunk)), ..job.clone() }.check()?;
            survey.cell(Point { threads, chunk }, io);
        }
    }
    let (cells, began) = (survey.cells.len(), Instant::now());
    let trials = cells * grid.repeats as usize;
    for done in 0..trials {
        // The estimate starts from the plan, and learns what a trial really takes.
        let each = (began.elapsed().as_secs_f64() + 3.0 * seconds.0) / (done + 3) as f64;
        survey.tell(done as f64 / trials as f64, each * (trials - done) as f64, emit);
        // Every other round goes backwards, so that no cell always follows the same one.
        let place = if (done / cells).is_multiple_of(2) { done % cells } else { cells - 1 - done % cells };
        survey.trial(place, seconds.0)?;
        if survey.is_stopped() {
            break;
        }
    }
    let ties = survey.cells.iter().filter(|cell| cell.ties_fastest).count().saturating_sub(1);
    let (fastest, repeated) = (survey.fastest(), survey.cells.iter().any(|cell| cell.spread.is_some()));
    survey.report(Experiment::Sweep, fastest, |_, _| match ties {
        _ if !repeated => "It was the fastest cell, but without repeats the noise is not known.".to_owned(),
        0 => "It is faster than every other cell by more than the noise.".to_owned(),
        _ => format!(
            "It was the fastest cell, but by no more than the noise over {}, marked ≈.",
            plural(ties as u64, "other")
        ),
    })
}
