//! A job as flags and as a command line, and back.

use std::fmt::Display;

use clap::{Args, Command, FromArgMatches};

use super::Job;
use crate::{Bytes, Chunk, Grid, IoMode, Problem, Rate, Result, Seconds, shell_line};

impl Job {
    /// Each flag that sets this job apart from the defaults, with its value unless it is a switch.
    pub fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        fn shown<T: Display>(value: Option<T>) -> Option<String> {
            value.map(|value| value.to_string())
        }
        fn changed<T: Default + Display + PartialEq>(value: T) -> Option<String> {
            shown((value != T::default()).then_some(value))
        }
        let valued = [
            ("--format", shown(self.format)),
            ("--transform", changed(self.transform)),
            ("--pattern", self.pattern.clone()),
            ("--columns", self.columns.clone()),
            ("--column", self.column.clone()),
            ("--prefix", self.prefix.clone()),
            ("--field", self.field.clone()),
            ("--to", shown(self.to)),
            ("--site", self.site.clone()),
            ("--top", shown(self.top)),
            ("--threads", shown(self.threads)),
            ("--chunk", self.chunk.map(Chunk::flag)),
            ("--read-size", self.read_size.map(Bytes::flag)),
            ("--io", changed(self.io)),
            ("--cache", changed(self.cache)),
            ("--duration", self.duration.map(Seconds::flag)),
            ("--pipeline", changed(self.pipeline)),
            ("--tally", changed(self.tally)),
            ("--repeat", shown(self.repeat)),
            ("--warmup", shown(self.warmup)),
            ("--sim-disk", self.sim_disk.map(Rate::flag)),
            ("--sim-latency", self.sim_latency.map(Seconds::flag)),
            ("--sim-cpu", self.sim_cpu.map(Rate::flag)),
            ("--out", shown(self.out.as_ref().map(|path| path.display()))),
            ("--delimiter", self.delimiter.clone()),
            ("--skip", shown(self.skip)),
            ("--encoding", self.encoding.clone()),
        ];
        let switches = [("--force", self.force), ("--checksum", self.checksum), ("--no-header", self.no_header)];
        let switches = switches.into_iter().filter(|(_, on)| *on).map(|(flag, _)| (flag, None));
        valued.into_iter().filter(|(_, value)| value.is_some()).chain(switches).collect()
    }

    pub fn flags(&self) -> Vec<String> {
        let words = |(flag, value): (&str, Option<String>)| match value {
            Some(value) if value.starts_with('-') => vec![format!("{flag}={value}")],
            value => [flag.to_owned()].into_iter().chain(value).collect(),
        };
        self.settings().into_iter().flat_map(words).collect()
    }

    /// This job with more flags added, as if they were typed after its own.
    pub fn with_flags(&self, flags: &[String]) -> Result<Self> {
        let words = self.flags().into_iter().chain(flags.iter().cloned());
        let parsed = Self::augment_args(Command::new("job").no_binary_name(true))
            .try_get_matches_from(words)
            .and_then(|matches| Self::from_arg_matches(&matches))
            .map_err(|error| Problem::failure(error.to_string()))?;
        Ok(Self { files: self.files.clone(), out: self.out.clone(), program: self.program.clone(), ..parsed })
    }

    /// The line that repeats this job in a POSIX shell.
    pub fn command_line(&self, verb: &str) -> String {
        self.command_line_with(verb, Vec::new())
    }

    pub fn sweep_line(&self, grid: &Grid) -> String {
        Self { threads: None, chunk: None, io: IoMode::default(), repeat: None, ..self.clone() }
            .command_line_with("sweep", grid.flags())
    }

    /// `more` are flags that only this verb has.
    fn command_line_with(&self, verb: &str, more: Vec<String>) -> String {
        let flags = self.flags().into_iter().chain(more);
        let files = self.files.iter().map(|path| match path.to_string_lossy() {
            name if name.starts_with('-') && name != "-" => format!("./{name}"),
            name => name.into_owned(),
        });
        let mut words = vec!["chokepoint".to_owned(), verb.to_owned()];
        let Some(program) = &self.program else {
            return shell_line(words.into_iter().chain(files).chain(flags));
        };
        words.extend(files.flat_map(|file| ["--file".to_owned(), file]).chain(flags));
        match program.pid {
            Some(pid) => shell_line(words.into_iter().chain(["--pid".to_owned(), pid.to_string()])),
            None => format!("{} -- {}", shell_line(words), shell_line(&program.command)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<String> {
        shlex::split(line).unwrap()
    }

    #[test]
    fn every_flag_survives_being_written_and_read_again() {
        let line = "--format csv --transform grep --pattern=-x --columns 1,2 --column a --prefix 'b c' --field a.0 \
                    --to bsv --site s --top 3 --threads 5 --chunk 7B --read-size 4KiB --io mmap --cache cold \
                    --duration 2s --pipeline lockstep --tally shared --repeat 3 --warmup 1 --sim-disk 240MB/s --sim-latency 2ms \
                    --sim-cpu 1GB/s --delimiter ';' --skip 2 --encoding latin1 --force --checksum --no-header";
        assert_eq!(Job::default().with_flags(&words(line)).unwrap().flags(), words(line));
    }

    #[test]
    fn a_later_flag_wins() {
        let job = Job { threads: Some(2), io: IoMode::Direct, ..Job::default() };
        let changed = job.with_flags(&words("--threads 8")).unwrap();
        assert_eq!((changed.threads, changed.io), (Some(8), IoMode::Direct));
    }

    #[test]
    fn a_command_line_keeps_text_as_text() {
        let job = Job { files: vec!["-a $(b).csv".into()], pattern: Some("`x`'".into()), ..Job::default() };
        assert_eq!(words(&job.command_line("run")), ["chokepoint", "run", "./-a $(b).csv", "--pattern", "`x`'"]);
    }
}
