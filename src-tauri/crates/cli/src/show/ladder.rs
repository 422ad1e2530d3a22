//! The ceilings as bars on one axis, with the run's own rate among them.

use chokepoint_report::{Rate, Report};
use console::Style;

use super::page::Page;

const WIDTH: f64 = 40.0;

pub fn ladder(page: &mut Page, report: &Report) {
    let own = ("This run".to_owned(), report.summary.bytes_per_s);
    let mut rungs: Vec<_> = report.ceilings.iter().map(|ceiling| (ceiling.label(), ceiling.bytes_per_s)).collect();
    rungs.push(own.clone());
    rungs.sort_by(|one, other| other.1.0.total_cmp(&one.1.0));
    // Rates that span several powers of ten need a logarithmic axis. It starts at a third of the lowest.
    let (top, bottom) = (rungs[0].1.0, (rungs[rungs.len() - 1].1.0 / 3.0).max(1.0));
    let bar = |rate: Rate| {
        "█".repeat((WIDTH * (rate.0 / bottom).ln() / (top / bottom).ln()).round().clamp(1.0, WIDTH) as usize)
    };
    let names = rungs.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    page.line(&format!(
        "{}  {}",
        page.styled(Style::new().bold(), "Ceilings"),
        page.styled(Style::new().dim(), "(logarithmic)")
    ));
    for rung in &rungs {
        let style = if *rung == own { Style::new().bold() } else { Style::new().dim() };
        page.line(&format!("  {:names$}  {:>9}  {}", rung.0, rung.1, page.styled(style, &bar(rung.1))));
    }
    page.line("");
    page.paragraph("  ", &report.findings.join(" "));
    page.line("");
}
