//! The built-in nodes that work on the engine's objects.

use godot::classes::{AnimationPlayer, Expression};
use godot::global::{Error, print};
use godot::prelude::*;
use wary_core::agent::Component;
use wary_core::behavior::CompileError;
use wary_core::behavior::tree::{Outcome, ScriptCall, ScriptKind, ScriptNode, Status};
use wary_core::blackboard::Key;

use super::NodeInstance;
use crate::bridge::{AgentHandle, keys};
use crate::engine;
use crate::engine::{Sendable, values};

/// Runs the built-in tree nodes for one agent.
pub(super) struct BuiltinNodes<'a> {
    handle: &'a AgentHandle,
}

impl<'a> BuiltinNodes<'a> {
    pub fn new(handle: &'a AgentHandle) -> Self {
        Self { handle }
    }

    fn value(&self, node: &ScriptNode, name: &str) -> Variant {
        super::key_value(self.handle, node, name)
    }

    pub(super) fn call(
        &self,
        node: &ScriptNode,
        instance: &mut NodeInstance,
        call: ScriptCall,
    ) -> Result<Status, CompileError> {
        let done = |()| Status::SUCCESS;
        match (node.kind, call) {
            (ScriptKind::Expression, _) => self.evaluate(node, instance),
            (ScriptKind::ForEach, _) => self.for_each(node, &mut instance.index, call),
            (ScriptKind::PlayAnimation, ScriptCall::Enter) => {
                let (mut player, animation) = self.animation(node)?;
                let [speed, blend] = ["speed", "blend"].map(|field| node.record.get(field).number());
                let blend = if blend > 0.0 { blend.into() } else { -1.0 };
                player.play_ex().name(&animation).custom_speed(speed).from_end(speed < 0.0).custom_blend(blend).done();
                Ok(Status::BUSY)
            }
            (_, ScriptCall::Enter | ScriptCall::Exit(_)) => Ok(Status::BUSY),
            (ScriptKind::PlayAnimation, _) if !node.record.get("waits").value().is_true() => Ok(Status::SUCCESS),
            (ScriptKind::PlayAnimation | ScriptKind::AwaitAnimation, _) => {
                let (player, animation) = self.animation(node)?;
                Ok(if player.get_current_animation() == animation { Status::BUSY } else { Status::SUCCESS })
            }
            (ScriptKind::CallMethod, _) => self.call_method(node).map(done),
            (ScriptKind::SetProperty, _) => self.set_property(node).map(done),
            (ScriptKind::EmitSignal, _) => self.emit_signal(node).map(done),
            (ScriptKind::User | ScriptKind::Subtree, _) => unreachable!("the instance runs these itself"),
            (ScriptKind::Log, _) => {
                print(&[self.interpolate(node, node.record.get("message").text()).to_variant()]);
                Ok(Status::SUCCESS)
            }
        }
    }

    /// A field, or the value of the key in the field of that name with `_key` after it.
    fn parameter(&self, node: &ScriptNode, field: &str) -> Variant {
        match node.record.get(&format!("{field}_key")).text() {
            "" => values::to_variant(&node.record.get(field).value().fresh_copy()),
            key => self.value(node, key),
        }
    }

    fn store(&self, node: &ScriptNode, field: &str, value: &Variant) -> Result<(), CompileError> {
        let name = node.record.get(field).text();
        keys::set(self.handle, node.key(name), value)
            .map_err(|advice| format!("`{name}` cannot be set to {value}. {advice}."))
    }

    fn body(&self) -> Result<Gd<Node>, CompileError> {
        self.handle.configured_body().ok_or_else(|| "it has no body to work on.".into())
    }

    /// The object that a node works on.
    fn object(&self, node: &ScriptNode) -> Result<Gd<Object>, CompileError> {
        match (node.record.get("node_key").text(), node.record.get("node").text()) {
            ("", path) => {
                let body = self.body()?;
                let found = if path.is_empty() { Some(body) } else { body.get_node_or_null(path) };
                found.map(Gd::upcast).ok_or_else(|| format!("there is no node \"{path}\" from the body. Correct node."))
            }
            (key, _) => self.value(node, key).try_to().map_err(|_| {
                format!("`{key}` holds no object. Put this under a WaryKeyCondition that checks that it is set.")
            }),
        }
    }

    fn arguments(&self, node: &ScriptNode) -> Vec<Variant> {
        let given = node.record.get("arguments").items().iter().map(|it| values::to_variant(&it.value().fresh_copy()));
        given.chain(node.record.get("argument_keys").items().iter().map(|key| self.value(node, key.text()))).collect()
    }

    fn call_method(&self, node: &ScriptNode) -> Result<(), CompileError> {
        let mut object = self.object(node)?;
        let method = node.record.get("method").text();
        if !object.has_method(method) {
            return Err(format!("{object} has no method `{method}`. Correct method."));
        }
        let result = object
            .try_call(method, &self.arguments(node))
            .map_err(|_| format!("`{method}` does not take these arguments. Correct arguments or argument_keys."))?;
        if node.record.get("result_key").text().is_empty() { Ok(()) } else { self.store(node, "result_key", &result) }
    }

    fn set_property(&self, node: &ScriptNode) -> Result<(), CompileError> {
        let mut object = self.object(node)?;
        let path = node.record.get("property").text();
        let name = path.split(':').next().unwrap_or(path);
        let exists =
            name.to_variant().evaluate(&object.to_variant(), VariantOperator::IN).is_some_and(|it| it.booleanize());
        if !exists || (name != path && object.get_indexed(path).is_nil()) {
            return Err(format!("{object} has no property `{path}`. Correct property."));
        }
        let value = self.parameter(node, "value");
        // The engine would silently write a zero, or nothing.
        if !engine::converts(&value, object.get_indexed(path).get_type()) && engine::is_typed(&object, path) {
            return Err(format!("`{path}` cannot be set to {value}. Give a value of its type."));
        }
        object.set_indexed(path, &value);
        Ok(())
    }

    fn emit_signal(&self, node: &ScriptNode) -> Result<(), CompileError> {
        let mut object = self.object(node)?;
        let signal = node.record.get("signal_name").text();
        if !object.has_signal(signal) {
            return Err(format!("{object} has no signal `{signal}`. Correct signal_name."));
        }
        object.emit_signal(signal, &self.arguments(node));
        Ok(())
    }

    fn animation(&self, node: &ScriptNode) -> Result<(Gd<AnimationPlayer>, StringName), CompileError> {
        let animation = self.parameter(node, "animation").to_string();
        let player = match node.record.get("node").text() {
            "" => engine::animation_player_with(&self.body()?, &animation),
            _ => self.object(node)?.try_cast::<AnimationPlayer>().ok().filter(|it| it.has_animation(&animation)),
        };
        let problem = || format!("no AnimationPlayer there has \"{animation}\". Add it, or correct node or animation.");
        Ok((player.ok_or_else(problem)?, StringName::from(&animation)))
    }

    /// Replaces each `{key}` in a message with that key's value.
    fn interpolate(&self, node: &ScriptNode, message: &str) -> String {
        let mut pieces = message.split('{');
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |line, piece| match piece.split_once('}') {
            Some((name, rest)) if Key::known(name).is_some() || node.renames.iter().any(|(own, _)| **own == *name) => {
                format!("{line}{}{rest}", self.value(node, name))
            }
            _ => format!("{line}{{{piece}"),
        })
    }

    fn evaluate(&self, node: &ScriptNode, instance: &mut NodeInstance) -> Result<Status, CompileError> {
        let keys = node.record.get("keys").items().iter().map(|key| key.text());
        let text = node.record.get("expression").text();
        let problem = |expression: &Gd<Expression>| {
            let cause = expression.get_error_text().trim_suffix(".");
            format!("`{text}`: {cause}. Correct it, and list the keys that it uses.")
        };
        let mut expression = match instance.object.clone().and_then(|object| object.0.try_cast().ok()) {
            Some(expression) => expression,
            None => {
                let mut expression = Expression::new_gd();
                let names = keys.clone().chain(["agent"]).map(GString::from).collect();
                if expression.parse_ex(text).input_names(&names).done() != Error::OK {
                    return Err(problem(&expression));
                }
                instance.object = Some(Sendable(expression.clone().upcast()));
                expression
            }
        };
        let agent_node = self.handle.node(Component::Agent).and_then(engine::find::<Node>).to_variant();
        let inputs: VarArray = keys.map(|key| self.value(node, key)).chain([agent_node]).collect();
        let answer = expression.execute_ex().inputs(&inputs).base_instance(&self.body()?).show_error(false).done();
        if expression.has_execute_failed() {
            return Err(problem(&expression));
        }
        Ok(Status::Done(Outcome::of(answer.booleanize())))
    }

    fn for_each(&self, node: &ScriptNode, index: &mut usize, call: ScriptCall) -> Result<Status, CompileError> {
        match call {
            ScriptCall::Enter => *index = 0,
            ScriptCall::After(Outcome::Success) => *index += 1,
            ScriptCall::Before => {}
            _ => return Ok(Status::FAILURE),
        }
        let key = node.record.get("array_key").text();
        let found = self.value(node, key);
        let items =
            found.try_to::<AnyArray>().or_else(|_| found.try_to_relaxed::<VarArray>().map(Array::upcast_any_array));
        let items = items.map_err(|_| format!("`{key}` holds {found}. Put an array in it."))?;
        match items.get(*index) {
            None => Ok(Status::SUCCESS),
            Some(item) if call == ScriptCall::Before => self.store(node, "item_key", &item).map(|()| Status::BUSY),
            Some(_) => Ok(Status::BUSY),
        }
    }
}
