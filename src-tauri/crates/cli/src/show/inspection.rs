//! What `inspect` prints.

use chokepoint_report::{Inspection, grouped};
use console::Term;

use super::page::Page;

const MOST_COLUMNS: usize = 200;

pub fn inspection(inspection: &Inspection, term: &Term) -> String {
    let (input, mut page) = (&inspection.input, Page::on(term));
    page.fact("File", &input.name);
    page.fact("Format", &inspection.description);
    let size = input.stored_bytes.map(|size| format!("{} ({} bytes)", size.decimal(), grouped(size.0)));
    page.fact("Size", size.as_deref().unwrap_or("unknown: it is a pipe"));
    if let Some(ending) = &input.line_ending {
        page.fact("Lines end", ending);
    }
    let device = input.storage.as_ref().map(|storage| format!("{}, {}", storage.device, storage.file_system));
    page.fact("Device", device.as_deref().unwrap_or("unavailable"));
    if let Some(header) = &input.header {
        let numbered: Vec<_> =
            header.iter().zip(1..=MOST_COLUMNS).map(|(name, number)| format!("{number}:{name}")).collect();
        let more = if header.len() > MOST_COLUMNS { "  … (--json has them all)" } else { "" };
        page.fact("Columns", &(numbered.join("  ") + more));
    }
    if !inspection.fields.is_empty() {
        page.fact("Fields", &inspection.fields.join("  "));
    }
    if !inspection.records.is_empty() {
        page.line("");
        page.table(&input.header.iter().chain(&inspection.records).cloned().collect::<Vec<_>>());
    }
    page.notices(&inspection.notices);
    page.text
}
