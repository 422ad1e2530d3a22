//! `chokepoint-app`: the desktop shell. Every experiment runs in a child process, so this only passes messages.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod agents;
mod dialogs;
mod memory;
mod reports;
mod settings;

use chokepoint_report::{Catalog, Job, Problem};
use clap::Parser;
use serde::Serialize;
use tauri::{AppHandle, Emitter, Manager, State, WebviewWindow, Window, WindowEvent};
use tauri_plugin_clipboard_manager::ClipboardExt;
use tauri_plugin_window_state::StateFlags;

/// Opens Chokepoint's window, on a file or a report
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
    remembered: Option<serde_json::Value>,
    #[serde(flatten)]
    launch: Launch,
}

#[tauri::command]
fn opening(launch: State<Launch>, app: AppHandle) -> Opening {
    let home = std::env::home_dir().map(|home| home.to_string_lossy().into_owned());
    Opening { catalog: Catalog::default(), home, remembered: memory::recall(&app), launch: launch.inner().clone() }
}

#[tauri::command]
fn copy(text: String, app: AppHandle) -> chokepoint_report::Result<()> {
    app.clipboard().write_text(text).map_err(|error| Problem::failure(format!("Cannot copy: {error}.")))
}

#[tauri::command]
fn set_zoom(factor: f64, window: WebviewWindow) -> tauri::Result<()> {
    window.set_zoom(factor)
}

#[tauri::command]
fn toggle_full_screen(window: Window) -> tauri::Result<()> {
    window.set_fullscreen(!window.is_fullscreen()?)
}

/// As the window's own button does.
#[tauri::command]
fn close(window: Window) -> tauri::Result<()> {
    window.close()
}

/// A launched program would end with the window, so the page asks first.
fn ask_before_closing(window: &Window, event: &WindowEvent) {
    if let WindowEvent::CloseRequested { api, .. } = event
        && window.state::<agents::Agents>().has_launched()
        && window.emit("close-asked", ()).is_ok()
    {
        api.prevent_close();
    }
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
    let mut launch = Launch::parse();
    // The recent files and the history may be used from another folder.
    launch
        .job
        .files
        .iter_mut()
        .filter(|path| path.as_os_str() != "-")
        .for_each(|path| *path = std::path::absolute(&path).unwrap_or(path.clone()));
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_clipboard_manager::init())
        .plugin(
            tauri_plugin_window_state::Builder::new()
                .with_state_flags(StateFlags::SIZE | StateFlags::MAXIMIZED)
                .build(),
        )
        .on_window_event(ask_before_closing)
        .manage(launch)
        .manage(agents::Agents::default())
        .invoke_handler(tauri::generate_handler![
            opening,
            copy,
            close,
            set_zoom,
            toggle_full_screen,
            memory::remember,
            settings::with_flags,
            settings::typed_command,
            agents::begin,
            agents::control,
            dialogs::pick_input,
            dialogs::pick_output,
            dialogs::pick_reports,
            settings::command_line,
            settings::quoted,
            settings::swept_grid,
            reports::list_reports,
            reports::read_report,
            reports::rename_report,
            reports::delete_report,
            reports::restore_report,
            reports::import_report,
            reports::compare_reports,
            reports::ladder,
            reports::export_text,
            reports::export_file
        ])
        .run(tauri::generate_context!())
}
