//! What an actor notes for a debugger, while one is watching.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Actor;
use crate::blackboard::Value;
use crate::event::Event;
use crate::perception::{Sense, Stimulus};
use crate::query::Ballot;
use crate::state::{Fact, Transition};
use crate::{Name, ObjectId};

/// How many queries' places are kept.
const MOST_QUERIES: usize = 4;

/// One sight ray.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// From the eye to a point of a target.
    pub ends: [Vec3; 2],
    /// What stopped it.
    pub blocker: Option<ObjectId>,
}

/// An actor's notes.
#[derive(Clone, Debug, Default)]
pub struct Journal {
    /// Those of the last look.
    pub rays: Vec<Ray>,
    /// The last few queries, oldest first, each with its number and the time of its answer.
    pub ballots: Vec<(u32, f64, Ballot)>,
    /// Since the last decision.
    stimuli: Vec<Stimulus>,
}

/// A change of state, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The names of the old state and the new.
    pub states: [Name; 2],
    /// In words, with `{}` for the name of the subject.
    pub reason: String,
    /// Whom it is about.
    pub subject: Option<ObjectId>,
}

pub(super) type Reason = (String, Option<ObjectId>);

impl Actor {
    /// Its notes, while it keeps any.
    pub fn journal(&self) -> Option<&Journal> {
        self.journal.as_deref()
    }

    pub(crate) fn keep_journal(&mut self, keeps: bool) {
        self.journal = keeps.then(|| self.journal.take().unwrap_or_default());
    }

    pub(super) fn note_stimulus(&mut self, stimulus: &Stimulus) {
        self.journal.iter_mut().for_each(|journal| journal.stimuli.push(stimulus.clone()));
    }

    pub(super) fn turn_page(&mut self) {
        self.journal.iter_mut().for_each(|journal| journal.stimuli.clear());
    }

    pub(crate) fn note_ballot(&mut self, number: u32, ballot: Option<Ballot>) {
        if let Some((journal, ballot)) = self.journal.as_mut().zip(ballot) {
            journal.ballots.drain(..journal.ballots.len().saturating_sub(MOST_QUERIES - 1));
            journal.ballots.push((number, self.now, ballot));
        }
    }

    /// Call it before the state changes.
    pub(super) fn note_change(&mut self, next: usize, why: impl FnOnce(&Self) -> Reason) {
        if self.journal.is_some() {
            let ((reason, subject), states) =
                (why(self), [self.state_name(), self.setup.chart.0.states[next].name.clone()]);
            self.emit(Event::Explained(Box::new(Change { states, reason, subject })));
        }
    }

    /// With no transition, a nested state has ended.
    pub(super) fn reason_for(&self, transition: Option<&Transition>) -> Reason {
        let Some(Transition { all_of, event, check, .. }) = transition else { return ("its tree ended".into(), None) };
        let facts = Fact::ALL.iter().filter(|&&fact| all_of.has(fact)).map(|&fact| self.put_in_words(fact));
        let event = event.iter().map(|event| (format!("got the event \"{event}\""), None));
        let check = check.iter().map(|_| ("the transition's condition held".into(), None));
        let join = |(all, subject): Reason, (more, other): Reason| (format!("{all}, and {more}"), subject.or(other));
        event
            .chain(facts)
            .chain(check)
            .reduce(join)
            .unwrap_or_else(|| ("nothing in the transition's `unless` held".into(), None))
    }

    fn put_in_words(&self, fact: Fact) -> Reason {
        let (profile, target) = (&self.setup.profile, self.target());
        let plain = |text: &str| (text.into(), target);
        let felt = |senses: &[Sense]| {
            let stimulus = self.journal.as_ref()?.stimuli.iter().rfind(|stimulus| senses.contains(&stimulus.sense))?;
            Some((self.describe(stimulus), stimulus.source))
        };
        let by_script = || plain("a script, or its hunt, alerted it");
        match fact {
            Fact::Disturbed | Fact::Alarmed => {
                felt(&[Sense::Hearing, Sense::Sight, Sense::Damage, Sense::Team]).unwrap_or_else(by_script)
            }
            Fact::Told | Fact::Called => felt(&[Sense::Team]).unwrap_or_else(by_script),
            Fact::Attacked => felt(&[Sense::Damage, Sense::Touch]).unwrap_or_else(by_script),
            Fact::Glimpsing => self.describe_sight(self.glimpse().map(|trace| trace.target)),
            Fact::SeesTarget | Fact::MayEngage => self.describe_sight(target),
            Fact::BehaviorDone => plain("its tree ended"),
            Fact::TargetGone => plain("its target was gone"),
            Fact::RouteChanged => plain("its route changed"),
            Fact::HasRoute => plain("it had a route"),
            Fact::UnseenTooLong => (format!("had not seen {{}} for {} s", profile.lost_target_timeout), target),
            Fact::MustFlee => (format!("its health was down to {:.0} %", 100.0 * self.vitals.health), None),
            Fact::PastLeash => (format!("was past its leash of {} m", profile.leash_range), None),
        }
    }

    fn describe_sight(&self, target: Option<ObjectId>) -> Reason {
        let Some(seen) = target.and_then(|target| self.perception.sighting(target)).filter(|it| it.exposure > 0.0)
        else {
            return ("sensed {}".into(), target);
        };
        let [points, all] = seen.points();
        let factor =
            |name, value: f32| if (value - 1.0).abs() > 0.005 { format!(", {name} {value:.2}") } else { String::new() };
        let rest = [("visibility", seen.visibility), ("clarity", seen.clarity), ("angle", seen.angle_factor)]
            .map(|(name, value)| factor(name, value));
        (
            format!(
                "saw {{}} at {:.1} m, {points} of {all} points, light {:.1}{}",
                seen.distance,
                seen.light,
                rest.concat()
            ),
            target,
        )
    }

    fn describe(&self, stimulus: &Stimulus) -> String {
        let distance = stimulus.position.distance(self.pose.position);
        match (stimulus.sense, stimulus.source) {
            (Sense::Hearing, source) => {
                let kind = stimulus.noise.as_ref().map_or("a noise".into(), |(name, _)| format!("\"{name}\""));
                let (maker, way) =
                    (source.map_or("", |_| " from {}"), stimulus.opening.map_or("", |_| ", round a corner"));
                format!("heard {kind}{maker} at {distance:.1} m{way}")
            }
            (Sense::Sight, _) => format!("noticed {{}} at {distance:.1} m"),
            (Sense::Damage, Some(_)) => format!("took {} damage from {{}}", stimulus.strength),
            (Sense::Damage, None) => format!("took {} damage from nowhere", stimulus.strength),
            (Sense::Touch, _) => "bumped into {}".into(),
            (Sense::Team, Some(_)) => format!("an ally told of {{}}, {distance:.1} m away"),
            (Sense::Team, None) => format!("an ally called it to a place {distance:.1} m away"),
        }
    }

    /// Every key, and what it holds.
    pub fn keys(&self) -> impl Iterator<Item = (Name, &Value)> {
        let added = self.blackboard.added.iter().map(|entry| entry.declared.key);
        crate::blackboard::Key::built_in().chain(added).map(|key| (key.name(), self.blackboard.get(key)))
    }
}
