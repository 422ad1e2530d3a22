//! Starts the user's command.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use chokepoint_probe::Tree;
use chokepoint_report::{Draft, Field, Problem, Program, Result, printable};

use crate::printout::Printout;

/// What becomes of a launched program's standard streams.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Streams {
    /// It has this process's own.
    Inherited,
    /// It has no input, and the end of its output goes into events.
    Captured,
    /// It is one trial of many: only its complaints are kept, it leaves nothing running, and it may not change its input.
    Discarded,
}

/// `out` takes its standard output, and `named` are its inputs if the user has named any.
pub fn launch(
    program: &Program,
    streams: Streams,
    out: Option<&Draft>,
    printout: &mut Printout,
    named: &[PathBuf],
) -> Result<Tree> {
    command(program, streams, out, printout)
        .and_then(|mut command| Tree::launch(&mut command, named))
        .map_err(|error| cannot_start(program, &error))
}

fn command(program: &Program, streams: Streams, out: Option<&Draft>, printout: &mut Printout) -> io::Result<Command> {
    let mut command = Command::new(&program.command[0]);
    command.args(&program.command[1..]);
    if let Some(folder) = &program.folder {
        command.current_dir(folder);
    }
    let out = out.map(|draft| draft.file().try_clone()).transpose()?;
    match streams {
        Streams::Inherited => command.stdout(out.map_or(Stdio::inherit(), Stdio::from)),
        Streams::Captured => command.stdin(Stdio::null()).stdout(printout.pipe(out)?).stderr(printout.pipe(None)?),
        Streams::Discarded => command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(printout.pipe(None)?),
    };
    Ok(command)
}

fn cannot_start(program: &Program, error: &io::Error) -> Problem {
    if let Some(folder) = program.folder.as_ref().filter(|folder| !folder.is_dir()) {
        return Problem::io("run a command in", folder, error).at(Field::Folder);
    }
    let name = program.command[0].to_string_lossy();
    let why = match error.kind() {
        ErrorKind::NotFound if name.contains(' ') => {
            "there is no such program. A command line that needs a shell goes after sh -c."
        }
        ErrorKind::NotFound => "there is no such program, or no such interpreter for it. Check its name and the PATH.",
        ErrorKind::PermissionDenied => "it may not be executed. Check its mode, or name its interpreter before it.",
        _ => &format!("{error}."),
    };
    Problem::failure(format!("Cannot start {}: {why}", printable(&name))).at(Field::Command)
}
