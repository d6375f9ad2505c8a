//! `to_ron()` and `from_ron()`, for each class that a file can hold.

use godot::classes::Engine;
use godot::prelude::*;
use wary_core::assets::ron::{read, write};
use wary_core::document::Role;

use super::to_record::snapshot;
use super::{WaryBlackboardPlan, WaryQuery, WaryStateChart, WaryTree, from_record};
use crate::assets::WaryProfile;
use crate::support::report;

/// A resource as RON text. None, with an error, if RON cannot hold it.
fn to_ron(resource: &Gd<Resource>) -> Option<String> {
    let written = snapshot(resource).and_then(|snapshot| write(&snapshot.record));
    written.map_err(|problem| report::error(resource.instance_id(), &format!("cannot be RON: {problem}"))).ok()
}

fn from_ron<T: Inherits<Resource>>(text: &GString, roles: &'static [Role]) -> Option<Gd<T>> {
    let record = read(text.to_string().as_bytes(), roles).map_err(|error| error.to_string());
    let built = record.and_then(|record| from_record::resource(&record, "res://"));
    let subject = Engine::singleton().get_singleton("Wary")?.instance_id();
    let report_problem =
        |problem| report::error_every_time(subject, &format!("{}.from_ron(), {problem}", T::class_id()));
    built.map_err(report_problem).ok()?.try_cast().ok()
}

macro_rules! with_text {
    ($($class:ident: $role:ident),+) => {$(
        #[godot_api(secondary)]
        impl $class {
            /// The text of a `.ron` file that holds the same. It is empty, with an error, if RON cannot hold it.
            #[func(gd_self)]
            fn to_ron(this: Gd<Self>) -> GString {
                GString::from(&to_ron(&this.upcast()).unwrap_or_default())
            }

            /// Reads RON, in which fields that are left out keep their defaults. Null, with an error, if it is bad.
            #[func]
            fn from_ron(text: GString) -> Option<Gd<$class>> {
                from_ron(&text, &[Role::$role])
            }
        }
    )+};
}
with_text!(WaryProfile: Profile, WaryTree: Tree, WaryBlackboardPlan: Plan, WaryStateChart: Chart, WaryQuery: Query);
