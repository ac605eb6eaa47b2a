/* Counts the ways to place N queens, and draws the first two.   usage: queens [N] */

#include <stdio.h>
#include <stdlib.h>

#include <pavane.h>

struct Drawing {
    size_t side;
    int boards_left;
};

static void check(PavaneCode code) {
    if (code != PAVANE_CODE_OK) {
        fprintf(stderr, "queens: %s\n", pavane_error_message());
        exit(EXIT_FAILURE);
    }
}

/* Each row and column holds one queen, and each diagonal at most one. An option is a square. */
static PavaneProblem *queens(size_t side) {
    PavaneProblem *problem = pavane_problem_new();
    for (size_t line = 0; line < 2 * side; line++) {
        check(pavane_problem_add_primary(problem, NULL, 1, 1));
    }
    for (size_t diagonal = 0; diagonal < 4 * side; diagonal++) {
        check(pavane_problem_add_secondary(problem, NULL));
    }
    for (size_t row = 0; row < side; row++) {
        for (size_t column = 0; column < side; column++) {
            size_t items[] = {row, side + column, 2 * side + row + column, 5 * side + row - column};
            check(pavane_problem_add_option(problem, NULL, items, NULL, 4, NULL));
        }
    }
    return problem;
}

static bool draw(void *data, const size_t *squares, size_t length) {
    struct Drawing *drawing = (struct Drawing *)data;
    for (size_t row = 0; row < length; row++) {
        for (size_t column = 0; column < drawing->side; column++) {
            putchar(squares[row] % drawing->side == column ? 'Q' : '.');
        }
        putchar('\n');
    }
    putchar('\n');
    return --drawing->boards_left > 0;
}

int main(int argc, char **argv) {
    struct Drawing drawing = {argc > 1 ? strtoul(argv[1], NULL, 10) : 8, 2};
    PavaneProblem *problem = queens(drawing.side);
    PavaneSettings *settings = pavane_settings_new();
    PavaneResult *result;
    check(pavane_settings_set_time_limit(settings, 60));

    check(pavane_visit(problem, settings, draw, &drawing, &result));
    pavane_result_free(result);

    PavaneCode code = pavane_count(problem, settings, &result);
    if (code != PAVANE_CODE_STOPPED) {
        check(code);
    }
    printf("%s%s solutions\n", code == PAVANE_CODE_STOPPED ? "at least " : "", pavane_result_count(result));

    pavane_result_free(result);
    pavane_settings_free(settings);
    pavane_problem_free(problem);
    return EXIT_SUCCESS;
}
