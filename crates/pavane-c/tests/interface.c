/* Uses every function of the header as a C program would, rightly and wrongly. It runs in the repository's root. */

#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <pavane.h>

#define OK(call) expect(call, PAVANE_CODE_OK, "", __LINE__)
#define FAILS(call, code, words) expect(call, PAVANE_CODE_##code, words, __LINE__)
#define IS(text, expected) assert(strcmp(text, expected) == 0)

typedef PavaneCode (*Question)(const PavaneProblem *, const PavaneSettings *, PavaneResult **);

static const Question QUESTIONS[] = {pavane_solve, pavane_count, pavane_optimize, pavane_cover};
static const size_t QUESTION_COUNT = sizeof QUESTIONS / sizeof *QUESTIONS;

static void expect(PavaneCode code, PavaneCode expected, const char *words, int line) {
    if (code != expected || !strstr(pavane_error_message(), words)) {
        fprintf(stderr, "line %d: code %d: %s\n", line, (int)code, pavane_error_message());
        abort();
    }
}

static PavaneProblem *parsed(const char *text, const char *format) {
    PavaneProblem *problem;
    OK(pavane_problem_parse(text, format, &problem));
    return problem;
}

static void answers(Question question, const PavaneProblem *problem, PavaneStatus status, const char *json) {
    PavaneResult *result;
    OK(question(problem, NULL, &result));
    assert(pavane_result_status(result) == status);
    IS(pavane_result_json(result), json);
    pavane_result_free(result);
}

/* Random sets of five: far too many solutions to visit, and far too hard to count or to cover. */
static PavaneProblem *endless(void) {
    PavaneProblem *problem = pavane_problem_new();
    for (size_t item = 0; item < 500; item++) {
        OK(pavane_problem_add_primary(problem, NULL, 1, 1));
        OK(pavane_problem_add_option(problem, NULL, &item, NULL, 1, NULL));
    }
    srand(1);
    for (int option = 0; option < 1500; option++) {
        size_t items[5];
        for (size_t at = 0; at < 5; at++) {
            items[at] = 100 * at + (size_t)rand() % 100;
        }
        OK(pavane_problem_add_option(problem, NULL, items, NULL, 5, NULL));
    }
    return problem;
}

static void builds_with_bounds_colours_and_costs(void) {
    PavaneProblem *problem = pavane_problem_new();
    OK(pavane_problem_add_primary(problem, "shift", 2, PAVANE_UNBOUNDED));
    OK(pavane_problem_add_secondary(problem, "van"));
    const size_t items[] = {0, 1};
    const uint32_t red[] = {0, 1}, blue[] = {0, UINT32_MAX};
    OK(pavane_problem_add_option(problem, "Ada", items, blue, 2, "0.05"));
    OK(pavane_problem_add_option(problem, "Ben", items, red, 2, "0.1"));
    OK(pavane_problem_add_option(problem, "Cy", items, red, 2, "0.2"));
    OK(pavane_problem_add_option(problem, "Di", items, NULL, 1, "7"));
    answers(pavane_count, problem, PAVANE_STATUS_COMPLETE, "{\"status\": \"complete\", \"count\": 5}");

    PavaneResult *result;
    OK(pavane_optimize(problem, NULL, &result));
    pavane_problem_free(problem);
    size_t length;
    const size_t *options = pavane_result_options(result, &length);
    assert(length == 2 && options[0] == 1 && options[1] == 2);
    IS(pavane_result_cost(result), "0.3");
    IS(pavane_result_bound(result), "0.3");
    IS(pavane_result_json(result),
       "{\"status\": \"optimal\", \"cost\": 0.3, \"bound\": 0.3, \"options\": [2, 3], \"names\": [\"Ben\", \"Cy\"]}");
    assert(!pavane_result_count(result) && !pavane_result_grid(result));
    pavane_result_free(result);
}

static void tells_no_solution_from_the_empty_one(void) {
    PavaneProblem *triangle = parsed("a b c\na b\nb c\na c\n", "dlx"), *empty = pavane_problem_new();
    PavaneResult *result;
    size_t length = 9;
    OK(pavane_solve(triangle, NULL, &result));
    assert(pavane_result_status(result) == PAVANE_STATUS_NONE && !pavane_result_options(result, &length));
    assert(length == 0);
    pavane_result_free(result);
    OK(pavane_cover(triangle, NULL, &result));
    IS(pavane_result_cost(result), "2");
    pavane_result_free(result);
    OK(pavane_solve(empty, NULL, &result));
    assert(pavane_result_status(result) == PAVANE_STATUS_SOLVED && pavane_result_options(result, &length));
    pavane_result_free(result);
    pavane_problem_free(triangle);
    pavane_problem_free(empty);
}

static void counts_past_64_bits(void) {
    PavaneProblem *problem = pavane_problem_new();
    for (size_t item = 0; item < 100; item++) {
        OK(pavane_problem_add_primary(problem, NULL, 0, 1));
        OK(pavane_problem_add_option(problem, NULL, &item, NULL, 1, NULL));
    }
    PavaneResult *result;
    OK(pavane_count(problem, NULL, &result));
    IS(pavane_result_count(result), "1267650600228229401496703205376");
    pavane_result_free(result);
    pavane_problem_free(problem);
}

static void reads_and_describes(void) {
    PavaneProblem *problem;
    OK(pavane_problem_read("examples/exact/textbook.dlx", NULL, &problem));
    assert(pavane_problem_item_count(problem) == 7 && pavane_problem_option_count(problem) == 6);
    IS(pavane_problem_warnings(problem), "");
    pavane_problem_free(problem);

    problem = parsed("Zo\xc3\xab: x y z\nidle:\n", NULL);
    assert(strstr(pavane_problem_warnings(problem), "never chosen"));
    char *name;
    OK(pavane_problem_option_name(problem, 0, &name));
    IS(name, "Zo\xc3\xab");
    pavane_name_free(name);
    OK(pavane_problem_item_name(problem, 2, &name));
    IS(name, "z");
    pavane_name_free(name);
    size_t items[2], length;
    OK(pavane_problem_option_items(problem, 0, NULL, 0, &length));
    assert(length == 3);
    OK(pavane_problem_option_items(problem, 0, items, 2, &length));
    assert(length == 3 && items[0] == 0 && items[1] == 1);

    FAILS(pavane_problem_item_name(problem, 3, &name), BAD_ARGUMENT, "no item 3");
    FAILS(pavane_problem_option_name(problem, SIZE_MAX, &name), BAD_ARGUMENT, "no option");
    assert(!name);
    FAILS(pavane_problem_option_items(problem, 2, items, 2, &length), BAD_ARGUMENT, "no option 2");
    FAILS(pavane_problem_option_items(problem, 0, NULL, 2, &length), BAD_ARGUMENT, "`items` is NULL");
    pavane_problem_free(problem);

    FAILS(pavane_problem_read("no-such-file", NULL, &problem), FILE, "no-such-file");
    FAILS(pavane_problem_parse("a\na\nb\n", "dlx", &problem), BAD_INPUT, "line 3");
    FAILS(pavane_problem_parse("a\n", "xml", &problem), BAD_ARGUMENT, "dlx");
    FAILS(pavane_problem_parse("\xff", NULL, &problem), BAD_ARGUMENT, "`text` is not UTF-8");
    assert(!problem);
}

static void refuses_a_bad_option_and_keeps_the_problem(void) {
    PavaneProblem *problem = parsed("a b\na\n", "dlx");
    const size_t twice[] = {1, 1}, beyond[] = {1, 2};
    const uint32_t colours[] = {1};
    FAILS(pavane_problem_add_option(problem, NULL, twice, NULL, 2, NULL), BAD_INPUT, "`b` is in this option twice");
    FAILS(pavane_problem_add_option(problem, NULL, beyond, NULL, 2, NULL), BAD_ARGUMENT, "no item 2");
    FAILS(pavane_problem_add_option(problem, NULL, twice, colours, 1, NULL), BAD_INPUT, "is primary");
    FAILS(pavane_problem_add_option(problem, NULL, twice, NULL, 1, "-1"), BAD_INPUT, "not a cost");
    FAILS(pavane_problem_add_option(problem, NULL, twice, NULL, 1, "1"), BAD_INPUT, "has no cost");
    FAILS(pavane_problem_add_option(problem, "\xc3", twice, NULL, 1, NULL), BAD_ARGUMENT, "`name` is not UTF-8");
    FAILS(pavane_problem_add_option(problem, NULL, NULL, NULL, 1, NULL), BAD_ARGUMENT, "`items` is NULL");
    FAILS(pavane_problem_add_option(problem, NULL, twice, NULL, SIZE_MAX, NULL), BAD_ARGUMENT, "no option has");
    FAILS(pavane_problem_add_primary(problem, NULL, 2, 1), BAD_INPUT, "lower bound");
    OK(pavane_problem_add_option(problem, NULL, twice, NULL, 1, NULL));
    answers(pavane_solve, problem, PAVANE_STATUS_SOLVED, "{\"status\": \"solved\", \"options\": [1, 2]}");
    pavane_problem_free(problem);
}

static void refuses_null(void) {
    PavaneProblem *problem = pavane_problem_new();
    PavaneResult *result;
    size_t length;
    for (size_t at = 0; at < QUESTION_COUNT; at++) {
        FAILS(QUESTIONS[at](NULL, NULL, &result), BAD_ARGUMENT, "`problem` is NULL");
        assert(!result);
        FAILS(QUESTIONS[at](problem, NULL, NULL), BAD_ARGUMENT, "`result` is NULL");
    }
    FAILS(pavane_visit(problem, NULL, NULL, NULL, &result), BAD_ARGUMENT, "`visitor` is NULL");
    FAILS(pavane_sudoku_solve(NULL, NULL, &result), BAD_ARGUMENT, "`text` is NULL");
    FAILS(pavane_problem_add_secondary(NULL, NULL), BAD_ARGUMENT, "`problem` is NULL");
    FAILS(pavane_problem_parse("", NULL, NULL), BAD_ARGUMENT, "`problem` is NULL");
    FAILS(pavane_settings_set_threads(NULL, 1), BAD_ARGUMENT, "`settings` is NULL");
    FAILS(pavane_settings_interrupt(NULL), BAD_ARGUMENT, "`settings` is NULL");
    assert(pavane_result_status(NULL) == PAVANE_STATUS_UNKNOWN && !pavane_result_json(NULL));
    assert(!pavane_result_options(NULL, &length) && !pavane_result_options(NULL, NULL));
    assert(pavane_problem_item_count(NULL) == 0 && !pavane_problem_warnings(NULL));
    pavane_problem_free(problem);
    pavane_problem_free(NULL);
    pavane_settings_free(NULL);
    pavane_result_free(NULL);
    pavane_name_free(NULL);
}

static bool count_down(void *data, const size_t *options, size_t length) {
    for (size_t at = 1; at < length; at++) {
        assert(options[at - 1] < options[at]);
    }
    return --*(int *)data > 0;
}

static void visits_until_told_to_stop(void) {
    PavaneProblem *problems[] = {parsed("a b\na\nb\na b\n", "dlx"), endless()};
    const char *counts[] = {"2", "1000"};
    for (size_t at = 0; at < 2; at++) {
        PavaneResult *result;
        int left = 1000;
        OK(pavane_visit(problems[at], NULL, count_down, &left, &result));
        assert(pavane_result_status(result) == PAVANE_STATUS_SOLVED && left == 1000 - atoi(counts[at]));
        IS(pavane_result_count(result), counts[at]);
        pavane_result_free(result);
        pavane_problem_free(problems[at]);
    }
}

static void a_limit_is_no_verdict(void) {
    PavaneProblem *problem = endless();
    PavaneSettings *settings = pavane_settings_new();
    FAILS(pavane_settings_set_time_limit(settings, NAN), BAD_ARGUMENT, "seconds");
    FAILS(pavane_settings_set_time_limit(settings, -1), BAD_ARGUMENT, "seconds");
    OK(pavane_settings_set_time_limit(settings, INFINITY));
    OK(pavane_settings_set_time_limit(settings, 0.1));
    OK(pavane_settings_set_memory_limit(settings, 100 << 20));
    OK(pavane_settings_set_threads(settings, 2));
    OK(pavane_settings_set_seed(settings, 7));
    for (size_t at = 1; at < QUESTION_COUNT; at++) {
        PavaneResult *result;
        FAILS(QUESTIONS[at](problem, settings, &result), STOPPED, "time limit");
        assert(pavane_result_status(result) == PAVANE_STATUS_LIMIT);
        pavane_result_free(result);
    }
    pavane_settings_free(settings);
    pavane_problem_free(problem);
}

static void *interrupt(void *settings) {
    IS(pavane_error_message(), "");
    OK(pavane_settings_interrupt(settings));
    return NULL;
}

static bool interrupt_from_another_thread(void *settings, double seconds, uint64_t nodes) {
    pthread_t thread;
    assert(seconds >= 0 && nodes < UINT64_MAX);
    assert(pthread_create(&thread, NULL, interrupt, settings) == 0 && pthread_join(thread, NULL) == 0);
    return true;
}

static bool stop_after_some_nodes(void *data, double seconds, uint64_t nodes) {
    (void)data;
    assert(seconds < 60);
    return nodes < 1000;
}

static void is_interrupted(PavaneListener listener) {
    PavaneProblem *problem = endless();
    PavaneSettings *settings = pavane_settings_new();
    PavaneResult *result;
    OK(pavane_settings_set_listener(settings, listener, settings));
    FAILS(pavane_count(problem, settings, &result), STOPPED, "interrupted");
    assert(pavane_result_status(result) == PAVANE_STATUS_INTERRUPTED);
    pavane_result_free(result);

    OK(pavane_settings_set_listener(settings, NULL, NULL));
    char blank[25 * 25 + 1] = {0};
    memset(blank, '.', 25 * 25);
    FAILS(pavane_sudoku_solve(blank, settings, &result), STOPPED, "interrupted");
    assert(pavane_result_status(result) == PAVANE_STATUS_INTERRUPTED);
    pavane_result_free(result);
    pavane_settings_free(settings);
    pavane_problem_free(problem);
}

static void solves_sudoku(void) {
    const char *puzzles[] = {"1... ..1. .2.. ...3", "1... .... .... ....", "11.. .... .... ...."};
    const PavaneStatus statuses[] = {PAVANE_STATUS_UNIQUE, PAVANE_STATUS_MULTIPLE, PAVANE_STATUS_NONE};
    PavaneResult *result;
    for (size_t at = 0; at < 3; at++) {
        OK(pavane_sudoku_solve(puzzles[at], NULL, &result));
        const char *grid = pavane_result_grid(result);
        assert(pavane_result_status(result) == statuses[at] && !grid == (at == 2));
        assert(at > 0 || strcmp(grid, "1432231432414123") == 0);
        pavane_result_free(result);
    }
    FAILS(pavane_sudoku_solve("1... ..1. .2.. ...", NULL, &result), BAD_INPUT, "line 1");
}

int main(void) {
    assert(strchr(pavane_version(), '.'));
    builds_with_bounds_colours_and_costs();
    tells_no_solution_from_the_empty_one();
    counts_past_64_bits();
    reads_and_describes();
    refuses_a_bad_option_and_keeps_the_problem();
    refuses_null();
    visits_until_told_to_stop();
    a_limit_is_no_verdict();
    is_interrupted(interrupt_from_another_thread);
    is_interrupted(stop_after_some_nodes);
    solves_sudoku();
    return 0;
}
