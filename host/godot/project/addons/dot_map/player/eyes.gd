extends Camera3D
## Puts the camera in the body's eyes, behind a body, at one of the map's cameras, or in flight.

const Actions := preload("actions.gd")
const Ancestry := preload("../ancestry.gd")
const STEEPEST: float = 1.55

## In metres, for a camera behind a body.
@export var behind: float = 2.0
@export var above: float = 0.35
@export var clearance: float = 0.2
## In metres a second, for the dead who may fly.
@export var flight_speed: float = 12.0

## It looks out of the player's own living body.
var is_first_person: bool = false

var _is_alive: bool = true
## The pitch and yaw of the dead, who have no body to turn.
var _free_look: Vector2

@onready var _map: DotMapWorld = Ancestry.map_of(self)


## To the right and down, by radians.
func turn(by: Vector2) -> void:
	if _is_alive:
		_map.turn(by)
	else:
		_free_look = Vector2(clampf(_free_look.x - by.y, -STEEPEST, STEEPEST), _free_look.y - by.x)


func _process(delta: float) -> void:
	var body: Dictionary = _map.own_body()
	var state: Dictionary = _map.state_of(_map.get_viewer())
	is_first_person = false
	if body.is_empty() or state.is_empty():
		return
	var eyes: Transform3D = body.eyes
	if _is_alive:
		var angles: Vector3 = eyes.basis.get_euler()
		_free_look = Vector2(angles.x, angles.y)
	_is_alive = state.alive
	if not _is_alive:
		eyes.basis = Basis.from_euler(Vector3(_free_look.x, _free_look.y, 0.0))

	var own: Dictionary = _map.own_state()
	var appearance: Dictionary = state.get("appearance", {})
	var camera: int = state.camera
	var watched: int = own.watching
	var watched_state: Dictionary = _map.state_of(watched)
	if _map.state_of(camera):
		global_transform = _map.shown_transform(camera)
	elif watched_state.has("eye_height"):
		eyes.origin = _map.shown_transform(watched).origin
		eyes.origin.y += watched_state.eye_height
		_follow(eyes, watched_state)
	elif own.flies:
		_fly(eyes.basis, delta)
	elif _is_alive and appearance.get("kind") == "prop":
		# A player who wears a prop must see how it stands.
		_follow(eyes, state)
	else:
		global_transform = eyes
		is_first_person = _is_alive


## Along the line of sight, as far back as the walls allow.
func _follow(eyes: Transform3D, followed: Dictionary) -> void:
	var width: float = followed.width
	var wanted: Vector3 = eyes * Vector3(0.0, above, behind + width)
	var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(
		eyes.origin, wanted, _map.shot_layers
	)
	var hit: Dictionary = get_world_3d().direct_space_state.intersect_ray(ray)
	if hit:
		wanted = hit.position + hit.normal * clearance
	global_transform = Transform3D(eyes.basis, wanted)


func _fly(look: Basis, delta: float) -> void:
	global_basis = look
	if not Actions.is_typing(self):
		var steering: Vector2 = Actions.steering()
		var rise: Vector3 = Vector3.UP * Input.get_axis(&"crouch", &"jump")
		var wish: Vector3 = look * Vector3(steering.x, 0.0, -steering.y) + rise
		global_position += wish.limit_length() * flight_speed * delta
