//! What an agent notes for a debugger, while one is watching.

use std::sync::Arc;

use glam::Vec3;

use super::{Agent, EngineWork, attention};
use crate::base::{Name, ObjectId};
use crate::behavior::chart::{Fact, Transition};
use crate::behavior::tree::{Breakpoint, Label};
use crate::knowledge::KnownCrime;
use crate::perception::{Sense, Stimulus};
use crate::query::QueryDebugInfo;

/// How many queries' places are kept.
const MAX_QUERIES: usize = 4;

/// One sight ray.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// From the eye to a point of a target.
    pub ends: [Vec3; 2],
    /// What stopped it.
    pub blocker: Option<ObjectId>,
}

/// An agent's notes.
#[derive(Clone, Debug, Default)]
pub struct Journal {
    started_at: f64,
    breakpoints: Arc<[Breakpoint]>,
    rays: Vec<Ray>,
    queries: Vec<(u32, f64, QueryDebugInfo)>,
    /// Since the last decision.
    stimuli: Vec<Stimulus>,
    /// The kind of crime that it has seen since then.
    crime: Option<Name>,
}

impl Journal {
    pub(super) fn new(now: f64) -> Self {
        Self { started_at: now, ..Self::default() }
    }

    pub(super) fn started_at(&self) -> f64 {
        self.started_at
    }

    pub(super) fn set_breakpoints(&mut self, breakpoints: &Arc<[Breakpoint]>) {
        self.breakpoints = breakpoints.clone();
    }

    /// The rays of the last look.
    pub fn rays(&self) -> &[Ray] {
        &self.rays
    }

    /// The last few queries, oldest first, each with its number and the time of its answer.
    pub fn queries(&self) -> &[(u32, f64, QueryDebugInfo)] {
        &self.queries
    }

    pub(super) fn clear_rays(&mut self) {
        self.rays.clear();
    }

    pub(super) fn note_ray(&mut self, ray: Ray) {
        self.rays.push(ray);
    }

    pub(super) fn clear_stimuli(&mut self) {
        self.stimuli.clear();
        self.crime = None;
    }

    pub(super) fn note_query(&mut self, number: u32, debug_info: QueryDebugInfo, now: f64) {
        self.queries.drain(..self.queries.len().saturating_sub(MAX_QUERIES - 1));
        self.queries.push((number, now, debug_info));
    }
}

/// A change of state, and why.
#[derive(Clone, Debug, PartialEq)]
pub struct StateChange {
    /// The names of the old state and the new.
    pub states: [Name; 2],
    /// In words, with `{}` for the name of the subject.
    pub reason: String,
    /// Whom it is about.
    pub subject: Option<ObjectId>,
}

/// A [`StateChange`]'s reason and subject.
pub(super) type Explanation = (String, Option<ObjectId>);

pub(super) fn note_stimulus(agent: &mut Agent, stimulus: &Stimulus) {
    if let Some(journal) = &mut agent.journal {
        journal.stimuli.push(stimulus.clone());
    }
}

pub(super) fn note_entered(agent: &mut Agent, tree: u32, nodes: &[&Label]) {
    let breakpoints = agent.journal.iter().flat_map(|journal| journal.breakpoints.iter());
    let is_hit = |it: &&Breakpoint| it.tree == tree && nodes.iter().any(|node| node.path == it.path);
    for hit in Vec::from_iter(breakpoints.filter(is_hit).cloned()) {
        agent.emit(EngineWork::Break(Box::new(hit)));
    }
}

pub(super) fn note_crime(agent: &mut Agent, kind: &Name) {
    if let Some(journal) = &mut agent.journal {
        journal.crime = Some(kind.clone());
    }
}

/// With no transition, a nested state has ended.
pub(super) fn reason_for(agent: &Agent, transition: Option<&Transition<Agent>>) -> Explanation {
    let Some(Transition { all_of, event, condition, .. }) = transition else { return ("its tree ended".into(), None) };
    let facts = Fact::ALL.iter().filter(|&&fact| all_of.has(fact)).map(|&fact| describe_fact(agent, fact));
    let event = event.iter().map(|event| (format!("got the event \"{event}\""), None));
    let condition = condition.iter().map(|_| ("the transition's condition held".into(), None));
    let join =
        |(all, subject): Explanation, (more, other): Explanation| (format!("{all}, and {more}"), subject.or(other));
    event
        .chain(facts)
        .chain(condition)
        .reduce(join)
        .unwrap_or_else(|| ("nothing in the transition's `unless` held".into(), None))
}

fn describe_fact(agent: &Agent, fact: Fact) -> Explanation {
    let (profile, target) = (agent.profile(), agent.target());
    let plain = |text: &str| (text.into(), target);
    let felt = |senses: &[Sense]| {
        let stimulus = agent.journal.as_ref()?.stimuli.iter().rfind(|stimulus| senses.contains(&stimulus.sense))?;
        Some((describe(agent, stimulus), stimulus.source))
    };
    let by_script = || plain("a script, or its hunt, alerted it");
    let crime = agent.journal.as_ref().and_then(|journal| journal.crime.as_ref());
    let is_by_sight =
        matches!(fact, Fact::Alarmed | Fact::Attacked | Fact::Glimpsing | Fact::SeesTarget | Fact::MayEngage);
    if let Some(kind) = crime.filter(|_| is_by_sight) {
        let culprit = target.or_else(|| attention::glimpse(agent).map(|known| known.target));
        return (format!("saw {{}} commit \"{kind}\""), culprit);
    }
    let refusal = agent.social().known_crimes().last().filter(|it| &*it.kind == KnownCrime::REFUSAL);
    match fact {
        Fact::Attacked if refusal.is_some_and(|it| it.happened_at + 0.5 > agent.now) => plain("{} would not leave"),
        Fact::Alarmed if profile.is_civilian => {
            felt(&[Sense::Hearing, Sense::Sight, Sense::Damage]).unwrap_or_else(|| plain("was frightened"))
        }
        Fact::Disturbed | Fact::Alarmed => {
            felt(&[Sense::Hearing, Sense::Sight, Sense::Damage, Sense::Team]).unwrap_or_else(by_script)
        }
        Fact::Told | Fact::Called => felt(&[Sense::Team]).unwrap_or_else(by_script),
        Fact::Attacked => felt(&[Sense::Damage, Sense::Touch]).unwrap_or_else(by_script),
        Fact::Glimpsing => describe_sight(agent, attention::glimpse(agent).map(|known| known.target)),
        Fact::SeesTarget | Fact::MayEngage => describe_sight(agent, target),
        Fact::BehaviorDone => plain("its tree ended"),
        Fact::TargetGone => plain("its target was gone"),
        Fact::RouteChanged => plain("its route changed"),
        Fact::HasRoute => plain("it had a route"),
        Fact::UnseenTooLong => (format!("had not seen {{}} for {} s", profile.lost_target_timeout), target),
        Fact::MustFlee => (format!("its health was down to {:.0} %", 100.0 * agent.vitals.health), None),
        Fact::PastLeash => (format!("was past its leash of {} m", profile.leash_range), None),
    }
}

fn describe_sight(agent: &Agent, target: Option<ObjectId>) -> Explanation {
    let Some(seen) = target.and_then(|target| agent.senses.sighting(target)).filter(|it| it.exposure > 0.0) else {
        return ("sensed {}".into(), target);
    };
    let [points, all] = seen.points();
    let factor =
        |name, value: f32| if (value - 1.0).abs() > 0.005 { format!(", {name} {value:.2}") } else { String::new() };
    let rest = [
        ("visibility", seen.visibility),
        ("clarity", seen.clarity),
        ("angle", seen.angle_factor),
        ("crowd", seen.crowd_factor),
    ]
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

fn describe(agent: &Agent, stimulus: &Stimulus) -> String {
    let distance = stimulus.position.distance(agent.pose.position);
    match (stimulus.sense, stimulus.source) {
        (Sense::Hearing, source) => {
            let kind = stimulus.noise.as_ref().map_or("a noise".into(), |(name, _)| format!("\"{name}\""));
            let (maker, way) = (source.map_or("", |_| " from {}"), stimulus.opening.map_or("", |_| ", round a corner"));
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
