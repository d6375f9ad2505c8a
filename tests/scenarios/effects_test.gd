extends "res://effects/comparison.gd"
## Each property in the inspector changes what happens.

const Animations := preload("res://effects/tables/animation.gd")
const Documents := preload("res://effects/tables/documents.gd")
const Feedback := preload("res://effects/tables/feedback.gd")
const Grids := preload("res://effects/tables/grids.gd")
const Network := preload("res://effects/tables/network.gd")
const Nodes := preload("res://effects/tables/nodes.gd")
const Objects := preload("res://effects/tables/objects.gd")
const Passages := preload("res://effects/tables/passages.gd")
const Profile := preload("res://effects/tables/profile.gd")
const Queries := preload("res://effects/tables/queries.gd")
const Social := preload("res://effects/tables/social.gd")
const Indicator := preload("res://effects/tables/status_indicator.gd")
const TreeFlow := preload("res://effects/tables/tree_flow.gd")
const TreeTasks := preload("res://effects/tables/tree_tasks.gd")
const Waypoints := preload("res://effects/tables/waypoints.gd")


func test_animation_3d():
	await check_effects(Animations, "3D")


func test_animation_2d():
	await check_effects(Animations, "2D")


func test_documents():
	await check_effects(Documents)


func test_feedback():
	await check_effects(Feedback)
	await check_effects(Feedback, "2D")


func test_grids():
	await check_effects(Grids, "2D")


func test_network():
	await check_effects(Network)
	await check_effects(Network, "2D")


func test_nodes_3d():
	await check_effects(Nodes, "3D")


func test_nodes_2d():
	await check_effects(Nodes, "2D")


func test_passages_3d():
	await check_effects(Passages, "3D")


func test_passages_2d():
	await check_effects(Passages, "2D")


func test_profile_3d():
	await check_effects(Profile, "3D")


func test_profile_2d():
	await check_effects(Profile, "2D")


func test_objects():
	await check_effects(Objects)


func test_objects_in_2d():
	await check_effects(Objects, "2D")


func test_queries():
	await check_effects(Queries)


func test_social():
	await check_effects(Social)


func test_social_in_2d():
	await check_effects(Social, "2D")


func test_status_indicator():
	await check_effects(Indicator)
	await check_effects(Indicator, "2D")


func test_tree_flow():
	await check_effects(TreeFlow)


func test_tree_tasks():
	await check_effects(TreeTasks)


func test_waypoints():
	allow_messages("no links join")
	allow_messages("has no navigation mesh")
	await check_effects(Waypoints)
	await check_effects(Waypoints, "2D")
