//! Why a call failed.
//!
//! Hardly anything here runs for a call that succeeds, so it can afford to ask the driver for sizes and limits.
//! Drivers differ in the status that they give, so each rule looks at the arguments alone, and speaks
//! only if they break it.

mod arguments;
mod builds;
mod creation;
mod handles;
mod memory;
pub mod places;
mod ranges;
mod work_sizes;

pub use arguments::{argument, declared, number_type};
pub use builds::logs;
pub use handles::flaw;
pub use memory::Memory;
pub use ranges::rectangle_outside;

use crate::call::Call;
use crate::state::Session;

/// Each rule that the call breaks.
pub unsafe fn causes(session: &Session, call: &Call) -> Vec<String> {
    let mut causes = Vec::new();
    handles::missing(call, &mut causes);
    handles::released(session, call, &mut causes);
    // The other rules ask the driver about the handles, and read through the pointers.
    if causes.is_empty() {
        handles::explain(call, &mut causes);
        ranges::explain(session, call, &mut causes);
        arguments::explain(session, call, &mut causes);
        work_sizes::explain(call, &mut causes);
        creation::explain(call, &mut causes);
        builds::explain(call, &mut causes);
    }
    causes
}
