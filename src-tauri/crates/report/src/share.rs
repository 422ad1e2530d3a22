//! Takes out of a report what should not travel with it: anything from inside the file, the names of folders and hosts,
//! and the arguments of an outside command.

use std::path::{Path, PathBuf};

use crate::{Job, Program, Report};

const LEFT_OUT: &str = "…";

fn bare(path: &Path) -> PathBuf {
    path.file_name().map_or_else(|| LEFT_OUT.into(), Into::into)
}

impl Report {
    pub fn shared(mut self) -> Self {
        let (job, header) = (self.job.clone(), self.input.as_mut().and_then(|input| input.header.take()));
        let has_folder = self.input.as_ref().is_some_and(|input| input.has_folder);
        let hide = |text: Option<String>| text.map(|_| LEFT_OUT.to_owned());
        // A column's number says as much as is needed to repeat the job.
        let number = |name: &str| {
            let same = |other: &String| other.trim().eq_ignore_ascii_case(name.trim());
            let named = header.iter().flatten().position(same).map(|at| at + 1);
            name.trim().parse().ok().or(named).map_or(LEFT_OUT.to_owned(), |number: usize| number.to_string())
        };
        self.job = Job {
            files: if has_folder { vec!["FOLDER".into()] } else { job.files.iter().map(|path| bare(path)).collect() },
            out: job.out.as_deref().map(bare),
            columns: job.columns.as_ref().map(|list| list.split(',').map(number).collect::<Vec<_>>().join(",")),
            column: job.column.as_deref().map(number),
            pattern: hide(job.pattern.clone()),
            prefix: hide(job.prefix.clone()),
            field: hide(job.field.clone()),
            site: hide(job.site.clone()),
            program: job.program.as_ref().map(|program| {
                let words = [program.name(), LEFT_OUT.to_owned()].into_iter().take(program.command.len());
                Program { command: words.map(Into::into).collect(), pid: program.pid, folder: None }
            }),
            ..job.clone()
        };
        if let Some(input) = &mut self.input {
            if has_folder {
                input.name = "a folder".to_owned();
            }
            // A network share names its host, and a volume group is often named for one.
            for storage in input.storage.iter_mut() {
                let is_plain =
                    storage.device.strip_prefix("/dev/").is_some_and(|name| name.chars().all(char::is_alphanumeric));
                storage.device = if is_plain { storage.device.clone() } else { LEFT_OUT.to_owned() };
            }
        }
        self.result.output_preview.clear();
        for file in self.result.malformed_at.iter_mut().filter_map(|place| place.file.as_mut()) {
            *file = bare(file.as_ref()).to_string_lossy().into_owned();
        }
        self.result
            .tallies
            .values_mut()
            .flat_map(|tally| &mut tally.top)
            .for_each(|entry| entry.key = LEFT_OUT.to_owned());
        // A notice may quote a failure, and that a path.
        let has_path = |notice: &String| {
            let paths = job.files.iter().chain(&job.out);
            let folders = paths.filter_map(|path| if has_folder { Some(&**path) } else { path.parent() });
            folders
                .filter(|folder| folder.file_name().is_some())
                .any(|folder| notice.contains(&*folder.join("").to_string_lossy()))
        };
        self.notices.retain(|notice| !has_path(notice));
        if let Some(best) = &mut self.best {
            best.command = match &self.job.program {
                Some(program) => crate::shell_line(&program.command),
                None => self.job.tuned(&best.flags).command_line("run"),
            };
        }
        (self.is_shared, self.story) = (true, None);
        self.with_command()
    }
}
