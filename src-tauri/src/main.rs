//! `chokepoint-app`: the desktop shell. Every experiment runs in a child process, so this only passes messages.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod agents;
mod dialogs;

use chokepoint_report::{Catalog, Job};
use clap::Parser;
use serde::Serialize;
use tauri::State;

/// Opens Chokepoint's window
#[derive(Clone, Parser, Serialize)]
#[command(name = "chokepoint-app", version, mut_arg("transform", |flag| flag.default_value("parse")))]
struct Launch {
    /// Begin the run at once
    #[arg(long, requires = "files")]
    start: bool,
    #[command(flatten)]
    job: Job,
}

#[derive(Serialize)]
struct Opening {
    catalog: Catalog,
    home: Option<String>,
    #[serde(flatten)]
    launch: Launch,
}

#[tauri::command]
fn opening(launch: State<Launch>) -> Opening {
    let home = std::env::home_dir().map(|home| home.to_string_lossy().into_owned());
    Opening { catalog: Catalog::default(), home, launch: launch.inner().clone() }
}

/// The job with an advice's flags added.
#[tauri::command]
fn with_flags(job: Job, flags: Vec<String>) -> chokepoint_report::Result<Job> {
    job.with_flags(&flags)
}

/// WebKitGTK's compositor costs several times as much CPU for live charts, and leaves some drivers a blank window.
#[allow(unsafe_code)]
fn prefer_plain_painting() {
    const SWITCH: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";
    if cfg!(target_os = "linux") && std::env::var_os(SWITCH).is_none() {
        // SAFETY: this runs first in `main`, before there is another thread to read the environment.
        unsafe { std::env::set_var(SWITCH, "1") };
    }
}

fn main() -> tauri::Result<()> {
    prefer_plain_painting();
    let launch = Launch::parse();
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .manage(launch)
        .manage(agents::Agents::default())
        .invoke_handler(tauri::generate_handler![
            opening,
            with_flags,
            agents::begin,
            agents::control,
            dialogs::pick_input,
            dialogs::save_report
        ])
        .run(tauri::generate_context!())
}
