// What the C programs of the suite `c_api` share. Each takes a manifest and a plugin folder, and
// exits with 1 at the first check that fails.

#include <dotbsp.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, __FILE__, __LINE__, #condition, dotbsp_last_error)
#define OK(call) CHECK((call) == DOTBSP_OK)
#define FAILS(call, status, message) CHECK((call) == (status) && strstr(dotbsp_last_error(), message))
#define HAS(text, part) check_text(text, part, 1, __FILE__, __LINE__)
#define LACKS(text, part) check_text(text, part, 0, __FILE__, __LINE__)

enum { ROOM = 1 << 18 };

static inline void check(int holds, const char *file, int line, const char *condition,
                         const char *(*message)(void)) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\nlast error: %s\n", file, line, condition, message());
        exit(1);
    }
}

static inline void check_text(const char *text, const char *part, int is_wanted, const char *file,
                              int line) {
    if ((strstr(text, part) != NULL) != is_wanted) {
        fprintf(stderr, "%s:%d: %s in\n%s\n", file, line, part, text);
        exit(1);
    }
}

static inline dotbsp_entity named(dotbsp_world *world, const char *name) {
    dotbsp_entity entity;
    size_t count;
    OK(dotbsp_world_entities(world, name, &entity, 1, &count));
    CHECK(count == 1);
    return entity;
}

static inline dotbsp_entity add_player(dotbsp_world *world, uint32_t control) {
    dotbsp_join join = {.size = sizeof join, .control = control, .spawn.pose.origin.z = 1};
    dotbsp_entity player;
    OK(dotbsp_world_add_player(world, &join, &player));
    return player;
}

static inline dotbsp_body body_of(dotbsp_world *world, dotbsp_entity player) {
    dotbsp_body body = {.size = sizeof body};
    OK(dotbsp_world_body(world, player, &body));
    return body;
}

static inline dotbsp_entity_state state_of(dotbsp_world *world, dotbsp_entity entity) {
    dotbsp_entity_state state = {.size = sizeof state};
    OK(dotbsp_world_entity(world, entity, &state));
    return state;
}

static inline dotbsp_clock clock_of(dotbsp_world *world) {
    dotbsp_clock clock = {.size = sizeof clock};
    OK(dotbsp_world_clock(world, &clock));
    return clock;
}

// The text is valid until the next call.
static inline const char *describe(dotbsp_world *world, dotbsp_entity entity) {
    static char json[ROOM];
    size_t count;
    OK(dotbsp_world_describe(world, entity, json, sizeof json, &count));
    CHECK(count == strlen(json) + 1);
    return json;
}

static inline void put(dotbsp_world *world, dotbsp_entity player, float x) {
    dotbsp_motion motion = {
        .size = sizeof motion, .kind = DOTBSP_MOTION_TELEPORT, .body = player, .vector = {x, 0, 1}};
    OK(dotbsp_world_apply_motion(world, &motion));
}
