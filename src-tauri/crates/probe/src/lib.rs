//! What the operating system says: sysinfo everywhere, and finer detail on Linux. A figure it does not give is `None`.

mod cores;
mod device;
mod machine;
mod process;
mod thread;

pub use cores::{Cores, MachineTime};
pub use device::{Device, DeviceCounters};
pub use machine::{available_memory, machine};
pub use process::{OwnProcess, ProcessCounters};
pub use thread::{ThreadCounters, own_thread};
