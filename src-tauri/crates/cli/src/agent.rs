//! Serves one request for the window, in JSON lines. It stops when its standard input closes.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use chokepoint_lab::Remote;
use chokepoint_report::{Control, Event, Field, History, Problem, Report, Request, Result, is_stream, json_line};

use crate::interrupt;

pub fn serve(remote: &Arc<Remote>) -> Result<()> {
    let mut line = String::new();
    let request = io::stdin().read_line(&mut line).and_then(|_| Ok(serde_json::from_str(&line)?));
    let request = request.map_err(|error| Problem::failure(format!("The request cannot be read: {error}.")))?;
    if let Err(problem) = refuse_pipes(&request) {
        send(Event::Failed { problem });
        return Ok(());
    }
    remote.wait_for_window();
    let is_demo = matches!(request, Request::DemoStep { .. });
    let own = remote.clone();
    std::thread::spawn(move || {
        let controls = io::stdin().lines().map_while(io::Result::ok).map_while(|line| serde_json::from_str(&line).ok());
        controls.take_while(|control| !matches!(control, Control::Stop)).for_each(|control| own.send(control));
        interrupt::stop(&own);
    });
    chokepoint_lab::serve(request, remote, &mut |event| {
        // It is kept here, and first, so that even a window that has just been killed loses nothing.
        let kept = match &event {
            Event::Finished { report } if !is_demo => Some(keep(report)),
            _ => None,
        };
        send(event);
        kept.into_iter().for_each(send);
    });
    Ok(())
}

fn keep(report: &Report) -> Event {
    let mut report = report.clone();
    // It may be run again by a window that was started in another folder.
    report.job.files.iter_mut().for_each(|path| *path = std::path::absolute(&path).unwrap_or(path.clone()));
    if let Some(program) = &mut report.job.program {
        program.folder = std::path::absolute(program.folder.as_deref().unwrap_or(Path::new("."))).ok();
    }
    match History::open().and_then(|history| history.add(&report)) {
        Ok(id) => Event::Kept { id },
        Err(problem) => Event::Failed { problem: Problem::failure(format!("The report was not kept. {problem}")) },
    }
}

fn send(event: Event) {
    // If the window has gone, so has standard input, which stops the experiment.
    let _ = io::stdout().write_all(json_line(&event).as_bytes());
}

/// The standard streams are the window's own, and a preview would use up the start of any other pipe.
fn refuse_pipes(request: &Request) -> Result<()> {
    let Some(job) = request.job() else { return Ok(()) };
    let field = match job.files.iter().any(|path| is_stream(path)) {
        true => Field::Files,
        false if job.out.as_deref().is_some_and(is_stream) => Field::Out,
        false => return Ok(()),
    };
    Err(Problem::usage(
        field,
        "The window works on files and folders. For a pipe or a device, use the chokepoint command.",
    ))
}
