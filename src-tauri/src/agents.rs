//! Runs each experiment in the `chokepoint` program beside this one. Its CPU time and memory are then its own, a crash
//! costs one run and not the window, and it ends by itself when the window does.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

use chokepoint_report::{Control, Event, Problem, Request, Result, json_line};
use serde::Serialize;
use tauri::State;
use tauri::ipc::{Channel, InvokeResponseBody};

const INTERRUPTED: i32 = 130;

struct Agent {
    input: ChildStdin,
    launches_a_program: bool,
}

/// Each running child, by the id of its channel.
#[derive(Clone, Default)]
pub struct Agents(Arc<Mutex<HashMap<u32, Agent>>>);

impl Agents {
    pub fn has_launched(&self) -> bool {
        self.with(|running| running.values().any(|agent| agent.launches_a_program))
    }

    fn with<T>(&self, act: impl FnOnce(&mut HashMap<u32, Agent>) -> T) -> T {
        act(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

fn tell(child: &mut ChildStdin, message: &impl Serialize) -> io::Result<()> {
    child.write_all(json_line(message).as_bytes())
}

/// Starts an experiment. Its events go to `events`, and `null` after the last.
#[tauri::command]
pub fn begin(request: Request, events: Channel, agents: State<Agents>) -> Result<()> {
    let name = format!("chokepoint{}", std::env::consts::EXE_SUFFIX);
    let program = std::env::current_exe().map_or_else(|_| name.clone().into(), |own| own.with_file_name(&name));
    let failed = |error| Problem::io("start", &program, &error);
    let mut command = Command::new(&program);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    // Without a console window of its own.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
    let mut child = command.arg("agent").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(failed)?;
    let agents = agents.inner().clone();
    // A child that cannot be told has died, which the relay reports.
    if let Some(mut input) = child.stdin.take()
        && tell(&mut input, &request).is_ok()
    {
        let launches_a_program =
            request.job().and_then(|job| job.program.as_ref()).is_some_and(|own| own.pid.is_none());
        agents.with(|running| running.insert(events.id(), Agent { input, launches_a_program }));
    }
    std::thread::spawn(move || {
        let send = |json: String| _ = events.send(InvokeResponseBody::Json(json));
        let status = relay(&mut child, send);
        agents.with(|running| running.remove(&events.id()));
        if let Some(problem) = crash(status) {
            // A program that it launched is in its group, and now has nobody else to end it.
            #[cfg(unix)]
            let _ = rustix::process::kill_process_group(
                rustix::process::Pid::from_child(&child),
                rustix::process::Signal::KILL,
            );
            send(json_line(&Event::Failed { problem }));
        }
        send("null".to_owned());
    });
    Ok(())
}

/// Passes on each whole line that the child writes, until it ends.
fn relay(child: &mut Child, send: impl Fn(String)) -> io::Result<ExitStatus> {
    let lines =
        child.stdout.take().into_iter().flat_map(|output| BufReader::new(output).lines().map_while(io::Result::ok));
    lines.filter(|line| serde_json::from_str::<serde::de::IgnoredAny>(line).is_ok()).for_each(send);
    child.wait()
}

fn crash(status: io::Result<ExitStatus>) -> Option<Problem> {
    let how = match status {
        Ok(status) if matches!(status.code(), Some(0 | INTERRUPTED)) => return None,
        Ok(status) => status.to_string(),
        Err(error) => error.to_string(),
    };
    let advice = "If the system ran out of memory, use a smaller chunk or fewer threads.";
    Some(Problem::failure(format!("The job's process ended before it was done ({how}). {advice}")))
}

#[tauri::command]
pub fn control(id: u32, control: Control, agents: State<Agents>) {
    // An experiment that has just ended needs no telling.
    agents.with(|running| _ = running.get_mut(&id).map(|agent| tell(&mut agent.input, &control)));
}
