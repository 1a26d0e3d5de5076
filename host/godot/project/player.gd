extends CharacterBody3D
## A game's own first-person controller, on Godot's physics, with the sizes and speeds that the map
## was made for. Its origin is at its feet.

const Actions := preload("res://addons/dot_map/player/actions.gd")
const MOUSE_TURN: float = 0.0022
const CLIMB_SHARE: float = 0.7
const SWIM_SHARE: float = 0.7
const CROUCH_SHARE: float = 0.35
const SHOT_DAMAGE: float = 25.0
const SHOT_RANGE: float = 150.0

var id: int = DotMapWorld.NOBODY
var eyes: Camera3D = Camera3D.new()

var _map: DotMapWorld
var _sizes: Dictionary[String, float] = {}
var _hull: CylinderShape3D = CylinderShape3D.new()
var _collider: CollisionShape3D = CollisionShape3D.new()
var _is_crouched: bool = false
var _is_shooting: bool = false
var _has_jumped: bool = false
## The game has given it a size of its own, with which it cannot crouch.
var _is_resized: bool = false


func _init(map: DotMapWorld) -> void:
	_map = map
	_sizes.assign(map.movement())
	Actions.add_missing()
	_collider.shape = _hull
	floor_snap_length = _sizes.step
	floor_max_angle = acos(0.7)
	collision_layer = map.shot_layers
	collision_mask = map.player_layers
	add_child(_collider)
	add_child(eyes)
	_set_crouched(false)


func _unhandled_input(event: InputEvent) -> void:
	var is_captured: bool = Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	var motion: InputEventMouseMotion = event as InputEventMouseMotion
	if motion and is_captured:
		rotate_y(-motion.screen_relative.x * MOUSE_TURN)
		var pitch: float = eyes.rotation.x - motion.screen_relative.y * MOUSE_TURN
		eyes.rotation.x = clampf(pitch, -1.55, 1.55)
	elif event is InputEventMouseButton and event.is_pressed():
		_is_shooting = is_captured and event.is_action(&"attack")
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed(&"ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


## Once in each physics tick, before the map advances.
func move(delta: float) -> void:
	var state: Dictionary = _map.state_of(id)
	_sizes.assign(_map.movement())
	var can_act: bool = state.alive and not state.frozen
	var steering: Vector2 = Input.get_vector(&"left", &"right", &"forward", &"back")
	var can_jump: bool = state.alive and not state.buttons_frozen
	var is_jumping: bool = can_jump and Input.is_action_pressed(&"jump")
	var speed_scale: float = state.speed_scale
	var gravity_scale: float = state.gravity_scale
	var run_speed: float = state.run_speed
	collision_layer = _map.shot_layers if state.alive else 0
	_fit(state)
	_act(steering, "weapon" in state)

	var wish: Vector3 = Vector3(steering.x, 0.0, steering.y) * run_speed * speed_scale
	wish *= float(can_act) * (CROUCH_SHARE if _is_crouched else 1.0)
	if _is_at_ladder() and not is_jumping and (steering.y < 0.0 or not is_on_floor()):
		var up: float = 1.0 if eyes.rotation.x > -0.6 else -1.0
		velocity = (global_basis * wish * 0.5 + Vector3.UP * -wish.z * up) * CLIMB_SHARE
	elif state.water_level >= 2:
		var rise: float = _sizes.jump_speed if is_jumping else -0.5
		var stroke: Vector3 = eyes.global_basis * wish * SWIM_SHARE + Vector3.UP * rise
		velocity = velocity.lerp(stroke, minf(6.0 * delta, 1.0))
	else:
		_walk(global_basis * wish, is_jumping, delta)
		velocity.y -= _sizes.gravity * gravity_scale * delta
	move_and_slide()


## Friction and acceleration as the original has them, so that strafing in the air gains speed.
func _walk(wish: Vector3, is_jumping: bool, delta: float) -> void:
	var level: Vector3 = velocity.slide(Vector3.UP)
	var takes_off: bool = is_on_floor() and is_jumping and (_sizes.auto_jump > 0.0 or not _has_jumped)
	_has_jumped = is_jumping and (_has_jumped or takes_off)
	var is_running: bool = is_on_floor() and not takes_off
	if is_running:
		var loss: float = maxf(level.length(), _sizes.stop_speed) * _sizes.friction * delta
		level = level.move_toward(Vector3.ZERO, loss)
	var wanted: float = wish.length() if is_running else minf(wish.length(), _sizes.air_control)
	var rate: float = _sizes.accelerate if is_running else _sizes.air_accelerate
	var lacking: float = wanted - level.dot(wish.normalized())
	level += wish.normalized() * clampf(lacking, 0.0, rate * wish.length() * delta)
	velocity = level + Vector3.UP * (_sizes.jump_speed if takes_off else velocity.y)
	if is_running and wish != Vector3.ZERO:
		_climb_step(wish * delta)


## A character does not climb stairs by itself.
func _climb_step(ahead: Vector3) -> void:
	var hit: KinematicCollision3D = KinematicCollision3D.new()
	if not test_move(global_transform, ahead, hit) or hit.get_angle() < floor_max_angle:
		return
	var rise: Vector3 = Vector3.UP * (_sizes.step + 0.01)
	var raised: Transform3D = global_transform.translated(rise)
	if test_move(global_transform, rise) or test_move(raised, ahead):
		return
	if test_move(raised.translated(ahead), -rise, hit) and hit.get_angle() < floor_max_angle:
		global_position += rise + ahead + hit.get_travel()


## A game's weapons are the map's to fire. Without any, this has one gun of its own.
func _act(steering: Vector2, is_armed: bool) -> void:
	var buttons: int = Actions.buttons() & ~DotMapWorld.BUTTON_CROUCH
	buttons |= DotMapWorld.BUTTON_CROUCH * int(_is_crouched)
	_map.set_input(id, buttons, Vector2(steering.x, -steering.y))
	if _is_shooting and not is_armed:
		_shoot()
	_is_shooting = false


func _shoot() -> void:
	var from: Vector3 = eyes.global_position
	var to: Vector3 = from - eyes.global_basis.z * SHOT_RANGE
	var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(from, to)
	ray.collision_mask = _map.shot_layers
	ray.exclude = [get_rid()]
	var struck: Node = get_world_3d().direct_space_state.intersect_ray(ray).get("collider")
	_map.damage(_map.entity_of(struck), SHOT_DAMAGE, DotMapWorld.DAMAGE_BULLET, id)


func _fit(state: Dictionary) -> void:
	if state.resized:
		_is_crouched = false
		_hull.radius = state.width / 2.0
		_hull.height = state.height
		_collider.position.y = _hull.height / 2.0
		eyes.position.y = state.eye_height
	elif _is_resized:
		_set_crouched(false)
	else:
		_crouch(Input.is_action_pressed(&"crouch"))
	_is_resized = state.resized


## In the air it pulls up its feet, which is how a crouch-jump gains height.
func _crouch(is_wanted: bool) -> void:
	var gain: Vector3 = Vector3.UP * (_sizes.height - _sizes.crouched_height)
	if is_wanted and not _is_crouched:
		_set_crouched(true)
		global_position += Vector3.ZERO if is_on_floor() else gain
	elif _is_crouched and not is_wanted and not test_move(global_transform, gain):
		_set_crouched(false)


func _set_crouched(is_crouched: bool) -> void:
	_is_crouched = is_crouched
	_hull.radius = _sizes.width / 2.0
	_hull.height = _sizes.crouched_height if is_crouched else _sizes.height
	_collider.position.y = _hull.height / 2.0
	eyes.position.y = _sizes.crouched_eye_height if is_crouched else _sizes.eye_height


func _is_at_ladder() -> bool:
	var corner: Vector3 = global_position - Vector3(_hull.radius, 0.0, _hull.radius)
	var size: Vector3 = Vector3(2.0 * _hull.radius, _hull.height, 2.0 * _hull.radius)
	var reach: AABB = AABB(corner, size).grow(0.05)
	return _map.ladder_boxes().any(func(ladder: AABB) -> bool: return ladder.intersects(reach))
