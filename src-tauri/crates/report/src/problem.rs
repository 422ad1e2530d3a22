//! What went wrong, where, and what to do about it.

use std::fmt::{self, Display, Formatter};
use std::io::{self, ErrorKind};
use std::path::Path;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::printable_path;

pub type Result<T, E = Problem> = std::result::Result<T, E>;

/// A setting of a job, so that the window can show a problem beside its cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[allow(clippy::enum_variant_names, reason = "the JSON field is a setting too")]
pub enum Field {
    Files,
    Format,
    Transform,
    Pattern,
    Columns,
    Column,
    Prefix,
    Field,
    To,
    Site,
    Threads,
    Chunk,
    ReadSize,
    Io,
    Cache,
    Duration,
    Pipeline,
    SimDisk,
    SimLatency,
    SimCpu,
    Out,
    Delimiter,
    Skip,
    Encoding,
    Repeat,
    Command,
    Folder,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Problem {
    pub message: String,
    pub field: Option<Field>,
    /// The request was wrong, as opposed to failing while it was carried out.
    pub usage: bool,
}

impl Problem {
    pub fn usage(field: Field, message: impl Into<String>) -> Self {
        Self { message: message.into(), field: Some(field), usage: true }
    }

    pub fn failure(message: impl Into<String>) -> Self {
        Self { message: message.into(), field: None, usage: false }
    }

    pub fn at(self, field: Field) -> Self {
        Self { field: Some(field), ..self }
    }

    /// A failure to `verb` the file at `path`.
    pub fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        let cause = match error.kind() {
            ErrorKind::NotFound if path.is_symlink() => "it is a link to a file that is not there. Mend the link.",
            ErrorKind::NotFound if path.to_str().is_some_and(|text| text.contains(char::REPLACEMENT_CHARACTER)) => {
                "its name is not Unicode, which the window cannot pass on. Rename it, or use the chokepoint command."
            }
            ErrorKind::NotFound => "there is no such file or folder. Check the path.",
            ErrorKind::PermissionDenied => "permission is denied. Check its owner and mode.",
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
                "the disk is full. Free some space, or write elsewhere."
            }
            ErrorKind::BrokenPipe => "the program reading it has closed the pipe.",
            _ => &format!("{error}."),
        };
        Self::failure(format!("Cannot {verb} {}: {cause}", printable_path(path)))
    }
}

impl Display for Problem {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}
