extends RefCounted
## What the command line, or the menu, asks for.

enum Role { NONE, ALONE, HOST, SERVER, CLIENT }

const USAGE: String = """usage: godot --path PROJECT -- [ROLE] [OPTION]...

  --alone MAP    play with no network. A manifest's path does the same
  --host MAP     play, and let others join
  --server MAP   only let others join; give Godot --headless
  --join ADDRESS

  --bots N  --name TEXT  --port N  --listen IP  --maps DIR  --seed N

MAP is <game>/<map>, from res://maps or from --maps."""
const ROLES: Dictionary[String, Role] = {
	"--alone": Role.ALONE,
	"--host": Role.HOST,
	"--server": Role.SERVER,
	"--join": Role.CLIENT,
}
const LARGEST: Dictionary[String, int] = {"--bots": 63, "--port": 65535, "--seed": 1 << 62}

var role: Role = Role.NONE
## A map's name or a manifest's path, or for a client the server's address.
var target: String
var bots: int = 0
var player_name: String = ""
var port: int = 27777
var listen: String = "*"
var maps: String = "res://maps"
var map_seed: int = randi()


## Returns what is wrong with them, or nothing.
func read(arguments: PackedStringArray) -> String:
	var left: Array = Array(arguments)
	while left:
		var flag: String = left.pop_front()
		if flag.ends_with(".manifest.json"):
			role = Role.ALONE
			target = flag
			continue
		var value: String = left.pop_front() if left else ""
		var fault: String = _take(flag, value)
		if fault:
			return "%s: %s\n\n%s" % [flag, fault, USAGE]
	return ""


func _take(flag: String, value: String) -> String:
	var number: int = value.to_int() if value.is_valid_int() else -1
	if flag in LARGEST and (number < 0 or number > LARGEST[flag]):
		return "it needs a number from 0 to %d" % LARGEST[flag]
	match flag:
		"--bots":
			bots = number
		"--port":
			port = number
		"--seed":
			map_seed = number
		"--name":
			player_name = value
		"--listen":
			listen = value
		"--maps":
			maps = value
		_ when flag in ROLES:
			role = ROLES[flag]
			target = value
		_:
			return "no such option"
	if flag == "--listen" and not value.is_valid_ip_address():
		return "it needs an IP address"
	return "" if value else "it needs a value"
