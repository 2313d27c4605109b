/* Loops shared out over workers. */
#include <stdatomic.h>

#include "base/pr_error.h"
#include "base/pr_workers.h"
#include "support/test.h"

enum { THREADS = 4, ROWS = 40, COLUMNS = 50 };

typedef struct Row {
    atomic_int visits[COLUMNS], seated[THREADS];
} Row;

typedef struct Grid {
    PrWorkers *workers;
    Row rows[ROWS];
} Grid;

static PrStatus visitCell(void *user, size_t index, uint32_t seat, PrError *error) {
    Row *row = user;
    if (seat >= THREADS || atomic_fetch_add(&row->seated[seat], 1) != 0)
        return prFail(error, PR_ERROR_INVALID_STATE, "seat %u is taken", seat);
    row->visits[index]++;
    row->seated[seat]--;
    return PR_OK;
}

static PrStatus visitRow(void *user, size_t index, uint32_t seat, PrError *error) {
    (void)seat;
    Grid *grid = user;
    return prParallelFor(grid->workers, COLUMNS, visitCell, &grid->rows[index], error);
}

TEST(nested_loops_run_each_turn_once_on_a_seat_of_its_own) {
    static Grid grid;
    PrError error;
    assert_ok(prWorkersCreate(THREADS, &grid.workers, &error));
    assert_ok(prParallelFor(grid.workers, ROWS, visitRow, &grid, &error));
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++)
            assert_int_equal(grid.rows[y].visits[x], 1);
    prWorkersDestroy(grid.workers);
}

static PrStatus failFromSeven(void *user, size_t index, uint32_t seat, PrError *error) {
    (void)user, (void)seat;
    return index < 7 ? PR_OK : prFail(error, PR_ERROR_IO, "turn %zu.", index);
}

TEST(the_lowest_failure_is_returned) {
    PrWorkers *workers;
    PrError error;
    assert_ok(prWorkersCreate(THREADS, &workers, &error));
    for (int i = 0; i < 100; i++)
        assert_fails(prParallelFor(workers, 1000, failFromSeven, NULL, &error), PR_ERROR_IO, "turn 7.");
    assert_fails(prParallelFor(NULL, 1000, failFromSeven, NULL, &error), PR_ERROR_IO, "turn 7.");
    prWorkersDestroy(workers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_loops_run_each_turn_once_on_a_seat_of_its_own),
        cmocka_unit_test(the_lowest_failure_is_returned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
