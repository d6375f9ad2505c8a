//! What squadmates settle between them: who checks on a noise, and who speaks.

use glam::Vec3;

use super::{ActorKey, Simulation};
use crate::Squad;
use crate::bark::Bark;
use crate::event::Event;
use crate::search::Role;
use crate::state::State;

/// One who is going this near to a noise is checking on it.
const SAME_NOISE: f32 = 6.0;
/// Guards in no named squad keep each other quiet only within this distance.
const EARSHOT: f32 = 30.0;
/// How long one bark has the floor, unless a more urgent one comes.
const BARK_TIME: f64 = 1.5;

#[derive(Clone, Debug)]
pub(super) struct Remark {
    pub speaker: ActorKey,
    squad: Squad,
    bark: Bark,
    position: Vec3,
    made_at: f64,
    /// Until when it is not made again.
    until: f64,
}

impl Simulation {
    /// Has one who has just been lured either go and look, or watch a squadmate do so.
    pub(super) fn send_one_to_check(&mut self, key: ActorKey) {
        let Some(place) = self.actors[key].lure() else { return };
        let actors = &self.actors;
        self.checkers.retain(|&other| {
            other != key && actors.get(other).is_some_and(|it| it.role() == Role::Searcher && it.lure().is_some())
        });
        let squad = actors[key].squad();
        let covers = |&other: &ActorKey| {
            actors[other].lure().is_some_and(|own| own.distance(place) < SAME_NOISE) && actors[other].is_in(&squad)
        };
        let is_covered = self.checkers.iter().any(covers);
        if self.actors[key].volunteer(is_covered) {
            self.checkers.push(key);
        }
    }

    /// Lets an actor say what it has to, unless its squad has lately said as much.
    pub(super) fn hear_out(&mut self, key: ActorKey) {
        let Some(bark) = self.actors[key].bark.take() else { return };
        let actor = &self.actors[key];
        let (position, now) = (actor.pose.position, self.now);
        let is_with = |squad: &Squad, place: Vec3| {
            (squad.1.is_some() || place.distance(position) < EARSHOT) && actor.is_in(squad)
        };
        // What the guards of an unloaded level said silences nobody.
        self.remarks.retain(|remark| {
            now < remark.until.max(remark.made_at + BARK_TIME) && self.actors.contains_key(remark.speaker)
        });
        let forestalls = |remark: &Remark| {
            (if remark.bark == bark {
                now < remark.until
            } else {
                remark.bark > bark && now < remark.made_at + BARK_TIME
            }) && is_with(&remark.squad, remark.position)
        };
        // The last to give up sounds the all-clear.
        let is_early = || {
            let squad = actor.squad();
            self.actors.values().any(|other| {
                other.state() == State::Searching && other.is_in(&squad) && is_with(&squad, other.pose.position)
            })
        };
        if !(self.remarks.iter().any(forestalls) || bark == Bark::AllClear && is_early()) {
            let until = now + f64::from(actor.setup().profile.bark_interval);
            self.remarks.push(Remark { speaker: key, squad: actor.squad(), bark, position, made_at: now, until });
            self.actors[key].emit(Event::Barked(bark));
        }
    }
}

crate::save::persist! {
    Remark as RecentBark { speaker, squad, bark, position }
        + world_times { made_at, until }
}
