//! Script tasks, conditions, decorators and services.

use godot::prelude::*;
use wary_core::compile::Problem;
use wary_core::document::Role;
use wary_core::tree::{Call, External, Status};

use super::{Instance, Run};
use crate::documents::script_variables;
use crate::singleton::Wary;
use crate::{engine, values};

impl Run<'_> {
    pub(super) fn run_script(
        &mut self,
        node: &External,
        instance: &mut Instance,
        call: Call,
    ) -> Result<Status, Problem> {
        let object = match &mut instance.object {
            Some(object) => object,
            none => none.insert(copy_of(node).ok_or("its script cannot be copied. Give _init() no parameters.")?),
        };
        if std::mem::take(&mut instance.must_resume) {
            engine::call_script(object, c"_resume", [&self.workshop.context.to_variant()]).ok();
        }
        let status = |outcome| Some(Wary::status(outcome).to_variant());
        let (method, argument, unless_defined) = match call {
            Call::Enter => (c"_enter", None, Some(Status::BUSY)),
            Call::Tick(delta) => (c"_tick", Some(delta.to_variant()), Some(Status::SUCCESS)),
            Call::Before => (c"_before_child", None, Some(Status::BUSY)),
            Call::After(outcome) => (c"_after_child", status(outcome), Some(Status::Done(outcome))),
            Call::Exit(outcome) => (c"_exit", status(outcome), Some(Status::BUSY)),
            Call::Check if node.record.class.role == Role::Test => {
                (c"_test", Some(self.seat.dimension().variant(self.trial.0)), None)
            }
            Call::Check => (c"_check", None, None),
        };
        let (context, name) = (self.workshop.context.to_variant(), method.to_string_lossy());
        let returned = match &argument {
            Some(argument) => engine::call_script(object, method, [&context, argument]),
            None => engine::call_script(object, method, [&context]),
        };
        let result = match returned {
            Ok(result) => result,
            Err(engine::CallFailure::NoMethod) => {
                return unless_defined.ok_or_else(|| format!("its script has no {name}(). Add one."));
            }
            Err(engine::CallFailure::Parameters) => {
                return Err(format!("{name}() has the wrong parameters. Declare it as the class help shows."));
            }
        };
        if matches!(call, Call::Enter | Call::Exit(_)) || node.record.class.role == Role::Service {
            return Ok(Status::BUSY);
        }
        let (status, wanted) = match (call, result.try_to::<bool>(), result.try_to::<i64>()) {
            (_, answer, _) if node.record.class.role == Role::Test => {
                let value =
                    answer.map(|passes| if passes { 1.0 } else { f32::NAN }).or_else(|_| result.try_to_relaxed()).ok();
                self.trial.1 = value.unwrap_or(f32::NAN);
                (value.map(|_| Status::SUCCESS), "a number")
            }
            (Call::Check, answer, _) => {
                (answer.ok().map(|holds| if holds { Status::SUCCESS } else { Status::FAILURE }), "true or false")
            }
            (_, _, Ok(Wary::SUCCESS)) => return Ok(Status::SUCCESS),
            (_, _, Ok(Wary::FAILURE)) => return Ok(Status::FAILURE),
            (_, _, Ok(Wary::RUNNING)) => return Ok(Status::BUSY),
            _ => (None, "Wary.SUCCESS, Wary.FAILURE or Wary.RUNNING"),
        };
        // A function that awaits gives an object. Calling it in every tick would pile them up.
        instance.is_broken |= result.get_type() == VariantType::OBJECT;
        status.ok_or_else(|| format!("{name}() returned {result}, so it fails. Return {wanted}, and do not await."))
    }
}

/// One actor's own copy of the resource in the tree.
pub(super) fn copy_of(node: &External) -> Option<Gd<Object>> {
    let original = values::to_variant(node.record.get("script").value()).try_to::<Gd<Resource>>().ok()?;
    let mut copy = original.duplicate_resource();
    for (name, is_exported) in script_variables(&original) {
        // What the script has made for itself stays the copy's own.
        let made = copy.get(&name);
        let is_own = made.booleanize()
            && (values::is_container(&made)
                || matches!(made.get_type(), VariantType::OBJECT | VariantType::CALLABLE | VariantType::SIGNAL));
        if is_exported || !is_own {
            copy.set(&name, &values::fresh_copy(&original.get(&name)));
        }
    }
    copy.get_script().map(|_| copy.upcast())
}
