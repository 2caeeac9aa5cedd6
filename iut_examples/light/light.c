/* The lamp as an ordinary program: a line `touch` on stdin is answered by a level on stdout. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum Level { off, dim, bright };

static const int64_t second_ns = 1000000000;

static int64_t now_ns(bool whole_seconds) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * second_ns + (whole_seconds ? 0 : now.tv_nsec);
}

static enum Level after_touch(enum Level level, int64_t gap_ns) {
    const bool quick = gap_ns < 4 * second_ns;
    if (level == off) return gap_ns < 20 * second_ns ? dim : bright;
    if (level == dim) return quick ? bright : off;
    return quick ? off : dim;
}

int main(void) {
    static const char* const names[] = {"off", "dim", "bright"};
    const char* const fault = getenv("fault");
    const bool coarse = fault != NULL && strcmp(fault, "coarse-clock") == 0;

    enum Level level = off;
    int64_t last_touch_ns = now_ns(coarse);
    char line[64];
    while (fgets(line, sizeof line, stdin) != NULL) {
        if (strcmp(line, "touch\n") != 0) continue;
        const int64_t touch_ns = now_ns(coarse);
        level = after_touch(level, touch_ns - last_touch_ns);
        last_touch_ns = touch_ns;
        puts(names[level]);
    }
    return 0;
}
