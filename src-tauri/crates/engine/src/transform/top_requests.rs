//! `top-requests`: the Wide Finder 2 report on an access log.

use chokepoint_report::{Job, Result};
use fearless_simd::dispatch;

use super::{Reports, Work, Yield};
use crate::format::log::{self, Request};
use crate::format::{Broken, Records};
use crate::input::Dataset;
use crate::pattern::Pattern;
use crate::simd;
use crate::tally::{Counter, Named};

const URLS: u16 = 0;
const NOT_FOUND: u16 = 1;
const CLIENTS: u16 = 2;
const REFERRERS: u16 = 3;

const TALLIES: &[Named] = &[
    Named { name: "hits", table: URLS, counter: 0 },
    Named { name: "bytes", table: URLS, counter: 1 },
    Named { name: "not_found", table: NOT_FOUND, counter: 0 },
    Named { name: "clients", table: CLIENTS, counter: 0 },
    Named { name: "referrers", table: REFERRERS, counter: 0 },
];

#[derive(Clone)]
struct TopRequests {
    pattern: Option<Pattern>,
    site: Option<Vec<u8>>,
}

pub fn build(job: &Job, _: &Dataset) -> Result<Box<dyn Work>> {
    let given = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
    let pattern = given(&job.pattern).map(|pattern| Pattern::new(&pattern)).transpose()?;
    Ok(Box::new(TopRequests { pattern, site: given(&job.site).map(String::into_bytes) }))
}

impl TopRequests {
    #[inline(always)]
    fn add(&mut self, request: &Request, counter: &mut Counter) {
        let Some(url) = request.got_url() else { return };
        let size = match &request.status {
            b"200" => request.size,
            b"304" => 0,
            b"404" => return counter.add(NOT_FOUND, url, [1, 0]),
            _ => return,
        };
        let hit = self.pattern.as_mut().is_none_or(|pattern| pattern.matches(url.bytes()));
        counter.add(URLS, url, [hit.into(), size]);
        if !hit {
            return;
        }
        counter.add(CLIENTS, request.client, [1, 0]);
        let foreign =
            |from: &[u8]| !matches!(from, b"" | b"-") && !self.site.as_ref().is_some_and(|site| from.starts_with(site));
        if let Some(referrer) = request.referrer.filter(|referrer| foreign(referrer.bytes())) {
            counter.add(REFERRERS, referrer, [1, 0]);
        }
    }
}

impl Work for TopRequests {
    fn process(&mut self, records: Records, into: &mut Yield) -> Result<(), Broken> {
        dispatch!(simd::level(), simd => log::each_request(simd, records, &mut into.found, #[inline(always)] |request| {
            self.add(&request, into.counter);
        }));
        Ok(())
    }

    fn reports(&self) -> Reports {
        Reports { tallies: TALLIES, ..Reports::CHECKED }
    }
}
