// Prop hunt on its sample map: each client is told what to draw, and no more than it may know.

#include "client.h"

#include <pthread.h>

static client hiders_client, hunters_client;

static dotbsp_entity join_as(dotbsp_world *world, const char *role, const char *name) {
    dotbsp_join join = {.size = sizeof join, .role = role, .name = name};
    dotbsp_entity player;
    size_t count;
    OK(dotbsp_world_spawns(world, role, &join.spawn, 1, &count));
    OK(dotbsp_world_add_player(world, &join, &player));
    return player;
}

static void press(dotbsp_world *world, dotbsp_entity player, uint32_t button, dotbsp_vec3 target) {
    const float degrees = 57.29578f;
    dotbsp_vec3 eyes = body_of(world, player).eyes;
    float x = target.x - eyes.x, y = target.y - eyes.y, z = target.z - eyes.z;
    dotbsp_command command = {
        .size = sizeof command,
        .buttons = button,
        .has_look = 1,
        .pitch = atan2f(-z, hypotf(x, y)) * degrees,
        .yaw = atan2f(y, x) * degrees,
    };
    OK(dotbsp_world_command(world, player, &command));
    OK(dotbsp_world_advance(world, 1));
    command.buttons = 0;
    OK(dotbsp_world_command(world, player, &command));
}

static void plugins_that_are_missing(const char *manifest) {
    dotbsp_options options = {.size = sizeof options, .plugin_folder = "nowhere"};
    dotbsp_world *world;
    FAILS(dotbsp_world_load(manifest, &options, &world), DOTBSP_ERROR_PLUGIN,
          "the plugin \"prop-hunt\"; put ");
    options.plugin_folder = "damaged";
    FAILS(dotbsp_world_load(manifest, &options, &world), DOTBSP_ERROR_PLUGIN,
          ".so: not a dotbsp plugin");
    OK(dotbsp_world_load(manifest, NULL, &world));
    HAS(describe(world, 0), "\"what\":\"plugin prop-hunt\"");
    OK(dotbsp_world_free(world));
}

typedef struct run {
    char **argv;
    uint8_t save[ROOM];
    size_t count;
} run;

static void *run_alone(void *argument) {
    run *run = argument;
    dotbsp_options options = {.size = sizeof options, .plugin_folder = run->argv[2]};
    dotbsp_world *world;
    OK(dotbsp_world_load(run->argv[1], &options, &world));
    join_as(world, "prop_spawn", "Ann");
    join_as(world, "hunter_spawn", "Bea");
    OK(dotbsp_world_advance(world, 500));
    OK(dotbsp_world_save(world, run->save, ROOM, &run->count));
    OK(dotbsp_world_free(world));
    return NULL;
}

static void worlds_on_two_threads_end_alike(char **argv) {
    static run first, second;
    pthread_t thread;
    first.argv = second.argv = argv;
    CHECK(pthread_create(&thread, NULL, run_alone, &first) == 0);
    run_alone(&second);
    CHECK(pthread_join(thread, NULL) == 0);
    CHECK(first.count == second.count && memcmp(first.save, second.save, first.count) == 0);
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    plugins_that_are_missing(argv[1]);
    worlds_on_two_threads_end_alike(argv);
    dotbsp_options options = {.size = sizeof options, .plugin_folder = argv[2]};
    dotbsp_world *world;
    OK(dotbsp_world_load(argv[1], &options, &world));
    dotbsp_entity hider = join_as(world, "prop_spawn", "Ann");
    dotbsp_entity hunter = join_as(world, "hunter_spawn", "Bea");
    connect_client(&hiders_client, world, hider);
    connect_client(&hunters_client, world, hunter);
    OK(dotbsp_world_advance(world, 33));
    dotbsp_vec3 bucket = state_of(world, named(world, "bucket")).pose.origin;
    bucket.z += 8;
    press(world, hider, DOTBSP_BUTTON_USE, bucket);
    OK(dotbsp_world_advance(world, 2));

    HAS(deliver(&hiders_client), "\"changed\":[0,");
    HAS(seen_by(&hiders_client, hider), "{\"Prop\":{\"model\":\"models/sample/bucket.mdl\"");
    HAS(seen_by(&hiders_client, hider), "\"player_name\":\"Ann\"");
    HAS(seen_by(&hiders_client, 0), "{\"Identity\":{\"text\":");
    HAS(seen_by(&hiders_client, 0), "\"blind\":null");
    deliver(&hunters_client);
    HAS(seen_by(&hunters_client, 0), "\"blind\":\"");
    dotbsp_figure figure = {.size = sizeof figure};
    FAILS(dotbsp_replica_figure(hunters_client.replica, hider, &figure), DOTBSP_ERROR_ENTITY,
          "no player");

    for (int waits = 0; !strstr(describe(world, 0), "\"phase\":\"playing\""); waits++) {
        CHECK(waits < 100);
        OK(dotbsp_world_advance(world, 66));
    }
    deliver(&hunters_client);
    HAS(seen_by(&hunters_client, 0), "\"phase\":\"playing\"");
    HAS(seen_by(&hunters_client, 0), "\"loadout\":{\"weapons\":[{\"name\":");
    HAS(seen_by(&hunters_client, hunter), "\"weapon\":\"");
    HAS(seen_by(&hunters_client, hunter), "{\"Character\":{\"colour\":");
    LACKS(seen_by(&hunters_client, hider), "Ann");
    OK(dotbsp_replica_figure(hunters_client.replica, hider, &figure));
    CHECK(figure.height < 72 && figure.height == body_of(world, hider).height);

    press(world, hunter, DOTBSP_BUTTON_ATTACK, (dotbsp_vec3){-300, 0, 0});
    HAS(deliver(&hunters_client), "{\"kind\":\"tracer\"");
    HAS(hunters_client.changes, "\"has_own_place\":true");

    disconnect_client(&hiders_client);
    disconnect_client(&hunters_client);
    OK(dotbsp_world_free(world));
    return 0;
}
