extends Node3D
## An art pack's animated character. It is used as `character.gd` is.

const Paint := preload("paint.gd")
const Stance := preload("stance.gd")
## In their own heights a second: they stand below the first, run above the second, and are in the
## air while they rise or fall faster than the third.
const WALKS: float = 0.3
const RUNS: float = 2.2
const JUMPS: float = 1.5
const FADE_SECONDS: float = 0.15
## What is played instead of a motion that the pack lacks.
const INSTEAD: Dictionary[String, String] = {
	"run": "walk",
	"walk": "run",
	"jump": "run",
	"crouch_walk": "walk",
}

var _animations: Dictionary
var _body: Node3D
var _paint: Paint
var _player: AnimationPlayer
var _skeleton: Skeleton3D
var _hand_bone: int = -1
var _size: float = 1.0
var _playing: String


## The scene of the file in `DotMapWorld.pack_character()`. Null if that cannot be read.
static func read(character: Dictionary) -> PackedScene:
	var path: String = character.file
	var document: GLTFDocument = GLTFDocument.new()
	var state: GLTFState = GLTFState.new()
	state.handle_binary_image = GLTFState.HANDLE_BINARY_EMBED_AS_UNCOMPRESSED
	if document.append_from_buffer(FileAccess.get_file_as_bytes(path), "", state) != OK:
		push_error("%s: not a valid glb, so the built-in character is drawn" % path)
		return null
	var body: Node = document.generate_scene(state)
	var scene: PackedScene = PackedScene.new()
	scene.pack(body)
	body.free()
	return scene


## Call it once this is in the tree.
func build(scene: PackedScene, character: Dictionary) -> void:
	_animations = character.animations
	_body = scene.instantiate()
	add_child(_body)
	_paint = Paint.new(_body, str(character.side_material))
	var bounds: AABB = _bounds()
	_size = maxf(bounds.size.y, 0.001)
	_body.position.y -= bounds.position.y
	_body.rotation.y = character.turn + PI / 2.0
	for player: AnimationPlayer in _body.find_children("*", "AnimationPlayer", true, false):
		_player = player
	for skeleton: Skeleton3D in _body.find_children("*", "Skeleton3D", true, false):
		if skeleton.find_bone(str(character.hand)) >= 0:
			_skeleton = skeleton
			_hand_bone = skeleton.find_bone(str(character.hand))


func pose(stance: Stance, _delta: float) -> void:
	_paint.show_in(stance.color, stance.light)
	var motion: String = _motion_of(stance)
	_play(motion)
	# What the pack has no animation for is done to the whole figure.
	var is_lacking: bool = motion not in _animations
	scale = Vector3.ONE * stance.height / _size
	if is_lacking and motion.begins_with("crouch"):
		scale.y *= 1.0 - 0.5 * stance.crouch
	rotation.x = -0.25 if stance.posture == "hunched" else 0.0
	if is_lacking and motion == "dead":
		rotation.x = PI / 2.0


func hand_position() -> Vector3:
	if _skeleton:
		return _skeleton.global_transform * _skeleton.get_bone_global_pose(_hand_bone).origin
	return to_global(Vector3(0.14, 0.65, -0.25) * _size)


func _bounds() -> AABB:
	var whole: AABB
	for mesh: MeshInstance3D in _body.find_children("*", "MeshInstance3D", true, false):
		var box: AABB = global_transform.affine_inverse() * mesh.global_transform * mesh.get_aabb()
		whole = whole.merge(box) if whole.has_surface() else box
	return whole


func _motion_of(stance: Stance) -> String:
	var is_still: bool = stance.level_speed() < WALKS
	if stance.posture == "lying":
		return "dead"
	if stance.crouch > 0.4:
		return "crouch" if is_still else "crouch_walk"
	if absf(stance.velocity.y) > JUMPS:
		return "jump"
	if is_still:
		return "aim" if stance.is_armed else "idle"
	return "walk" if stance.level_speed() < RUNS else "run"


func _play(motion: String) -> void:
	var instead: String = _animations.get(INSTEAD.get(motion), _animations.get("idle", ""))
	var clip: String = _animations.get(motion, instead)
	if _player == null or clip == _playing or not _player.has_animation(clip):
		return
	_playing = clip
	var is_looped: bool = motion != "dead" or motion not in _animations
	_player.get_animation(clip).loop_mode = (
		Animation.LOOP_LINEAR if is_looped else Animation.LOOP_NONE
	)
	_player.play(clip, FADE_SECONDS)
