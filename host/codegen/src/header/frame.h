// NOTICE
//
// dotbsp's C API, for C99 and C++. Link with dotbsp_c. docs/c-api.md is its manual.
//
// - After an error, dotbsp_last_error() has the message. A call that is refused changes nothing.
// - A struct that begins with `size` may grow in a later release. Zero all of it and set `size` to
//   its sizeof, whether the call reads it or fills it.
// - A list, a save or JSON goes into your buffer. `capacity` is the room there, in items, and
//   `count` gets the number of items in the result. JSON ends in a zero byte, which is counted.
// - Text is UTF-8, paths too. A flag is 0 or 1. No pointer that you pass is kept, but for the
//   callables and their user data.
// - Any thread may use a handle, one call at a time. No call waits for a handle.

#ifndef DOTBSP_H
#define DOTBSP_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

SECTIONS
#ifdef __cplusplus
}
#endif

#endif
