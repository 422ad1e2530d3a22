//! Lays text out for one terminal: labelled lines, wrapped paragraphs and tables.

use chokepoint_report::printable;
use console::{Alignment, Style, Term, measure_text_width, pad_str, truncate_str};

const LABEL: usize = 10;
const WIDEST_CELL: usize = 32;

pub struct Page {
    pub text: String,
    width: usize,
    colours: bool,
}

impl Page {
    pub fn on(term: &Term) -> Self {
        let width = term.size_checked().map_or(110, |(_, columns)| usize::from(columns).clamp(40, 110));
        Self { text: String::new(), width, colours: term.features().colors_supported() }
    }

    pub fn columns_that_fit(&self, each: usize) -> usize {
        self.width / each
    }

    pub fn styled(&self, style: Style, text: &str) -> String {
        style.force_styling(self.colours).apply_to(text).to_string()
    }

    pub fn line(&mut self, text: &str) {
        self.text += text.trim_end();
        self.text.push('\n');
    }

    /// Wraps `text` after `start`, with the later lines indented as far.
    pub fn paragraph(&mut self, start: &str, text: &str) {
        let indent = " ".repeat(measure_text_width(start));
        let options =
            textwrap::Options::new(self.width).initial_indent(start).subsequent_indent(&indent).break_words(false);
        self.line(&textwrap::fill(&printable(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation)));
    }

    pub fn fact(&mut self, label: &str, text: &str) {
        self.paragraph(&self.styled(Style::new().dim(), &format!("{label:LABEL$} ")), text);
    }

    /// Rows in aligned columns, as many as fit. The last column may take what room is left.
    pub fn table(&mut self, rows: &[Vec<String>]) {
        let rows: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
        let width_of =
            |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| measure_text_width(cell)).max();
        let widths: Vec<_> = (0..).map_while(width_of).map(|width| width.min(WIDEST_CELL)).collect();
        let is_number = |cell: &String| cell.bytes().all(|byte| b"0123456789,.-".contains(&byte));
        let has_numbers =
            |column| rows.len() > 1 && rows.iter().filter_map(|row| row.get(column)).skip(1).all(is_number);
        let alignments: Vec<_> = (0..widths.len())
            .map(|column| if has_numbers(column) { Alignment::Right } else { Alignment::Left })
            .collect();
        for row in &rows {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
                let alignment = alignments[column];
                let whole =
                    column + 1 == widths.len() && alignment == Alignment::Left || measure_text_width(cell) == *width;
                if whole { cell.into() } else { pad_str(cell, *width, alignment, Some("…")) }
            });
            let line = format!("  {}", cells.collect::<Vec<_>>().join("  "));
            self.line(&truncate_str(&line, self.width, "…"));
        }
    }

    pub fn notices(&mut self, notices: &[String]) {
        if !notices.is_empty() {
            self.line("");
        }
        for notice in notices {
            self.paragraph(&self.styled(Style::new().yellow(), "note: "), notice);
        }
    }
}
