//! Writing a file so that it appears whole or not at all, and never in place of an input.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::{Builder, TempPath};

use crate::{Field, Problem, Result, printable_path, unnamed};

/// A file being written. Dropping it before [`Draft::publish`] leaves nothing behind.
pub struct Draft {
    file: File,
    path: PathBuf,
    meanwhile: Meanwhile,
    replace: bool,
}

/// Where the bytes are until they are published.
enum Meanwhile {
    /// A pipe or device is written as it is.
    InPlace,
    Unnamed,
    Named(TempPath),
}

impl Draft {
    /// For output and generated data, which get the user's usual permissions.
    pub fn public(path: &Path, inputs: &[PathBuf], replace: bool) -> Result<Self> {
        Self::new(path, inputs, replace, 0o666)
    }

    /// For reports, which only their owner may read.
    pub fn private(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        Self::new(path, inputs, true, 0o600)
    }

    /// An export is made to be shared, unless it holds the user's data.
    pub fn export(path: &Path, inputs: &[PathBuf], replace: bool, has_data: bool) -> Result<Self> {
        Self::new(path, inputs, replace, if has_data { 0o600 } else { 0o666 })
    }

    fn new(path: &Path, inputs: &[PathBuf], replace: bool, mode: u32) -> Result<Self> {
        refuse_inputs(path, inputs)?;
        let failed = |error| Problem::io("write", path, &error).at(Field::Out);
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            let file = File::options().write(true).open(path).map_err(failed)?;
            return Ok(Self { file, path: path.to_owned(), meanwhile: Meanwhile::InPlace, replace });
        }
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        if existing.is_none() && (path.is_symlink() || names_folder) {
            return Err(failed(io::ErrorKind::NotFound.into()));
        } else if existing.is_some() && !replace {
            let name = printable_path(path);
            return Err(Problem::usage(Field::Out, format!("{name} exists. Add --force to replace it.")));
        }
        // A link keeps pointing where it did; the file behind it is what gets replaced.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(failed)?;
        let (folder, mut names) = (target.parent().unwrap_or(&target), temporary_names());
        let (file, meanwhile) = match unnamed::create_in(folder, set_mode(&mut names, mode, existing.as_ref())) {
            Some(file) => (file, Meanwhile::Unnamed),
            None => {
                let (file, name) = names.tempfile_in(folder).map_err(failed)?.into_parts();
                (file, Meanwhile::Named(name))
            }
        };
        Ok(Self { file, path: target, meanwhile, replace })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Whether this is a regular file, as opposed to a pipe or device.
    pub fn is_regular(&self) -> bool {
        !matches!(self.meanwhile, Meanwhile::InPlace)
    }

    /// Writes `text` and publishes it once it is safely on disk.
    pub fn publish_text(mut self, text: &str) -> Result<()> {
        let written = self.file.write_all(text.as_bytes());
        let synced = written.and_then(|()| if self.is_regular() { self.file.sync_data() } else { Ok(()) });
        synced.map_err(|error| Problem::io("write", &self.path, &error))?;
        self.publish()
    }

    pub fn publish(self) -> Result<()> {
        let failed = |error| Problem::io("write", &self.path, &error).at(Field::Out);
        let temporary = match self.meanwhile {
            Meanwhile::InPlace => return Ok(()),
            Meanwhile::Named(name) => name,
            // Only a file with a name can take the place of another.
            Meanwhile::Unnamed => temporary_names()
                .make_in(self.path.parent().unwrap_or(&self.path), |name| unnamed::name(&self.file, name))
                .map_err(failed)?
                .into_temp_path(),
        };
        let moved = if self.replace { temporary.persist(&self.path) } else { temporary.persist_noclobber(&self.path) };
        moved.map_err(|error| failed(error.error))
    }
}

fn temporary_names() -> Builder<'static, 'static> {
    let mut names = Builder::new();
    names.prefix(".chokepoint-").suffix(".part");
    names
}

/// A file that replaces another is no more widely readable than that one was.
#[cfg(unix)]
fn set_mode(builder: &mut Builder, mode: u32, replaced: Option<&fs::Metadata>) -> u32 {
    use std::os::unix::fs::PermissionsExt;
    let mode = mode & replaced.map_or(mode, |old| old.permissions().mode() | 0o600);
    builder.permissions(fs::Permissions::from_mode(mode));
    mode
}

#[cfg(not(unix))]
fn set_mode(_: &mut Builder, mode: u32, _: Option<&fs::Metadata>) -> u32 {
    mode
}

/// Whether this is a pipe or a device, or `-` for a standard stream.
pub fn is_stream(path: &Path) -> bool {
    path == Path::new("-") || (path.exists() && !path.is_file() && !path.is_dir())
}

/// Refuses a destination that is one of the inputs under any name, or a file in an input folder.
/// `-` stands for standard output as the destination, and for standard input among the inputs.
pub fn refuse_inputs(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    // Opening a named pipe would block, and only a regular file can be destroyed.
    let regular = |path: &Path, standard: fn() -> io::Result<Handle>| {
        let handle = if path == Path::new("-") {
            standard().ok()
        } else {
            path.is_file().then(|| Handle::from_path(path).ok())?
        };
        handle.filter(|handle| handle.as_file().metadata().is_ok_and(|found| found.is_file()))
    };
    let Some(target) = regular(path, Handle::stdout) else { return Ok(()) };
    let mut files = inputs.iter().flat_map(|input| {
        let walked = walkdir::WalkDir::new(input).follow_links(true).min_depth(1).into_iter().flatten();
        walked.map(walkdir::DirEntry::into_path).chain([input.clone()])
    });
    match files.find(|input| regular(input, Handle::stdin).is_some_and(|input| input == target)) {
        None => Ok(()),
        Some(input) => {
            let name = printable_path(&input);
            Err(Problem::usage(Field::Out, format!("That would write over the input {name}. Choose another path.")))
        }
    }
}
