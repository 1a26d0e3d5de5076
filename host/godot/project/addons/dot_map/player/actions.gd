extends RefCounted
## The input actions that the addon reads. A project that defines one keeps its own keys for it.

const KEYS: Dictionary[StringName, Key] = {
	&"forward": KEY_W,
	&"back": KEY_S,
	&"left": KEY_A,
	&"right": KEY_D,
	&"jump": KEY_SPACE,
	&"crouch": KEY_C,
	&"use": KEY_E,
	&"reload": KEY_R,
	&"respawn": KEY_R,
	&"drop": KEY_G,
	&"scores": KEY_TAB,
	&"chat": KEY_ENTER,
}
const MOUSE_BUTTONS: Dictionary[StringName, MouseButton] = {
	&"attack": MOUSE_BUTTON_LEFT,
	&"attack2": MOUSE_BUTTON_RIGHT,
	&"next_weapon": MOUSE_BUTTON_WHEEL_DOWN,
	&"previous_weapon": MOUSE_BUTTON_WHEEL_UP,
}
const BUTTONS: Dictionary[StringName, int] = {
	&"jump": DotMapWorld.BUTTON_JUMP,
	&"crouch": DotMapWorld.BUTTON_CROUCH,
	&"use": DotMapWorld.BUTTON_USE,
	&"attack": DotMapWorld.BUTTON_ATTACK,
	&"attack2": DotMapWorld.BUTTON_ATTACK2,
	&"reload": DotMapWorld.BUTTON_RELOAD,
	&"drop": DotMapWorld.BUTTON_DROP,
}


static func add_missing() -> void:
	for action: StringName in KEYS:
		var key: InputEventKey = InputEventKey.new()
		key.physical_keycode = KEYS[action]
		_add(action, key)
	for action: StringName in MOUSE_BUTTONS:
		var button: InputEventMouseButton = InputEventMouseButton.new()
		button.button_index = MOUSE_BUTTONS[action]
		_add(action, button)


## As `DotMapWorld.BUTTON_*` bits. A tap that is shorter than a frame counts.
static func buttons() -> int:
	var bits: int = 0
	for action: StringName in BUTTONS:
		if Input.is_action_pressed(action) or Input.is_action_just_pressed(action):
			bits |= BUTTONS[action]
	return bits


## Right and forward. Two keys at once count fully, as they do in the original.
static func steering() -> Vector2:
	return Vector2(Input.get_axis(&"left", &"right"), Input.get_axis(&"back", &"forward"))


## The digit whose key has gone down, or -1.
static func digit(event: InputEvent) -> int:
	var key: InputEventKey = event as InputEventKey
	if key == null or not key.pressed or key.echo:
		return -1
	var number: int = key.physical_keycode - KEY_0
	return number if number >= 0 and number <= 9 else -1


static func is_typing(node: Node) -> bool:
	return node.get_viewport().gui_get_focus_owner() is LineEdit


static func _add(action: StringName, event: InputEvent) -> void:
	if not InputMap.has_action(action):
		InputMap.add_action(action)
		InputMap.action_add_event(action, event)
