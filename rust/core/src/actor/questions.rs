//! What trees and charts read from an actor: parameters, conditions and services.

use std::cmp::Ordering;

use glam::Vec3;

use super::Actor;
use crate::blackboard::{Key, Value};
use crate::tree::{Chore, Comparison, Condition, Operand, Question};

impl Actor {
    pub(super) fn value_of(&self, operand: &Operand) -> Value {
        match operand {
            Operand::Constant(value) => value.clone(),
            Operand::Key(key) => self.blackboard.get(*key).clone(),
            Operand::Setting(setting) => setting.value(&self.setup.profile),
        }
    }

    /// A parameter that is a length, a time or a count. A key that holds no such number gives 0.
    pub(crate) fn number(&self, operand: &Operand) -> f32 {
        self.signed_number(operand).max(0.0)
    }

    pub(crate) fn signed_number(&self, operand: &Operand) -> f32 {
        self.value_of(operand)
            .number()
            .filter(|number| !number.is_nan())
            .map_or(0.0, |number| number.clamp(-1e9, 1e9) as f32)
    }

    /// The place that a key stands for. For the target, that is where it is believed to be.
    pub(crate) fn place(&self, key: Key) -> Option<Vec3> {
        match (key, self.blackboard.get(key)) {
            (_, point @ (Value::Point(_) | Value::Pixel(_))) => self.point_in(point),
            (Key::TARGET_ACTOR, Value::Object(_)) => self.concern.last_known,
            (Key::SELF_ACTOR, _) => Some(self.pose.position),
            _ => self.blackboard.entry(key)?.place,
        }
    }

    fn is_in_range(&self, key: Key, range: &Operand, factor: f32) -> bool {
        let range = self.number(range).max(self.arms_length()) * factor;
        self.place(key).is_some_and(|place| self.distance_to(place) <= range)
    }

    pub(crate) fn holds(&self, condition: &Condition) -> bool {
        let answer = match &condition.question {
            Question::Compare(key, comparison, other) => {
                let value = self.blackboard.get(*key);
                let order = || value.compare(&self.value_of(other));
                match comparison {
                    Comparison::IsTrue => value.is_true(),
                    Comparison::IsSet => *value != Value::Null,
                    Comparison::Equal => order().is_some_and(Ordering::is_eq),
                    Comparison::NotEqual => order().is_none_or(Ordering::is_ne),
                    Comparison::Less => order().is_some_and(Ordering::is_lt),
                    Comparison::LessOrEqual => order().is_some_and(Ordering::is_le),
                    Comparison::Greater => order().is_some_and(Ordering::is_gt),
                    Comparison::GreaterOrEqual => order().is_some_and(Ordering::is_ge),
                }
            }
            Question::InRange(key, range, factor) => self.is_in_range(*key, range, *factor),
            Question::MayInvestigate => self.may_investigate(),
            Question::OutsideLeash => self.is_beyond_leash(self.pose.position),
            Question::External(_) => return false,
        };
        answer != condition.negate
    }

    pub(crate) fn do_chore(&mut self, chore: &Chore) {
        let writes = match chore {
            Chore::TrackTarget { distance, in_sight } => {
                let metres =
                    self.place(Key::TARGET_LOCATION).map_or(Value::Null, |place| self.distance_to(place).into());
                [distance.zip(Some(metres)), in_sight.zip(Some(self.sees_target().into()))]
            }
            Chore::AttackRange(key, range) => {
                [Some((*key, (self.sees_target() && self.is_in_range(Key::TARGET_LOCATION, range, 1.0)).into())), None]
            }
            Chore::LowHealth(key, threshold) => {
                [Some((*key, (self.vitals.health < self.number(threshold)).into())), None]
            }
            Chore::Poll(..) | Chore::External(_) => return,
        };
        for (key, value) in writes.into_iter().flatten() {
            // A key of another type has been reported if the tree's plan declares it, and is left alone.
            self.set_value(key, value).ok();
        }
    }

    /// Keeps the answer of a chart's external condition.
    pub(crate) fn note_verdict(&mut self, bit: u32, holds: bool) {
        self.machine.verdicts = self.machine.verdicts & !(1 << bit) | u64::from(holds) << bit;
    }
}
