//! Script tasks, conditions, decorators and services.

use godot::prelude::*;
use wary_core::behavior::CompileError;
use wary_core::behavior::tree::{ScriptCall, ScriptNode, Status};
use wary_core::document::Role;

use super::NodeInstance;
use crate::engine::{Sendable, values};
use crate::scripting::host::ScriptHost;
use crate::scripting::status;
use crate::{assets, engine};

pub(super) fn call(
    host: &mut ScriptHost,
    node: &ScriptNode,
    instance: &mut NodeInstance,
    call: ScriptCall,
) -> Result<Status, CompileError> {
    let Sendable(object) = match &mut instance.object {
        Some(object) => object,
        none => none.insert(Sendable(
            copy_of(node).ok_or("its script cannot be copied. Give _init() no parameters.")?.upcast(),
        )),
    };
    if std::mem::take(&mut instance.must_resume) {
        engine::call_script(object, c"_resume", [host.context()]).ok();
    }
    let status = |outcome| Some(status::from_outcome(outcome).to_variant());
    let (method, argument, unless_defined) = match call {
        ScriptCall::Enter => (c"_enter", None, Some(Status::BUSY)),
        ScriptCall::Tick(delta) => (c"_tick", Some(delta.to_variant()), Some(Status::SUCCESS)),
        ScriptCall::Before => (c"_before_child", None, Some(Status::BUSY)),
        ScriptCall::After(outcome) => (c"_after_child", status(outcome), Some(Status::Done(outcome))),
        ScriptCall::NextChild(last) => (c"_next_child", Some(last.map_or(-1, |it| it.0 as i64).to_variant()), None),
        ScriptCall::ShouldAbort(child) => {
            (c"_should_abort_child", Some((child as i64).to_variant()), Some(Status::FAILURE))
        }
        ScriptCall::Finish(outcome) => (c"_finish", status(outcome), Some(Status::Done(outcome))),
        ScriptCall::Exit(outcome) => (c"_exit", status(outcome), Some(Status::BUSY)),
        ScriptCall::Check if node.record.class.role == Role::Test => (c"_test", Some(host.test_argument()), None),
        ScriptCall::Check => (c"_check", None, None),
    };
    let context = host.context();
    let name = method.to_string_lossy();
    let returned = match (&argument, call) {
        (Some(child), ScriptCall::NextChild(last)) => {
            let status = last.map_or(status::RUNNING, |(_, outcome)| status::from_outcome(outcome));
            engine::call_script(object, method, [context, child, &status.to_variant()])
        }
        (Some(argument), _) => engine::call_script(object, method, [context, argument]),
        (None, _) => engine::call_script(object, method, [context]),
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
    if matches!(call, ScriptCall::Enter | ScriptCall::Exit(_)) || node.record.class.role == Role::Service {
        return Ok(Status::BUSY);
    }
    let (status, wanted) = match (call, result.try_to::<bool>(), result.try_to::<i64>()) {
        (_, answer, _) if node.record.class.role == Role::Test => {
            let value =
                answer.map(|passes| if passes { 1.0 } else { f32::NAN }).or_else(|_| result.try_to_relaxed()).ok();
            host.set_test_value(value.unwrap_or(f32::NAN));
            (value.map(|_| Status::SUCCESS), "a number")
        }
        (ScriptCall::NextChild(_), _, Ok(-1)) => return Ok(Status::SUCCESS),
        (ScriptCall::NextChild(_), _, index) => {
            let count = node.record.get("children").items().len();
            let index = index.ok().and_then(|index| usize::try_from(index).ok()).filter(|&index| index < count);
            host.set_next_child(index.unwrap_or_default());
            (index.map(|_| Status::BUSY), "an index in `children`, or -1")
        }
        (ScriptCall::Check | ScriptCall::ShouldAbort(_), answer, _) => {
            (answer.ok().map(|holds| if holds { Status::SUCCESS } else { Status::FAILURE }), "true or false")
        }
        (_, _, Ok(status::SUCCESS)) => return Ok(Status::SUCCESS),
        (_, _, Ok(status::FAILURE)) => return Ok(Status::FAILURE),
        (ScriptCall::Finish(_), ..) => (None, "Wary.SUCCESS or Wary.FAILURE"),
        (_, _, Ok(status::RUNNING)) => return Ok(Status::BUSY),
        _ => (None, "Wary.SUCCESS, Wary.FAILURE or Wary.RUNNING"),
    };
    // A function that awaits returns a coroutine object. Calling it in every tick would pile those up.
    instance.is_broken |= result.get_type() == VariantType::OBJECT;
    status.ok_or_else(|| format!("{name}() returned {result}, so it fails. Return {wanted}, and do not await."))
}

/// One agent's own copy of the resource in the tree.
pub(super) fn copy_of(node: &ScriptNode) -> Option<Gd<Resource>> {
    let original = values::to_variant(node.record.get("script").value()).try_to::<Gd<Resource>>().ok()?;
    let mut copy = original.duplicate_resource();
    for (name, is_exported) in assets::script_variables(&original) {
        // Containers and objects that the script's initializers created stay the copy's own.
        let made = copy.get(&name);
        let is_own = made.booleanize()
            && (values::is_container(&made)
                || matches!(made.get_type(), VariantType::OBJECT | VariantType::CALLABLE | VariantType::SIGNAL));
        if is_exported || !is_own {
            copy.set(&name, &values::fresh_copy(&original.get(&name)));
        }
    }
    if let Ok(children) = original.get("children").try_to::<AnyArray>()
        && node.record.class.role == Role::Composite
    {
        let enabled = node.record.get("children").items().iter().filter_map(|it| children.get(it.number() as usize));
        copy.set("children", &enabled.collect::<VarArray>().to_variant());
    }
    copy.get_script().map(|_| copy)
}
