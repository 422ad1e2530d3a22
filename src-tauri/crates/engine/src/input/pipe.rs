//! An input that can be read only once, of which detection has taken the start.

use std::fs::File;
use std::io::{self, Cursor, Read};

use crate::os;

pub type Pipe = io::Chain<Cursor<Vec<u8>>, Patient>;

/// A pipe whose reads come back interrupted when it stays empty, so that the reader can look for a stop.
pub struct Patient(File);

impl Patient {
    pub fn new(file: File) -> Self {
        os::widen_pipe(&file);
        Self(file)
    }
}

impl Read for Patient {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if os::becomes_readable(&self.0) { self.0.read(buffer) } else { Err(io::ErrorKind::Interrupted.into()) }
    }
}

/// Reads a file, and keeps what a pipe gave so that the run can have it again.
pub struct Keeper<'a> {
    pub file: &'a File,
    pub kept: Option<&'a mut Vec<u8>>,
}

impl Read for Keeper<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        if let Some(kept) = &mut self.kept {
            kept.extend_from_slice(&buffer[..count]);
        }
        Ok(count)
    }
}
