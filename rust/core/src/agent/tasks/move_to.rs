//! `MoveTo` and `MoveDirectly`.

use crate::agent::nodes::{Compiled, node_classes};
use crate::agent::{Agent, engagement, movement};
use crate::behavior::tree::{Branch, Outcome, Status, Task};
use crate::behavior::{NodeSource, Operand};
use crate::blackboard::{Key, Value};
use crate::locomotion::{Followed, MoveId, MoveRequest, MoveStatus};

/// How often a move toward an object reads where that now is.
const FOLLOW_INTERVAL: f64 = 0.2;

node_classes! {
    Task:
    /// Follows a path to a place, even as that changes. It fails if it does not arrive.
    MoveTo {
        /// The key that holds a position or a node.
        key: PlaceKey = "target_location";
        /// How near is near enough. Above 0, it is at least arm's length.
        distance: Metres = 0.0;
        /// A key to read `distance` from.
        distance_key: NumberKey = "";
        /// How fast. 0 is the state's own speed.
        speed: Speed = 0.0;
        /// A key to read `speed` from.
        speed_key: NumberKey = "";
        /// A key that holds a place to keep facing on the way.
        face_key: PlaceKey = "";
        /// Whether `distance` is the gap between the body's surface and the target's, if the place is the target's.
        between_surfaces: Switch = false;
    } => |node| compile(node, false);

    /// Goes straight to a place, with no path. It fails if it does not arrive.
    MoveDirectly {
        /// The key that holds a position or a node.
        key: PlaceKey = "target_location";
        /// How near is near enough. Above 0, it is at least arm's length.
        distance: Metres = 0.0;
        /// A key to read `distance` from.
        distance_key: NumberKey = "";
        /// How fast. 0 is the state's own speed.
        speed: Speed = 0.0;
        /// A key to read `speed` from.
        speed_key: NumberKey = "";
        /// A key that holds a place to keep facing on the way.
        face_key: PlaceKey = "";
    } => |node| compile(node, true);
}

#[derive(Debug)]
struct MoveTo {
    goal: Key,
    within: Operand,
    speed: Operand,
    face: Option<Key>,
    is_direct: bool,
    is_between_surfaces: bool,
}

fn compile(node: &NodeSource, is_direct: bool) -> Compiled {
    let (goal, within, speed) = (node.key("key")?, node.operand("distance")?, node.operand("speed")?);
    Ok(Branch::task(MoveTo {
        goal,
        within,
        speed,
        face: node.optional_key("face_key"),
        is_direct,
        is_between_surfaces: !is_direct && node.switch("between_surfaces"),
    }))
}

impl Task<Agent> for MoveTo {
    type State = MoveId;

    fn enter(&self, agent: &mut Agent) -> MoveId {
        let Some(goal) = agent.place(self.goal) else { return MoveId::default() };
        let (within, speed) = (self.within.number(agent), self.speed.number(agent));
        let object = movement::object_in(agent, self.goal);
        let is_target = object.is_some() && object == agent.target();
        let within = match within > 0.0 {
            _ if self.is_between_surfaces && is_target => engagement::distance_for_gap(agent, goal, within),
            true => within.max(agent.config.arms_length()),
            false => 0.0,
        };
        let request = MoveRequest {
            goal,
            within,
            speed: (speed > 0.0).then_some(speed),
            is_direct: self.is_direct,
            is_exact: false,
            leader: object.map(|object| Followed { object, is_target }),
        };
        movement::start_move(agent, request)
    }

    fn tick(&self, id: &mut MoveId, agent: &mut Agent) -> Status {
        let Some(goal) = agent.place(self.goal) else { return Status::FAILURE };
        let status = agent.locomotion.move_status(*id);
        if status != MoveStatus::UnderWay {
            return status.for_task();
        }
        agent.locomotion.redirect_move(goal, self.face.and_then(|key| agent.place(key)));
        // A key does not change when the object in it moves.
        let holds_object = |key| matches!(agent.blackboard.get(key), Value::Object(_));
        match holds_object(self.goal) || self.face.is_some_and(holds_object) {
            true => Status::Running(agent.now + FOLLOW_INTERVAL),
            false => Status::ASLEEP,
        }
    }

    fn exit(&self, id: &MoveId, agent: &mut Agent, _: Outcome) {
        agent.locomotion.release_move(*id);
    }

    fn observed_keys(&self) -> Vec<Key> {
        self.face.into_iter().chain([self.goal]).collect()
    }
}
