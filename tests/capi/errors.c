// Wrong arguments are errors with a message, and change nothing.

#include "check.h"

#define ARGUMENT(call, message) FAILS(call, DOTBSP_ERROR_ARGUMENT, message)
#define HANDLE(call) FAILS(call, DOTBSP_ERROR_HANDLE, message)

static const char *manifest;
static dotbsp_world *world;
static dotbsp_entity player;
static dotbsp_peer *peer;
static dotbsp_replica *replica;

// Valid arguments, for the calls in which another one is wrong.
static dotbsp_join join = {.size = sizeof join};
static dotbsp_command command = {.size = sizeof command};
static dotbsp_report report = {.size = sizeof report};
static dotbsp_damage damage = {.size = sizeof damage};
static dotbsp_motion motion = {.size = sizeof motion, .kind = DOTBSP_MOTION_IMPULSE};
static dotbsp_body body = {.size = sizeof body};
static dotbsp_clock now = {.size = sizeof now};
static dotbsp_entity_state state = {.size = sizeof state};
static dotbsp_figure figure = {.size = sizeof figure};
static uint8_t bytes[ROOM];
static size_t count;
static uint32_t flag;

static void check_is_no_world(dotbsp_world *wrong, const char *message) {
    dotbsp_entity entity;
    dotbsp_peer *other;
    HANDLE(dotbsp_world_add_peer(wrong, 0, &other));
    HANDLE(dotbsp_world_add_player(wrong, &join, &entity));
    HANDLE(dotbsp_world_advance(wrong, 1));
    HANDLE(dotbsp_world_apply_damage(wrong, &damage));
    HANDLE(dotbsp_world_apply_motion(wrong, &motion));
    HANDLE(dotbsp_world_ask_to_respawn(wrong, player, &flag));
    HANDLE(dotbsp_world_body(wrong, player, &body));
    HANDLE(dotbsp_world_clock(wrong, &now));
    HANDLE(dotbsp_world_command(wrong, player, &command));
    HANDLE(dotbsp_world_describe(wrong, 0, NULL, 0, &count));
    HANDLE(dotbsp_world_entities(wrong, NULL, NULL, 0, &count));
    HANDLE(dotbsp_world_entity(wrong, player, &state));
    HANDLE(dotbsp_world_free(wrong));
    HANDLE(dotbsp_world_hurt(wrong, &damage));
    HANDLE(dotbsp_world_regions(wrong, DOTBSP_REGION_WATER, NULL, 0, &count));
    HANDLE(dotbsp_world_remove_player(wrong, player));
    HANDLE(dotbsp_world_report(wrong, player, &report));
    HANDLE(dotbsp_world_respawn(wrong, player, NULL));
    HANDLE(dotbsp_world_restart_round(wrong));
    HANDLE(dotbsp_world_restore(wrong, bytes, 1));
    HANDLE(dotbsp_world_save(wrong, NULL, 0, &count));
    HANDLE(dotbsp_world_send_input(wrong, "door", "Open", NULL, 0));
    HANDLE(dotbsp_world_set_health(wrong, player, 1, 1));
    HANDLE(dotbsp_world_spawns(wrong, NULL, NULL, 0, &count));
}

static void check_is_no_peer(dotbsp_peer *wrong, const char *message) {
    HANDLE(dotbsp_peer_take_packet(wrong, NULL, 0, &count));
    HANDLE(dotbsp_peer_free(wrong));
}

static void check_is_no_replica(dotbsp_replica *wrong, const char *message) {
    HANDLE(dotbsp_replica_apply(wrong, bytes, 1));
    HANDLE(dotbsp_replica_changes(wrong, NULL, 0, &count));
    HANDLE(dotbsp_replica_clock(wrong, &now));
    HANDLE(dotbsp_replica_describe(wrong, 0, NULL, 0, &count));
    HANDLE(dotbsp_replica_entities(wrong, NULL, 0, &count));
    HANDLE(dotbsp_replica_entity(wrong, player, 0, &state));
    HANDLE(dotbsp_replica_figure(wrong, player, &figure));
    HANDLE(dotbsp_replica_free(wrong));
}

static void wrong_handles(void) {
    check_is_no_world(NULL, "`world` is null");
    check_is_no_peer(NULL, "`peer` is null");
    check_is_no_replica(NULL, "`replica` is null");
    check_is_no_world((dotbsp_world *)replica, "never was a world");
    check_is_no_world((dotbsp_world *)&count, "never was a world");
    check_is_no_peer((dotbsp_peer *)world, "never was a peer");
    check_is_no_replica((dotbsp_replica *)peer, "never was a replica");
}

static void null_pointers(void) {
    dotbsp_world *other;
    dotbsp_entity entity;
    ARGUMENT(dotbsp_world_load(NULL, NULL, &other), "`manifest` is null");
    ARGUMENT(dotbsp_world_load(manifest, NULL, NULL), "`world` is null");
    ARGUMENT(dotbsp_world_add_peer(world, 0, NULL), "`peer` is null");
    ARGUMENT(dotbsp_world_add_player(world, NULL, &entity), "`join` is null");
    ARGUMENT(dotbsp_world_add_player(world, &join, NULL), "`player` is null");
    ARGUMENT(dotbsp_world_apply_damage(world, NULL), "`damage` is null");
    ARGUMENT(dotbsp_world_apply_motion(world, NULL), "`motion` is null");
    ARGUMENT(dotbsp_world_ask_to_respawn(world, player, NULL), "`is_answered` is null");
    ARGUMENT(dotbsp_world_body(world, player, NULL), "`body` is null");
    ARGUMENT(dotbsp_world_clock(world, NULL), "`clock` is null");
    ARGUMENT(dotbsp_world_command(world, player, NULL), "`command` is null");
    ARGUMENT(dotbsp_world_entity(world, player, NULL), "`state` is null");
    ARGUMENT(dotbsp_world_hurt(world, NULL), "`damage` is null");
    ARGUMENT(dotbsp_world_report(world, player, NULL), "`report` is null");
    ARGUMENT(dotbsp_world_restore(world, NULL, 9), "`bytes` is null");
    ARGUMENT(dotbsp_world_save(world, bytes, sizeof bytes, NULL), "`count` is null");
    ARGUMENT(dotbsp_world_save(world, NULL, sizeof bytes, &count), "null buffer");
    ARGUMENT(dotbsp_world_send_input(world, NULL, "Open", NULL, 0), "`target` is null");
    ARGUMENT(dotbsp_world_send_input(world, "door", NULL, NULL, 0), "`input` is null");
    ARGUMENT(dotbsp_peer_take_packet(peer, bytes, sizeof bytes, NULL), "`count` is null");
    ARGUMENT(dotbsp_replica_new(NULL), "`replica` is null");
    ARGUMENT(dotbsp_replica_apply(replica, NULL, 0), "`bytes` is null");
    ARGUMENT(dotbsp_replica_clock(replica, NULL), "`clock` is null");
}

// On the heap, where valgrind sees a byte too many.
static void *struct_of_size(uint32_t size) {
    uint32_t *memory = calloc(1, size);
    *memory = size;
    return memory;
}

static void sizes(void) {
    void *shorter = struct_of_size(sizeof(dotbsp_command) - 4);
    ARGUMENT(dotbsp_world_command(world, player, shorter), "`command` has a `size` of 32");
    ARGUMENT(dotbsp_world_body(world, player, shorter), "set that to the struct's sizeof");
    free(shorter);
    dotbsp_options unset = {0};
    dotbsp_world *other;
    ARGUMENT(dotbsp_world_load(manifest, &unset, &other), "`options` has a `size` of 0");

    uint8_t *newer = struct_of_size(sizeof(dotbsp_command) + 8);
    OK(dotbsp_world_command(world, player, (void *)newer));
    newer[sizeof(dotbsp_command) + 7] = 1;
    ARGUMENT(dotbsp_world_command(world, player, (void *)newer), "update dotbsp");
    OK(dotbsp_world_clock(world, (void *)newer));
    CHECK(((dotbsp_clock *)newer)->tick == 5 && newer[sizeof(dotbsp_command) + 7] == 0);
    free(newer);

    char small[4] = "abc";
    FAILS(dotbsp_world_describe(world, 0, small, sizeof small, &count), DOTBSP_ERROR_CAPACITY,
          "`capacity` is 4");
    CHECK(strcmp(small, "abc") == 0 && count == strlen(describe(world, 0)) + 1);
    ARGUMENT(dotbsp_world_restore(world, bytes, SIZE_MAX), "`count` is larger");
}

static void numbers_and_text(void) {
    dotbsp_world *other;
    dotbsp_entity entity;
#define WITH(type, ...) (&(type){.size = sizeof(type), __VA_ARGS__})
#define LOAD(...) dotbsp_world_load(manifest, WITH(dotbsp_options, __VA_ARGS__), &other)
#define JOIN(...) dotbsp_world_add_player(world, WITH(dotbsp_join, __VA_ARGS__), &entity)
#define COMMAND(...) dotbsp_world_command(world, player, WITH(dotbsp_command, __VA_ARGS__))
#define REPORT(...) dotbsp_world_report(world, player, WITH(dotbsp_report, __VA_ARGS__))
#define HURT(...) dotbsp_world_hurt(world, WITH(dotbsp_damage, .victim = player, __VA_ARGS__))
#define MOVE(...) dotbsp_world_apply_motion(world, WITH(dotbsp_motion, .body = player, __VA_ARGS__))
    ARGUMENT(LOAD(.rate = NAN), "`rate`");
    ARGUMENT(LOAD(.rate = -60), "`rate`");
    ARGUMENT(LOAD(.timing = 2), "`timing`");
    ARGUMENT(LOAD(.plugin_folder = "\xff"), "`plugin_folder` is not UTF-8");
    ARGUMENT(JOIN(.spawn.pose.origin.y = INFINITY), "`origin` is not finite");
    ARGUMENT(JOIN(.spawn.pose.rotation.x = NAN), "`rotation` is not finite");
    ARGUMENT(JOIN(.spawn.pose.rotation.w = 2), "not a unit quaternion");
    ARGUMENT(JOIN(.control = 3), "`control`");
    ARGUMENT(JOIN(.control = DOTBSP_CONTROL_REPORTED, .id = "a"), "only for a commanded body");
    ARGUMENT(JOIN(.name = "caf\xe9"), "`name` is not UTF-8");
    ARGUMENT(COMMAND(.forward = NAN), "`forward` is not finite");
    ARGUMENT(COMMAND(.has_look = 1, .yaw = INFINITY), "`yaw` is not finite");
    ARGUMENT(COMMAND(.buttons = 128), "no button");
    ARGUMENT(REPORT(.velocity.z = NAN), "`velocity` is not finite");
    ARGUMENT(HURT(.amount = NAN), "`amount` is not finite");
    ARGUMENT(MOVE(.kind = 0), "`kind`");
    ARGUMENT(MOVE(.kind = DOTBSP_MOTION_GRAVITY, .scale = NAN), "`scale` is not finite");
    ARGUMENT(dotbsp_world_regions(world, 0, NULL, 0, &count), "`kind`");
    ARGUMENT(dotbsp_world_send_input(world, "door", "Open", "\xc3", 0), "is not UTF-8");
    ARGUMENT(dotbsp_replica_entity(replica, player, NAN, &state), "`tick` is not finite");
}

static void wrong_entities(void) {
    dotbsp_entity door = named(world, "door"), nobody = UINT64_MAX;
    dotbsp_peer *other;
    FAILS(dotbsp_world_command(world, door, &command), DOTBSP_ERROR_ENTITY, "no player");
    FAILS(dotbsp_world_add_peer(world, door, &other), DOTBSP_ERROR_ENTITY, "no player");
    FAILS(dotbsp_world_entity(world, 0, &state), DOTBSP_ERROR_ENTITY, "no entity 0");
    FAILS(dotbsp_world_describe(world, nobody, NULL, 0, &count), DOTBSP_ERROR_ENTITY, "no entity");
    FAILS(dotbsp_world_send_input(world, "door", "Open", NULL, nobody), DOTBSP_ERROR_ENTITY, "no");
    FAILS(dotbsp_replica_entity(replica, door, 0, &state), DOTBSP_ERROR_ENTITY, "no entity");
}

static void wrong_data(void) {
    dotbsp_world *other = NULL;
    FAILS(dotbsp_world_load("absent.json", NULL, &other), DOTBSP_ERROR_DATA,
          "absent.json: No such file");
    FAILS(dotbsp_world_load("out/default/m/m.coverage.json", NULL, &other), DOTBSP_ERROR_DATA,
          "m.coverage.json: this is a dot-bsp-coverage file");
    CHECK(other == NULL);

    OK(dotbsp_world_save(world, bytes, sizeof bytes, &count));
    FAILS(dotbsp_world_restore(world, bytes, count - 1), DOTBSP_ERROR_DATA, "damaged or cut off");
    FAILS(dotbsp_replica_apply(replica, bytes, count), DOTBSP_ERROR_DATA, "not a replication");
    OK(dotbsp_peer_take_packet(peer, bytes, sizeof bytes, &count));
    FAILS(dotbsp_world_restore(world, bytes, count), DOTBSP_ERROR_DATA, "not a dotbsp snapshot");
    OK(dotbsp_peer_take_packet(peer, bytes, sizeof bytes, &count));
    FAILS(dotbsp_replica_apply(replica, bytes, count), DOTBSP_ERROR_DATA, "before the snapshot");
}

// Such as a C++ program's static destructors, which run after those of its thread's variables.
static void free_at_exit(void) {
    if (dotbsp_world_free(world) != DOTBSP_OK || dotbsp_world_free(world) != DOTBSP_ERROR_HANDLE ||
        !dotbsp_last_error()) {
        _Exit(1);
    }
}

static void freed_handles(void) {
    dotbsp_world *freed = world;
    OK(dotbsp_world_free(world));
    OK(dotbsp_peer_free(peer));
    OK(dotbsp_replica_free(replica));
    OK(dotbsp_world_load(manifest, NULL, &world));
    check_is_no_world(freed, "has been freed");
    check_is_no_peer(peer, "has been freed");
    check_is_no_replica(replica, "has been freed");
}

int main(int argc, char **argv) {
    static uint8_t before[ROOM];
    size_t count_before;
    CHECK(argc == 3 && dotbsp_api_version() == DOTBSP_API_VERSION && !*dotbsp_last_error());
    manifest = argv[1];
    OK(dotbsp_world_load(manifest, NULL, &world));
    player = add_player(world, DOTBSP_CONTROL_COMMANDED);
    OK(dotbsp_world_add_peer(world, player, &peer));
    OK(dotbsp_replica_new(&replica));
    OK(dotbsp_world_advance(world, 5));
    OK(dotbsp_world_save(world, before, sizeof before, &count_before));

    wrong_handles();
    null_pointers();
    sizes();
    numbers_and_text();
    wrong_entities();
    wrong_data();
    OK(dotbsp_world_save(world, bytes, sizeof bytes, &count));
    CHECK(count == count_before && memcmp(bytes, before, count) == 0);

    freed_handles();
    return atexit(free_at_exit);
}
