//! The whole save, and the part of it that belongs to nodes.

use super::*;

/// 0 is the node that was saved. Any other is an index into [`Save::nodes`], plus 1.
pub type NodeId = u32;
/// The three axes and the origin of a global transform.
pub type Transform = [Vector; 4];

records! {
    /// Everything after the header.
    Save {
        /// Each comes after its parent.
        1 nodes: Vec<Node>,
        /// The node that each [`Object`] is, if it was one in the tree.
        2 objects: Vec<Option<NodeId>>,
        /// What each [`Value::Engine`] holds.
        3 values: Vec<Datum>,
        4 scenes: Vec<Scene>,
        5 passages: Vec<Passage>,
        6 smart_objects: Vec<SmartObject>,
        /// The time of day on each clock, in hours.
        7 clocks: Vec<(NodeId, f64)>,
        8 zones: Vec<Zone>,
        /// The body of each target that has a disguise, or began with one, and what it wears.
        9 disguises: Vec<(NodeId, String)>,
        /// The body of each target that is not unnoticed, and its status. It holds until the next tick works that out.
        10 statuses: Vec<(NodeId, u8)>,
    }

    /// A door, a ladder or a lift.
    Passage {
        1 node: NodeId,
        /// For a door, 0 when closed, and 1 or -1 when open. For a lift, from 0 at its first stop to 1 at its second.
        2 position: f32,
        3 target: f32,
        /// Who last opened or closed a door.
        4 user: Option<NodeId>,
        /// Whether a guard has opened a door, so that it closes behind them.
        5 closes_itself: bool,
        6 idle_time: f32,
        7 blocked_time: f32,
        /// Whether a door is locked, or a ladder or a lift is not enabled, if that is not as the scene made it.
        8 is_barred: Option<bool>,
    }

    /// One step of a path from the node that was saved.
    Node {
        1 parent: NodeId,
        /// `..` for a step up.
        2 name: String,
        /// For a node that the game added, if its name may not be enough to find it by.
        3 spawn: Option<Spawn>,
    }

    /// What a spawned node is, and where it is among its siblings.
    Spawn {
        /// Checksums of its scene's UID and path, or else of its class and script. Any one identifies it.
        1 kind: Vec<u32>,
        /// How many siblings of that kind come before it.
        2 order: u32,
        /// How many there are, with itself.
        3 count: u32 = 1,
        /// A checksum of its instance ID and of the process, which finds the very same node while that exists.
        4 instance: u64,
    }

    /// The nodes and the simulation of one world.
    Scene {
        1 is_2d: bool,
        2 world: World,
        /// One for each of the world's agents.
        3 agent_nodes: Vec<AgentNodes>,
    }

    /// What the nodes of one agent hold.
    AgentNodes {
        /// Its agent, or else its first component.
        1 node: NodeId,
        2 has_agent: bool = true,
        3 body: Option<Body>,
        4 health: Option<f64>,
        /// The names of its variant, the most reliable first.
        5 variant: Vec<String>,
        /// Decides between variants that have the same names. Version 1 has nothing else.
        6 variant_index: Option<u32>,
        /// By the paths of the nodes in their trees.
        7 scripts: Vec<(String, Script)>,
        8 settings: Settings,
        /// Its settings at its first tick, if play has changed them since.
        9 start_settings: Option<Settings>,
        /// Those that its nodes were made with, if a spawner changed them before the first tick.
        10 scene_settings: Option<Settings>,
        /// Whether the origin of the settings is unknown, as in version 1.
        11 keeps_settings: bool,
        /// Where its body was at its first tick, if it has been given another post since.
        12 start: Option<Pose>,
        /// The position of the spawned scene that contains it.
        13 anchor: Vector,
        /// A checksum of its profile's path, which helps to tell spawned siblings apart.
        14 profile: u32,
        /// Whether an earlier load found that it was spawned, so that its post does not come from the scene.
        15 is_spawned: bool,
        /// Those that a ready-made enemy has in the air.
        16 projectiles: Vec<Projectile>,
    }

    /// A projectile in flight.
    Projectile {
        1 position: Vector,
        2 velocity: Vector,
        3 damage: f32,
        /// The seconds since it was fired.
        4 age: f32,
        /// Whom it was fired at.
        5 target: Option<NodeId>,
    }

    /// The properties that both a designer and play may set.
    Settings {
        1 max_health: f64 = 100.0,
        2 is_active: bool = true,
        3 patrol_path: Option<NodeId>,
        4 waypoint_graph: Option<NodeId>,
        5 home: Option<Vector>,
        6 squad: Option<String>,
        /// A bit for each sense that is switched off, by its number.
        7 disabled_senses: u32,
        /// The lengths of the body's axes.
        8 scale: Vector = Vector([1.0; 3]),
    }

    /// Where a body is, and how it is moving.
    Body {
        1 transform: Transform,
        /// Only for an agent that has turned in place of its body.
        2 swivel: Option<Transform>,
        3 velocity: Vector,
        /// Only for a body that is falling or being thrown.
        4 momentum: Option<Momentum>,
    }

    /// The velocity that a motor keeps from tick to tick.
    Momentum {
        1 velocity: Vector,
        2 is_thrown: bool,
        3 is_falling: bool,
        /// Whether the velocity is that of a link.
        4 is_carried: bool,
    }

    /// The engine's side of a script node or a subtree.
    Script {
        1 is_entered: bool,
        /// The child that is running.
        2 index: u32,
        3 subtree: TreeState,
        4 variables: Vec<(String, Datum)>,
    }
}

/// Any value of the engine's, as data that names no class and no script.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Datum {
    /// As `var_to_bytes()` writes a value with no object in it.
    Plain(#[serde(with = "serde_bytes")] Vec<u8>),
    Node(NodeId),
    /// By its file. It is found again only if the game has it loaded.
    Resource(String),
    Array(Vec<Datum>),
    Dictionary(Vec<(Datum, Datum)>),
    /// Any other object, a callable or a signal.
    Lost,
}

impl Save {
    /// Whether its tables agree with each other.
    pub(in crate::save) fn is_valid(&self) -> bool {
        let is_whole = |scene: &Scene| {
            scene.agent_nodes.len() == scene.world.agents.len()
                && scene.agent_nodes.iter().all(|record| record.node as usize <= self.nodes.len())
        };
        self.nodes.iter().enumerate().all(|(index, node)| node.parent as usize <= index)
            && self.scenes.iter().all(is_whole)
    }
}
