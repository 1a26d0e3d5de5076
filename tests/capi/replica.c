// A replica follows its world: movers, effects, events, and entities that come and go.

#include "client.h"

#include <inttypes.h>

static client watcher, latecomer;

static dotbsp_entity_state replicated(dotbsp_entity entity, double tick) {
    dotbsp_entity_state state = {.size = sizeof state};
    OK(dotbsp_replica_entity(watcher.replica, entity, tick, &state));
    return state;
}

// Such as "added":[7].
static const char *only(const char *list, dotbsp_entity entity) {
    static char text[64];
    snprintf(text, sizeof text, "\"%s\":[%" PRIu64 "]", list, entity);
    return text;
}

static void check_agrees_with(dotbsp_world *world) {
    dotbsp_entity known[64], all[64];
    size_t known_count, count;
    OK(dotbsp_replica_entities(watcher.replica, known, 64, &known_count));
    OK(dotbsp_world_entities(world, NULL, all, 64, &count));
    CHECK(count > 10 && known_count == count && memcmp(known, all, count * sizeof *all) == 0);
    for (size_t i = 0; i < count; i++) {
        dotbsp_entity_state ours = replicated(all[i], (double)clock_of(world).tick);
        dotbsp_entity_state theirs = state_of(world, all[i]);
        if (all[i] == named(world, "lamp")) {
            theirs.is_enabled = 1; // It has no brushes and no model.
        }
        CHECK(memcmp(&ours, &theirs, sizeof ours) == 0);
    }
}

// A mover goes on without packets, and between ticks.
static void movers(dotbsp_world *world) {
    dotbsp_entity door = named(world, "door");
    OK(dotbsp_world_send_input(world, "door", "Open", NULL, 0));
    OK(dotbsp_world_advance(world, 2));
    deliver(&watcher);
    OK(dotbsp_world_advance(world, 20));
    CHECK(!*deliver(&watcher));
    check_agrees_with(world);

    dotbsp_clock last = {.size = sizeof last}, now = clock_of(world);
    OK(dotbsp_replica_clock(watcher.replica, &last));
    CHECK(last.tick == now.tick - 21 && last.rate == now.rate);
    float z = state_of(world, door).pose.origin.z;
    CHECK(fabs(replicated(door, now.tick + 0.5).pose.origin.z - (z + 25 / now.rate)) < 0.01);
}

static void comings_and_goings(dotbsp_world *world) {
    dotbsp_entity player = add_player(world, DOTBSP_CONTROL_REPORTED);
    OK(dotbsp_world_advance(world, 0));
    HAS(deliver(&watcher), only("added", player));
    dotbsp_figure figure = {.size = sizeof figure};
    OK(dotbsp_replica_figure(watcher.replica, player, &figure));
    CHECK(figure.is_alive && figure.health == 100 && figure.eye_height == 64);
    add_player(world, DOTBSP_CONTROL_SPECTATOR);

    dotbsp_entity lamp = named(world, "lamp"), crate = named(world, "crate");
    OK(dotbsp_world_advance(world, 1));
    deliver(&watcher);
    HAS(seen_by(&watcher, lamp), "{\"kind\":\"sprite\",\"is_on\":true");
    OK(dotbsp_world_send_input(world, "lamp", "HideSprite", NULL, 0));
    OK(dotbsp_world_send_input(world, "crate", "Kill", NULL, 0));
    OK(dotbsp_world_send_input(world, "console", "Command", "say hello", 0));
    OK(dotbsp_world_advance(world, 1));
    const char *changes = deliver(&watcher);
    HAS(changes, only("removed", crate));
    HAS(changes, only("changed", lamp));
    HAS(changes, "\"effects\":[{\"kind\":\"sprite\",\"is_on\":false");
    HAS(changes, "\"events\":[{\"kind\":\"chat\",\"player\":null,\"data\":{\"text\":\"hello\"}}]");
    check_agrees_with(world);
}

// The old peer ends. Freeing it must not remove the new one, which the world numbers the same.
static void restoring(dotbsp_world *world) {
    static uint8_t bytes[ROOM];
    size_t count;
    OK(dotbsp_world_save(world, bytes, sizeof bytes, &count));
    OK(dotbsp_world_restore(world, bytes, count));
    connect_client(&latecomer, world, 0);
    FAILS(dotbsp_peer_take_packet(watcher.peer, bytes, sizeof bytes, &count), DOTBSP_ERROR_HANDLE,
          "freed or restored");
    disconnect_client(&watcher);
    OK(dotbsp_world_send_input(world, "console", "Command", "say again", 0));
    OK(dotbsp_world_advance(world, 1));
    HAS(deliver(&latecomer), "again");
}

int main(int argc, char **argv) {
    dotbsp_world *world;
    size_t count;
    CHECK(argc == 3);
    OK(dotbsp_world_load(argv[1], NULL, &world));
    connect_client(&watcher, world, 0);
    // A packet that does not fit is not lost.
    FAILS(dotbsp_peer_take_packet(watcher.peer, NULL, 0, &count), DOTBSP_ERROR_CAPACITY, "needs");
    HAS(deliver(&watcher), "\"is_snapshot\":true");
    check_agrees_with(world);
    movers(world);
    comings_and_goings(world);
    restoring(world);
    OK(dotbsp_world_free(world));
    disconnect_client(&latecomer);
    return 0;
}
