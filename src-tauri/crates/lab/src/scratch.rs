//! The user's cache folder, where samples and the demos' data are kept.

use std::path::PathBuf;

use chokepoint_engine::KINDS;
use chokepoint_report::{Bytes, Problem, Result, Scratch};

use crate::samples::{Recipe, check_room, generate};
use crate::{Emit, Remote};

/// Larger than a processor's caches, and made in about a second.
const SAMPLE_SIZE: Bytes = Bytes::mib(256);

/// It is never the system's temporary folder, which may be in memory.
pub fn folder() -> Result<PathBuf> {
    let cache = dirs::cache_dir()
        .ok_or_else(|| Problem::failure("There is no cache folder to keep sample data in. Set HOME."))?;
    let folder = cache.join("chokepoint").join("samples");
    std::fs::create_dir_all(&folder).map_err(|error| Problem::io("make", &folder, &error))?;
    Ok(folder)
}

/// A file of this kind, made now if it is not there.
pub fn generated(name: &str, kind: &str, size: Bytes, remote: &Remote, emit: Emit) -> Result<PathBuf> {
    let kind = KINDS
        .iter()
        .find(|each| each.name == kind)
        .ok_or_else(|| Problem::failure(format!("No data is of the kind {kind}.")))?;
    let path = folder()?.join(format!("{name}.{}", kind.format).replace(".lines", ".txt"));
    if !path.is_file() {
        generate(&Recipe { kind, shape: None, size, seed: 1 }, &path, true, remote, emit)?;
    }
    Ok(path)
}

/// For a newcomer with no file of their own.
pub fn sample(remote: &Remote, emit: Emit) -> Result<PathBuf> {
    generated("orders", "csv", SAMPLE_SIZE, remote, emit)
}

/// A table of short cells takes about twice as much in a binary format.
pub fn check_room_for_copy(table: Bytes) -> Result<()> {
    check_room(&folder()?, Bytes(2 * table.0))
}

pub fn scratch() -> Result<Scratch> {
    let folder = folder()?;
    let sizes = walkdir::WalkDir::new(&folder).into_iter().filter_map(|file| file.ok()?.metadata().ok());
    let bytes = Bytes(sizes.filter(|file| file.is_file()).map(|file| file.len()).sum());
    Ok(Scratch { folder: folder.to_string_lossy().into_owned(), bytes })
}

pub fn clear_scratch() -> Result<()> {
    let folder = folder()?;
    std::fs::remove_dir_all(&folder).map_err(|error| Problem::io("clear", &folder, &error))
}
