//! Finds the columns that the user names.

use chokepoint_report::{Field, Format, Problem, Result, plural, printable};

use crate::format::table::Table;
use crate::input::{Dataset, loose_name};

/// How many of a table's column names an error lists.
const LISTED: usize = 12;

/// A comma-separated list. A name with a comma in it is quoted as in CSV, unless it stands alone.
pub fn list(text: &str, dataset: &Dataset) -> Result<Vec<usize>> {
    if text.contains(',')
        && let Ok(column) = one(text, dataset, Field::Columns)
    {
        return Ok(vec![column]);
    }
    let Some(row) = Table::new(Format::Csv, b',', 0).first_rows(text.as_bytes(), 1).pop() else {
        return Err(Problem::usage(Field::Columns, "Name at least one column, such as --columns 3,7."));
    };
    row.cells().map(|name| one(&String::from_utf8_lossy(name), dataset, Field::Columns)).collect()
}

/// A number from 1, else a name: as it is written, else in any letter case and spacing.
pub fn one(text: &str, dataset: &Dataset, field: Field) -> Result<usize> {
    let number = text.trim().parse::<usize>().ok().filter(|number| (1..=dataset.widest).contains(number));
    if number.is_some() || dataset.widest == 0 {
        return Ok(number.map_or(0, |number| number - 1));
    }
    let names: Vec<_> = dataset.header.iter().flatten().map(|name| String::from_utf8_lossy(name)).collect();
    let find = |same: &dyn Fn(&str) -> bool| (0..names.len()).filter(|at| same(&names[*at])).collect::<Vec<_>>();
    let exact = find(&|name| name == text);
    let found =
        if exact.is_empty() { find(&|name| loose_name(name.as_bytes()) == loose_name(text.as_bytes())) } else { exact };
    let (text, width) = (printable(text), plural(dataset.widest as u64, "column"));
    let message = match found[..] {
        [column] => return Ok(column),
        [first, second, ..] => {
            format!("Columns {} and {} are both called \"{text}\". Give a number instead.", first + 1, second + 1)
        }
        [] if names.is_empty() => format!("There is no column \"{text}\". The table has {width}, numbered from 1."),
        [] => {
            let listed: Vec<_> = names.iter().take(LISTED).map(|name| printable(name)).collect();
            let more = if names.len() > LISTED { ", …" } else { "" };
            format!(
                "There is no column \"{text}\". The table has {width}, numbered from 1: {}{more}. \
                 If those are not its names, pass over the lines above them with --skip.",
                listed.join(", ")
            )
        }
    };
    Err(Problem::usage(field, message))
}
