#include "unit.h"

#include "base/workers.h"

#include <sched.h>

enum { ITEMS = 500 };

struct tally {
    size_t last;
    size_t order[ITEMS], count;
};

static bool note_in_turn(void *context, size_t index)
{
    struct tally *tally = context;
    if (index % 3 == 0)
        sched_yield();
    workers_await_turn();
    tally->order[tally->count++] = index;
    return index < tally->last;
}

static void items_take_their_turns_in_order(void **state)
{
    struct tally tally = {.last = ITEMS};
    (void)state;
    workers_run((struct work){ITEMS, note_in_turn, &tally});
    assert_int_equal(tally.count, ITEMS);
    for (size_t i = 0; i < ITEMS; i++)
        assert_int_equal(tally.order[i], i);
}

static void no_item_begins_after_one_has_refused(void **state)
{
    struct tally tally = {.last = 100};
    (void)state;
    workers_run((struct work){ITEMS, note_in_turn, &tally});
    assert_in_range(tally.count, 101, 100 + MOST_WORKERS);
}

static bool count_own_items(void *context, size_t index)
{
    struct tally inner = {.last = ITEMS};
    workers_run((struct work){workers_available() * 10, note_in_turn, &inner});
    ((size_t *)context)[index] = inner.count;
    return true;
}

static void work_inside_an_item_stays_on_its_thread(void **state)
{
    size_t counts[8] = {0};
    (void)state;
    workers_run((struct work){8, count_own_items, counts});
    for (size_t i = 0; i < 8; i++)
        assert_int_equal(counts[i], 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(items_take_their_turns_in_order),
        cmocka_unit_test(no_item_begins_after_one_has_refused),
        cmocka_unit_test(work_inside_an_item_stays_on_its_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
