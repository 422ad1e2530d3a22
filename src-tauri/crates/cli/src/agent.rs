//! Serves one request for the window, in JSON lines. It stops when its standard input closes.

use std::io::{self, Write};
use std::sync::Arc;

use chokepoint_lab::Remote;
use chokepoint_report::{Control, Problem, Result};

use crate::interrupt;

pub fn serve(remote: &Arc<Remote>) -> Result<()> {
    let mut line = String::new();
    let request = io::stdin().read_line(&mut line).and_then(|_| Ok(serde_json::from_str(&line)?));
    let request = request.map_err(|error| Problem::failure(format!("The request cannot be read: {error}.")))?;
    let own = remote.clone();
    std::thread::spawn(move || {
        let controls = io::stdin().lines().map_while(io::Result::ok).map_while(|line| serde_json::from_str(&line).ok());
        controls.take_while(|control| !matches!(control, Control::Stop)).for_each(|control| own.send(control));
        interrupt::stop(&own);
    });
    chokepoint_lab::serve(request, remote, &mut |event| {
        let line = serde_json::to_string(&event).expect("an event holds only what JSON can") + "\n";
        // If the window has gone, so has standard input, which stops the experiment.
        let _ = io::stdout().write_all(line.as_bytes());
    });
    Ok(())
}
