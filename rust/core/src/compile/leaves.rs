//! Conditions, services and tasks.

use super::Problem;
use super::keys::Site;
use super::nodes::Branch;
use crate::blackboard::{Key, Value, ValueType};
use crate::profile::Field;
use crate::tree::{Attack, Chore, Comparison, Condition, Kind, Operand, Outcome, Question, Service, Task};

pub(super) fn constant(value: impl Into<Value>) -> Operand {
    Operand::Constant(value.into())
}

impl Site<'_> {
    pub fn condition(&self) -> Result<Condition, Problem> {
        let is_true = |key| Question::Compare(key, Comparison::IsTrue, constant(()));
        let question = match self.record.class.name {
            "KeyCondition" => {
                let (key, comparison) = (self.key("key")?, self.choice("comparison"));
                if comparison <= Comparison::IsSet
                    && (*self.record.get("value").value() != Value::Null || self.optional_key("value_key").is_some())
                {
                    return self.refuse(format!("its comparison, {comparison:?}, takes no value. Set comparison, such as to Equal, or clear the value."));
                }
                let are_alike = |a: ValueType, b| a.serves_as(b) || b.serves_as(a);
                Question::Compare(
                    key,
                    comparison,
                    if comparison > Comparison::IsSet { self.value_for(key, are_alike)? } else { constant(()) },
                )
            }
            "HasTarget" => is_true(Key::TARGET_ACTOR),
            "CanSee" => is_true(Key::HAS_LOS),
            "IsSuspicious" => {
                let threshold = Field::named("suspicious_threshold").map_or(constant(()), Operand::Setting);
                Question::Compare(Key::ALERT_LEVEL, Comparison::GreaterOrEqual, threshold)
            }
            "MayInvestigate" => Question::MayInvestigate,
            "OutsideLeash" => Question::OutsideLeash,
            "InRange" => {
                Question::InRange(self.key("key")?, self.operand("distance")?, self.record.get("factor").number())
            }
            "Expression" => self.required("expression").and_then(|_| self.external()).map(Question::External)?,
            _ => Question::External(self.external()?),
        };
        Ok(Condition { question, negate: self.switch("negate") })
    }

    pub fn service(&self) -> Result<Service, Problem> {
        let chore = match self.record.class.name {
            "TrackTarget" => Chore::TrackTarget {
                distance: self.optional_output("distance_key")?,
                in_sight: self.optional_output("in_sight_key")?,
            },
            "AttackRange" => Chore::AttackRange(self.output("key")?, self.operand("distance")?),
            "LowHealth" => Chore::LowHealth(self.output("key")?, self.operand("threshold")?),
            _ => Chore::External(self.external()?),
        };
        Ok(Service {
            chore,
            interval: self.record.get("interval").number(),
            jitter: self.record.get("jitter").number(),
        })
    }

    /// Some tasks are small trees of simpler ones.
    pub fn task(&self) -> Result<Branch, Problem> {
        let external =
            |required| self.required(required).and_then(|_| self.external()).map(|node| Kind::External(node).into());
        let attempt = |branch: Branch| branch.under(Kind::Map(Outcome::Success, Outcome::Success));
        let for_ever = |branch: Branch| branch.under(Kind::Loop { onward: Outcome::Success, count: constant(0) });
        Ok(match self.record.class.name {
            "Wait" => Task::Wait(self.operand("duration")?, self.record.get("extra").number()).into(),
            "Stay" => Task::Stay.into(),
            name @ ("MoveTo" | "MoveDirectly") => {
                let (goal, within, speed) = (self.key("key")?, self.operand("distance")?, self.operand("speed")?);
                Task::MoveTo {
                    goal,
                    within,
                    speed,
                    face: self.optional_key("face_key"),
                    is_direct: name == "MoveDirectly",
                }
                .into()
            }
            "Face" => Task::Face(self.key("key")?).into(),
            "LookAround" => Task::LookAround(self.operand("duration")?).into(),
            "Patrol" => {
                let visit = Branch::sequence([Task::GoToStop.into(), Task::WaitAtStop.into()]);
                let visit_or_pause = Branch::new(
                    Kind::InOrder { onward: Outcome::Failure },
                    [visit, Task::Wait(constant(1), 0.0).into()],
                );
                for_ever(Branch::sequence([Task::HasStopsLeft.into(), visit_or_pause]))
            }
            "GoToPost" => Branch::sequence([attempt(Task::GoToPost.into()), Task::FaceAsPosted.into()]),
            "SearchArea" => {
                let go = attempt(Task::GoToSearchPoint(self.key("key")?, self.operand("radius")?).into());
                let sweep = for_ever(Branch::sequence([go, Task::LookAround(constant(1.5)).into()]));
                let together = Task::Search(self.key("key")?, self.operand("radius")?).into();
                let either = Branch::new(Kind::InOrder { onward: Outcome::Failure }, [together, sweep]);
                attempt(either.under(Kind::TimeLimit(self.operand("duration")?)))
            }
            "RunAway" => Task::RunAway(self.key("key")?, self.operand("distance")?).into(),
            "CallReinforcements" => Task::CallReinforcements.into(),
            name @ ("MeleeAttack" | "RangedAttack") => {
                let attack = Attack {
                    reach: (name == "MeleeAttack").then(|| self.operand("reach")).transpose()?,
                    deviation: self.operand("deviation")?,
                    damage: self.operand("damage")?,
                    windup: self.operand("windup")?,
                    duration: self.operand("duration")?,
                    animation: self.operand("animation")?,
                };
                Branch::from(Task::Attack(Box::new(attack))).under(Kind::Token)
            }
            "Heal" => Task::Heal(self.operand("amount")?, self.operand("duration")?).into(),
            "SetKey" => {
                let key = self.output("key")?;
                Task::SetKey { key, value: self.value_for(key, ValueType::serves_as)?, adds: self.switch("adds") }
                    .into()
            }
            "SendEvent" => Task::SendEvent(self.required("event")?.into()).into(),
            "CallMethod" => self.optional_output("result_key").and_then(|_| external("method"))?,
            "SetProperty" => external("property")?,
            "EmitSignal" => external("signal_name")?,
            "PlayAnimation" | "AwaitAnimation" if self.optional_key("animation_key").is_none() => {
                external("animation")?
            }
            _ => Kind::External(self.external()?).into(),
        })
    }
}
