//! The main experiment: run a job, sample it, and say what limits it.

use std::time::{Duration, Instant};

use chokepoint_diagnose::diagnose;
use chokepoint_engine::{Dataset, Plan, Run, Status};
use chokepoint_report::{Bytes, Ending, Event, FOREVER, Job, MAX_THREADS, Report, Result, SCHEMA, Sample};

use crate::sampler::Sampler;
use crate::staging::Staging;
use crate::{Emit, Remote, describe, machine, notices};

/// How often the supervisor looks for a stop.
const POLL: Duration = Duration::from_millis(25);
/// After a stop, threads get this long to finish what they have read.
const GRACE: Duration = Duration::from_millis(100);
/// Assumed where the OS does not say.
const SOME_MEMORY: Bytes = Bytes::mib(4096);

pub fn run(job: &Job, remote: &Remote, emit: Emit) -> Result<Report> {
    job.check()?;
    let (started, machine) = (Report::now(), machine());
    let dataset = Dataset::open(job)?;
    let (input, device) = describe(&dataset);
    let memory = chokepoint_probe::available_memory().unwrap_or(SOME_MEMORY);
    let staging = Staging::new(job.cache, dataset.stored_bytes(), memory);
    let job = Job {
        format: Some(input.format).filter(|_| input.foreign.is_none()),
        threads: job.threads.or(Some(machine.usable_cores.min(MAX_THREADS))),
        chunk: Some(job.chunk_bytes()),
        cache: staging.cache,
        ..job.clone()
    };
    let plan = Plan::new(&job, dataset, memory)?;
    let run = Run::start(plan, || remote.attend())?;
    emit(Event::Started { job: Box::new(job.clone()), input: Box::new(input.clone()) });

    remote.await_ready();

    let mut sampler = Sampler::new(&run, device.as_ref(), machine.usable_cores);
    let samples = supervise(&run, &job, &staging, &mut sampler, remote, emit)?;
    let (summary, measured) = (sampler.summary(), sampler.measured().clone());
    let (result, engine_notices) = run.finish()?;
    let mut report = Report {
        schema: SCHEMA,
        version: env!("CARGO_PKG_VERSION").to_owned(),
        started,
        ending: if remote.is_stopped() { Ending::Stopped } else { Ending::Finished },
        job,
        input,
        machine,
        result,
        summary,
        samples,
        verdict: diagnose(&measured),
        notices: engine_notices,
    };
    report.notices.extend(notices::conditions(&report, &measured));
    Ok(report)
}

/// Sees the run to its end: opens the gate, keeps the time, and takes the samples.
fn supervise(
    run: &Run,
    job: &Job,
    staging: &Staging,
    sampler: &mut Sampler,
    remote: &Remote,
    emit: Emit,
) -> Result<Vec<Sample>> {
    let (began, duration) = (Instant::now(), job.duration.map(|time| time.0));
    let size = run.plan().dataset().stored_bytes();
    let (mut samples, mut stopping) = (Vec::new(), None);
    let take_sample = |sampler: &mut Sampler, samples: &mut Vec<Sample>, emit: Emit| {
        let (mut sample, verdict) = sampler.sample();
        let by_time = duration.map(|duration| sample.t_s.0 / duration);
        let by_size = size.map(|size| sampler.measured().stored_bytes as f64 / size.max(1) as f64);
        sample.progress =
            by_time.or(by_size).filter(|_| job.duration < Some(FOREVER)).map(|share| share.min(1.0) as f32);
        samples.push(sample.clone());
        emit(Event::Sampled { sample, verdict });
    };
    loop {
        let left = duration.map(|duration| (duration - sampler.elapsed()).max(0.0));
        let pause = left
            .filter(|_| stopping.is_none())
            .map_or(POLL, |left| Duration::from_secs_f64(left.min(POLL.as_secs_f64())));
        match run.wait(sampler.due_at().min(Instant::now() + pause)) {
            Status::Ended => break,
            Status::Running => {}
            Status::Waiting(mark) => {
                sampler.pause();
                let rate = sampler.measured().rate_of(sampler.measured().stored_bytes);
                let limit =
                    staging.prepare(run.plan(), mark, left.map(|left| (1.25 * left * rate.0) as u64), remote, emit)?;
                // A file so small that preparing takes longer than reading must not drag the run out.
                if mark.pass > 0 && duration.is_some_and(|duration| began.elapsed().as_secs_f64() > 2.0 * duration) {
                    run.stop();
                }
                sampler.resume();
                run.proceed(limit);
            }
        }
        if remote.is_stopped() || duration.is_some_and(|duration| sampler.elapsed() >= duration) {
            run.stop();
        }
        if run.is_stopping() {
            // Only the user's stop is urgent. Otherwise a thread is left behind once it has stopped getting anywhere.
            let cpu = sampler.process_cpu_s();
            let (since, cpu_then) = *stopping.get_or_insert((Instant::now(), cpu));
            if since.elapsed() > GRACE {
                if remote.is_stopped()
                    || cpu.zip(cpu_then).is_some_and(|(now, then)| now - then < 0.1 * GRACE.as_secs_f64())
                {
                    break;
                }
                stopping = Some((Instant::now(), cpu));
            }
        } else if Instant::now() >= sampler.due_at() {
            take_sample(sampler, &mut samples, emit);
        }
    }
    sampler.pause();
    if samples.is_empty() {
        take_sample(sampler, &mut samples, emit);
    }
    Ok(samples)
}
