// Plays a route from the inputs that `dotbsp play ROUTE --record --keep` has kept, and saves the
// world. A replica follows the run as a client would. The route must have one body and end with
// `finish`. A kept run has only the steps that the bot searches for, so it must not wait or press.
//
//     play MANIFEST PLUGIN_FOLDER ROUTE.run.json SEED SAVE

#include <dotbsp.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// `dotbsp play` lets the body land for this long before the first step.
#define WARM_UP_SECONDS 0.5

typedef struct game {
    dotbsp_world *world;
    dotbsp_entity player;
    dotbsp_peer *peer;
    dotbsp_replica *replica;
    unsigned effects;
    int was_teleported;
} game;

static void fail(const char *subject, const char *cause) {
    fprintf(stderr, "%s: %s\n", subject, cause);
    exit(1);
}

static void check(dotbsp_status status) {
    if (status != DOTBSP_OK) {
        fail("dotbsp", dotbsp_last_error());
    }
}

// For a call that was given no room, to learn how much it needs.
static void check_size(dotbsp_status status) {
    if (status != DOTBSP_ERROR_CAPACITY) {
        check(status);
    }
}

static void *allocate(size_t size) {
    void *memory = malloc(size);
    if (!memory) {
        fail("play", "out of memory");
    }
    return memory;
}

static uint32_t on_move_body(void *user_data, dotbsp_world *world, const dotbsp_motion *motion) {
    game *game = user_data;
    (void)world;
    if (motion->body == game->player && (motion->kind == DOTBSP_MOTION_TELEPORT ||
                                         motion->kind == DOTBSP_MOTION_TELEPORT_AND_TURN)) {
        game->was_teleported = 1;
    }
    return 0; // dotbsp still carries it out.
}

static void on_effect(void *user_data, dotbsp_world *world, const dotbsp_effect *effect) {
    (void)world;
    ((game *)user_data)->effects += effect->is_on;
}

static uint32_t on_event(void *user_data, dotbsp_world *world, const dotbsp_event *event) {
    dotbsp_clock clock = {.size = sizeof clock};
    (void)user_data;
    check(dotbsp_world_clock(world, &clock));
    printf("tick %" PRIu64 ": %s %s\n", clock.tick, event->kind, event->data);
    return 0;
}

// At the first spawn of the course's start, or else at the map's first.
static dotbsp_entity join(dotbsp_world *world) {
    const char *roles[] = {"runner_spawn", "start", NULL};
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++) {
        size_t count;
        check_size(dotbsp_world_spawns(world, roles[i], NULL, 0, &count));
        if (count == 0) {
            continue;
        }
        dotbsp_spawn *spawns = allocate(count * sizeof *spawns);
        check(dotbsp_world_spawns(world, roles[i], spawns, count, &count));
        dotbsp_join newcomer = {.size = sizeof newcomer, .spawn = spawns[0], .role = roles[i]};
        free(spawns);

        dotbsp_entity player;
        check(dotbsp_world_add_player(world, &newcomer, &player));
        return player;
    }
    fail("play", "the map has no spawn");
    return 0;
}

// A real game has its network between the peer and the replica.
static void deliver_packets(const game *game) {
    for (;;) {
        size_t count;
        check_size(dotbsp_peer_take_packet(game->peer, NULL, 0, &count));
        if (count == 0) {
            return;
        }
        uint8_t *packet = allocate(count);
        check(dotbsp_peer_take_packet(game->peer, packet, count, &count));
        check(dotbsp_replica_apply(game->replica, packet, count));
        free(packet);
    }
}

static void play_tick(game *game, const dotbsp_command *command) {
    game->was_teleported = 0;
    check(dotbsp_world_command(game->world, game->player, command));
    check(dotbsp_world_advance(game->world, 1));
    deliver_packets(game);
}

// A kept run is {..., "runs": {"SEED": [STEP, ...]}}, and a step is a list of
// [ticks, forward, side, buttons, null or [pitch, yaw]]. This goes to just inside the seed's list.
static void find_seed(FILE *run, const char *path, uint64_t seed) {
    for (int letter = fgetc(run); letter != EOF; letter = fgetc(run)) {
        uint64_t key;
        char bracket[2];
        if (letter == '"' && fscanf(run, "%" SCNu64 "\" : %1[[]", &key, bracket) == 2 &&
            key == seed) {
            return;
        }
    }
    fail(path, "it has no run for this seed");
}

// Reads one item of a step, from after its opening bracket. Returns its ticks.
static uint32_t read_command(FILE *run, const char *path, dotbsp_command *command) {
    uint32_t ticks;
    if (fscanf(run, "%" SCNu32 " ,%f ,%f ,%" SCNu32 " ,", &ticks, &command->forward,
               &command->side, &command->buttons) != 4) {
        fail(path, "it is not a kept run");
    }
    command->has_look = fscanf(run, " [%f ,%f ]", &command->pitch, &command->yaw) == 2;
    return ticks;
}

static void play(game *game, const char *path, uint64_t seed) {
    FILE *run = fopen(path, "r");
    if (!run) {
        fail(path, "it cannot be read");
    }
    find_seed(run, path, seed);
    // 1 is inside the list of steps, 2 inside a step, and 3 inside a command.
    for (int depth = 1; depth > 0;) {
        int letter = fgetc(run);
        if (letter == EOF) {
            fail(path, "it is cut off");
        }
        depth += (letter == '[') - (letter == ']');
        if (letter == '[' && depth == 3) {
            dotbsp_command command = {.size = sizeof command};
            for (uint32_t ticks = read_command(run, path, &command); ticks > 0; ticks--) {
                play_tick(game, &command);
            }
        }
    }
    fclose(run);

    dotbsp_command idle = {.size = sizeof idle};
    // The game sees a player who was teleported to the finish only in the next tick.
    if (game->was_teleported) {
        play_tick(game, &idle);
    }
    check(dotbsp_world_command(game->world, game->player, &idle));
}

static void print_what_the_client_sees(const game *game) {
    dotbsp_clock clock = {.size = sizeof clock};
    dotbsp_entity_state state = {.size = sizeof state};
    check(dotbsp_replica_clock(game->replica, &clock));
    check(dotbsp_replica_entity(game->replica, game->player, (double)clock.tick, &state));
    dotbsp_vec3 at = state.pose.origin;
    printf("%u effects; the client has the player at %.2f %.2f %.2f\n", game->effects, at.x, at.y,
           at.z);
}

static void save(dotbsp_world *world, const char *path) {
    size_t count;
    check_size(dotbsp_world_save(world, NULL, 0, &count));
    uint8_t *bytes = allocate(count);
    check(dotbsp_world_save(world, bytes, count, &count));
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, count, file) != count || fclose(file) != 0) {
        fail(path, "it cannot be written");
    }
    free(bytes);
}

int main(int argc, char **argv) {
    if (argc != 6) {
        fail("usage", "play MANIFEST PLUGIN_FOLDER ROUTE.run.json SEED SAVE");
    }
    game game = {0};
    dotbsp_options options = {
        .size = sizeof options,
        .seed = strtoull(argv[4], NULL, 10),
        .plugin_folder = argv[2],
        .user_data = &game,
        .move_body = on_move_body,
        .effect = on_effect,
        .event = on_event,
    };
    check(dotbsp_world_load(argv[1], &options, &game.world));
    game.player = join(game.world);
    check(dotbsp_world_add_peer(game.world, game.player, &game.peer));
    check(dotbsp_replica_new(&game.replica));

    dotbsp_clock clock = {.size = sizeof clock};
    check(dotbsp_world_clock(game.world, &clock));
    check(dotbsp_world_advance(game.world, (uint32_t)(WARM_UP_SECONDS * clock.rate)));
    deliver_packets(&game);
    play(&game, argv[3], options.seed);
    print_what_the_client_sees(&game);
    save(game.world, argv[5]);

    check(dotbsp_replica_free(game.replica));
    check(dotbsp_peer_free(game.peer));
    check(dotbsp_world_free(game.world));
    return 0;
}
