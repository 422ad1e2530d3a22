//! `chokepoint`: arguments in, terminal out.

mod agent;
mod args;
mod commands;
mod demo;
mod interrupt;
mod manual;
mod progress;
mod reports;
mod show;

use std::process::ExitCode;

use args::{Args, Command};
use chokepoint_report::Grid;
use clap::Parser;
use console::style;

const DONE: u8 = 0;
const FAILED: u8 = 1;
const WRONG_USAGE: u8 = 2;
const TIMED_OUT: u8 = 124;
const INTERRUPTED: u8 = 130;

fn main() -> ExitCode {
    let args = Args::parse();
    let remote = interrupt::listen();
    let outcome = match args.command {
        Command::Run(args) => commands::measure(&args, false, &remote, chokepoint_lab::run),
        Command::Explain(args) => commands::measure(&args, false, &remote, chokepoint_lab::explain),
        Command::Sweep(args) => {
            let grid = args.grid();
            commands::measure(&args.job(), false, &remote, |job, remote, emit| {
                chokepoint_lab::sweep(job, &grid, remote, emit)
            })
        }
        Command::Watch(args) => {
            let launches = args.pid.is_none();
            commands::measure(&args.job(), launches, &remote, |job, remote, emit| {
                chokepoint_lab::watch(job, chokepoint_lab::Streams::Inherited, remote, emit)
            })
        }
        Command::Tune(args) => {
            let budget = args.budget.unwrap_or(Grid::TUNE_BUDGET);
            commands::measure(&args.job, false, &remote, |job, remote, emit| {
                chokepoint_lab::tune(job, budget, remote, emit)
            })
        }
        Command::Inspect(args) => commands::inspect(args).map(|()| DONE),
        Command::Generate(args) => commands::generate(args, &remote).map(|()| DONE),
        Command::Demo(args) => demo::demo(args, &remote),
        Command::Export(args) => reports::export(args),
        Command::Compare(args) => reports::compare(args),
        Command::Completions { shell } => manual::completions(shell).map(|()| DONE),
        Command::Manual { folder } => manual::pages(&folder).map(|()| DONE),
        Command::Agent => agent::serve(&remote).map(|()| DONE),
    };
    if let Err(problem) = &outcome {
        let _ = console::Term::stderr().write_line(&format!("{} {problem}", style("error:").for_stderr().red().bold()));
    }
    ExitCode::from(match outcome {
        _ if remote.is_stopped() => INTERRUPTED,
        Ok(status) => status,
        Err(problem) if problem.usage => WRONG_USAGE,
        Err(_) => FAILED,
    })
}
