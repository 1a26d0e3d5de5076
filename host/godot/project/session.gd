extends Node
## One game on one map, and the network that carries it. It knows nothing of the game's rules.
##
## A server offers its map to whoever connects. A client that has the same one loads it, and enters.
## From then on this only carries bytes between `apply_request` and `apply_update`.

signal began
## `why` is empty if the player has chosen to leave.
signal ended(why: String)

const Catalog := preload("catalog.gd")
const Options := preload("options.gd")
const PLAYER_SCENE: PackedScene = preload("res://addons/dot_map/player/player.tscn")
## The original's. Jumps and the bot's routes are measured at this rate.
const TICK_RATE: float = 1.0 / 0.015
const MOST_PLAYERS: int = 64
const SERVER: int = MultiplayerPeer.TARGET_PEER_SERVER
## A client answers nothing while it loads a map. It is dropped if it has not entered by then.
const LOADING_SECONDS: int = 60
const ID_FILE: String = "user://player_id.txt"

var catalog: Catalog
## Null while no game runs.
var map: DotMapWorld

var _options: Options
## On a server: the name and digest of its map, and each peer's player.
var _offered: PackedStringArray
var _players: Dictionary[int, int] = {}


func _ready() -> void:
	(multiplayer as SceneMultiplayer).server_relay = false
	multiplayer.peer_connected.connect(_on_peer_connected)
	multiplayer.peer_disconnected.connect(_on_peer_disconnected)
	multiplayer.connection_failed.connect(end.bind("No server answers there."), CONNECT_DEFERRED)
	multiplayer.server_disconnected.connect(end.bind("The server has gone."), CONNECT_DEFERRED)


func _exit_tree() -> void:
	_disconnect()


## A server's map stands still while nobody is on it.
func _process(delta: float) -> void:
	if map and (_options.role != Options.Role.SERVER or _players):
		map.advance_time(delta)


func start(options: Options) -> void:
	_clear()
	_options = options
	var fault: String = _join() if options.role == Options.Role.CLIENT else _serve()
	if fault:
		end(fault)


func end(why: String) -> void:
	_clear()
	ended.emit(why)


func _disconnect() -> void:
	multiplayer.multiplayer_peer.close()
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func _clear() -> void:
	_disconnect()
	_players.clear()
	if map:
		remove_child(map)
		map.queue_free()
		map = null


## This and the next two return what has gone wrong, or nothing.
func _serve() -> String:
	var fault: String = _load(_options.target)
	if fault:
		return fault
	if _options.role != Options.Role.ALONE:
		var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
		peer.set_bind_ip(_options.listen)
		if peer.create_server(_options.port, MOST_PLAYERS - _options.bots) != OK:
			return "Port %d cannot be used. Does another server have it?" % _options.port
		multiplayer.multiplayer_peer = peer
		_offered = [_options.target, catalog.digest(_options.target)]
		print("%s is running on port %d" % [_options.target, peer.host.get_local_port()])
	if _options.role != Options.Role.SERVER:
		map.play_here(_options.player_name, "person:" + _own_id())
	began.emit()
	return ""


func _join() -> String:
	var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
	if peer.create_client(_options.target, _options.port) != OK:
		return "%s is not an address that can be reached." % _options.target
	multiplayer.multiplayer_peer = peer
	return ""


func _load(map_name: String) -> String:
	if map_name not in catalog.paths:
		return "There is no map %s in %s." % [map_name.strip_escapes(), _options.maps]
	var has_player: bool = _options.role != Options.Role.SERVER
	map = DotMapWorld.new()
	map.is_authority = _options.role != Options.Role.CLIENT
	map.tick_rate = TICK_RATE
	map.seed = _options.map_seed
	map.bots = _options.bots
	map.kept_file = "user://kept/%s.json" % map_name
	map.draws_effects = has_player
	add_child(map)
	if has_player:
		map.add_child(PLAYER_SCENE.instantiate())
	return "" if map.load_manifest(catalog.paths[map_name]) == OK else map.get_error_message()


## By this a game knows a person again, for their best times.
func _own_id() -> String:
	if not FileAccess.file_exists(ID_FILE):
		var fresh: String = Crypto.new().generate_random_bytes(16).hex_encode()
		FileAccess.open(ID_FILE, FileAccess.WRITE).store_string(fresh)
	return FileAccess.get_file_as_string(ID_FILE)


func _on_peer_connected(peer: int) -> void:
	_line_to(peer).set_timeout(0, LOADING_SECONDS * 1000, LOADING_SECONDS * 1000)
	if multiplayer.is_server():
		_offer.rpc_id(peer, _offered[0], _offered[1])
		get_tree().create_timer(LOADING_SECONDS).timeout.connect(_drop_unless_playing.bind(peer))


func _on_peer_disconnected(peer: int) -> void:
	if peer in _players:
		print("peer %d has left" % peer)
		map.remove_player(_players[peer])
		_players.erase(peer)


func _drop_unless_playing(peer: int) -> void:
	if peer in multiplayer.get_peers() and peer not in _players:
		_line_to(peer).peer_disconnect()


func _line_to(peer: int) -> ENetPacketPeer:
	return (multiplayer.multiplayer_peer as ENetMultiplayerPeer).get_peer(peer)


func _is_open(peer: int) -> bool:
	return (
		peer in multiplayer.get_peers()
		and _line_to(peer).get_state() == ENetPacketPeer.STATE_CONNECTED
	)


func _send_update(bytes: PackedByteArray, peer: int) -> void:
	if _is_open(peer):
		_update.rpc_id(peer, bytes)


func _send_request(bytes: PackedByteArray) -> void:
	if _is_open(SERVER):
		_request.rpc_id(SERVER, bytes)


@rpc("authority", "reliable")
func _offer(map_name: String, digest: String) -> void:
	if map:
		return
	var fault: String = _load(map_name)
	if not fault and catalog.digest(map_name) != digest:
		fault = "The server has another version of %s." % map_name
	if fault:
		end.call_deferred(fault)
		return
	map.play_through(_send_request)
	_enter.rpc_id(SERVER, _options.player_name, _own_id())
	_line_to(SERVER).set_timeout(0, 0, 0)
	began.emit()


@rpc("any_peer", "reliable")
func _enter(player_name: String, id: String) -> void:
	var peer: int = multiplayer.get_remote_sender_id()
	if multiplayer.is_server() and peer not in _players:
		var send: Callable = _send_update.bind(peer)
		_players[peer] = map.add_remote_player(send, player_name, "person:" + id.left(64))
		_line_to(peer).set_timeout(0, 0, 0)
		print("peer %d has joined as %s" % [peer, player_name.left(24).strip_escapes()])


@rpc("any_peer", "reliable")
func _request(bytes: PackedByteArray) -> void:
	var peer: int = multiplayer.get_remote_sender_id()
	if peer in _players and _is_open(peer) and map.apply_request(_players[peer], bytes) != OK:
		printerr("a client was dropped: ", map.get_error_message())
		_line_to(peer).peer_disconnect()


@rpc("authority", "reliable")
func _update(bytes: PackedByteArray) -> void:
	if map and map.apply_update(bytes) != OK:
		end.call_deferred(map.get_error_message())
