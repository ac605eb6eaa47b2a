/* Pavane: exact cover and minimum cover. docs/c.md is the manual.
 *
 * Items and options are numbered from 0. Text is UTF-8 and ends in a zero byte. A pointer may be NULL only where
 * that is said; any other NULL is refused. A handle is freed once, by its own function, which takes NULL too.
 * Threads may share a handle while every call on it takes it as const.
 */

#ifndef PAVANE_H
#define PAVANE_H

/* Written by cbindgen from the Rust beside it. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The `max` of a primary item with no upper bound.
#define PAVANE_UNBOUNDED 4294967295

// How a call ended. After any but the first, `pavane_error_message` says why.
typedef enum PavaneCode {
  // It did what was asked. A proof that there is no solution is such an end.
  PAVANE_CODE_OK = 0,
  // A limit or an interrupt cut it short. A question still gives a result, with what was found.
  PAVANE_CODE_STOPPED = 1,
  // A pointer is NULL, a text is not UTF-8, or a number is out of range.
  PAVANE_CODE_BAD_ARGUMENT = 2,
  // The problem or puzzle is at fault.
  PAVANE_CODE_BAD_INPUT = 3,
  // A file could not be read.
  PAVANE_CODE_FILE = 4,
  // A fault in Pavane. The handles of the call can still be freed.
  PAVANE_CODE_PANIC = 5,
} PavaneCode;

// How a search ended.
typedef enum PavaneStatus {
  // The result is NULL.
  PAVANE_STATUS_UNKNOWN = 0,
  // It is proved that there is no solution.
  PAVANE_STATUS_NONE = 1,
  // The solutions that were asked for were found.
  PAVANE_STATUS_SOLVED = 2,
  // The Sudoku has just one solution.
  PAVANE_STATUS_UNIQUE = 3,
  // It has several.
  PAVANE_STATUS_MULTIPLE = 4,
  // The count is exact.
  PAVANE_STATUS_COMPLETE = 5,
  // No solution is cheaper.
  PAVANE_STATUS_OPTIMAL = 6,
  // There is a solution, which may not be the cheapest.
  PAVANE_STATUS_FOUND = 7,
  // A time or memory limit stopped it. In a search for the cheapest, an interrupt counts as one.
  PAVANE_STATUS_LIMIT = 8,
  // It was interrupted.
  PAVANE_STATUS_INTERRUPTED = 9,
} PavaneStatus;

// Items to cover, and options that cover them.
typedef struct PavaneProblem PavaneProblem;

// The answer to a question. What its functions return lasts as long as it does, and is NULL where it has no such
// part or is itself NULL.
typedef struct PavaneResult PavaneResult;

// Limits for any number of questions. Each question has the whole of them.
typedef struct PavaneSettings PavaneSettings;

// Is shown a solution's options, ascending, which last until it returns. It returns whether to go on.
typedef bool (*PavaneVisitor)(void *data, const size_t *options, size_t length);

// Hears how far a search has come, about 20 times a second, on the thread that asked. Returning false is a call
// of `pavane_settings_interrupt`.
typedef bool (*PavaneListener)(void *data, double seconds, uint64_t nodes);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0".
const char *pavane_version(void);

// Why this thread's last failed call failed, or "". It lasts until the next one fails.
const char *pavane_error_message(void);

// A problem with no items and no options.
struct PavaneProblem *pavane_problem_new(void);

// Reads a problem from a text. `format` is a name such as "dlx", or NULL to let the content decide.
enum PavaneCode pavane_problem_parse(const char *text, const char *format, struct PavaneProblem **problem);

// Reads a problem from a file, or from standard input for "-". If `format` is NULL, the extension decides, and
// then the content.
enum PavaneCode pavane_problem_read(const char *path,
                                    const char *format,
                                    struct PavaneProblem **problem);

// Frees a problem. Its results stay usable.
void pavane_problem_free(struct PavaneProblem *problem);

// Adds an item that is covered from `min` to `max` times; 1 and 1 make the usual one. `name` may be NULL.
enum PavaneCode pavane_problem_add_primary(struct PavaneProblem *problem,
                                           const char *name,
                                           uint32_t min,
                                           uint32_t max);

// Adds an item that is covered at most once, or by options that all give it one colour. `name` may be NULL.
enum PavaneCode pavane_problem_add_secondary(struct PavaneProblem *problem, const char *name);

// Adds an option of `length` items. If it fails, the problem stays as it was.
//
// `colours` lies beside `items`, with 0 for no colour. `cost` is a decimal such as "2.5", which is kept exactly;
// either every option has one, or each costs 1. `name`, `colours` and `cost` may be NULL.
enum PavaneCode pavane_problem_add_option(struct PavaneProblem *problem,
                                          const char *name,
                                          const size_t *items,
                                          const uint32_t *colours,
                                          size_t length,
                                          const char *cost);

// The number of items, which is also the number that the next will get. It is 0 for NULL.
size_t pavane_problem_item_count(const struct PavaneProblem *problem);

// The number of options, which is also the number that the next will get. It is 0 for NULL.
size_t pavane_problem_option_count(const struct PavaneProblem *problem);

// What its reader took to be legal but perhaps a mistake, a line each, or "". It lasts as long as the problem.
const char *pavane_problem_warnings(const struct PavaneProblem *problem);

// Gives an item's name, or else its number from 1. Free it with `pavane_name_free`.
enum PavaneCode pavane_problem_item_name(const struct PavaneProblem *problem, size_t item, char **name);

// Gives an option's name, or else its number from 1. Free it with `pavane_name_free`.
enum PavaneCode pavane_problem_option_name(const struct PavaneProblem *problem, size_t option, char **name);

// Sets `length` to the number of an option's items, and copies up to `capacity` of them into `items`.
// With no capacity, `items` may be NULL.
enum PavaneCode pavane_problem_option_items(const struct PavaneProblem *problem,
                                            size_t option,
                                            size_t *items,
                                            size_t capacity,
                                            size_t *length);

// Finds one solution: the result has its options.
//
// In every question `settings` may be NULL, and `*result` is set, to NULL unless the code is OK or STOPPED.
enum PavaneCode pavane_solve(const struct PavaneProblem *problem,
                             const struct PavaneSettings *settings,
                             struct PavaneResult **result);

// Shows each solution to `visitor`, on the calling thread, until that returns false: the result has the count of
// those shown. `data` may be anything.
enum PavaneCode pavane_visit(const struct PavaneProblem *problem,
                             const struct PavaneSettings *settings,
                             PavaneVisitor visitor,
                             void *data,
                             struct PavaneResult **result);

// Counts the solutions, by whatever method is fastest: the result has the count.
enum PavaneCode pavane_count(const struct PavaneProblem *problem,
                             const struct PavaneSettings *settings,
                             struct PavaneResult **result);

// Finds the cheapest solution: the result has its options, its cost and a bound.
enum PavaneCode pavane_optimize(const struct PavaneProblem *problem,
                                const struct PavaneSettings *settings,
                                struct PavaneResult **result);

// The same with overlaps allowed: "exactly u times" becomes "at least u".
enum PavaneCode pavane_cover(const struct PavaneProblem *problem,
                             const struct PavaneSettings *settings,
                             struct PavaneResult **result);

// Solves the one Sudoku in `text`, in any layout and with any rules that the command reads, and proves whether
// the solution is unique: the result has the grid.
enum PavaneCode pavane_sudoku_solve(const char *text,
                                    const struct PavaneSettings *settings,
                                    struct PavaneResult **result);

// Frees a result, and all that its functions returned.
void pavane_result_free(struct PavaneResult *result);

// How its search ended.
enum PavaneStatus pavane_result_status(const struct PavaneResult *result);

// The options of the solution, ascending, and in `length` their number. The empty solution is not NULL.
const size_t *pavane_result_options(const struct PavaneResult *result, size_t *length);

// The number of solutions counted or visited, in decimal, at any size. After a stop there may be more.
const char *pavane_result_count(const struct PavaneResult *result);

// The exact cost of the cheapest solution found, in decimal.
const char *pavane_result_cost(const struct PavaneResult *result);

// No solution costs less than this decimal.
const char *pavane_result_bound(const struct PavaneResult *result);

// A Sudoku's solution on one line, in the puzzle's symbols.
const char *pavane_result_grid(const struct PavaneResult *result);

// The result as the command's `--json` prints it, where options are numbered from 1.
const char *pavane_result_json(const struct PavaneResult *result);

// The default settings: all cores, no time limit, and half of the memory that is free.
struct PavaneSettings *pavane_settings_new(void);

// Frees settings that no question is using.
void pavane_settings_free(struct PavaneSettings *settings);

// The most threads to use; 0 is all cores. With 1, every run gives the same result.
enum PavaneCode pavane_settings_set_threads(struct PavaneSettings *settings, size_t threads);

// Stops each question after so many seconds. INFINITY is no limit.
enum PavaneCode pavane_settings_set_time_limit(struct PavaneSettings *settings, double seconds);

// The most bytes beside the problem itself. Less than 8 MiB counts as that.
enum PavaneCode pavane_settings_set_memory_limit(struct PavaneSettings *settings, uint64_t bytes);

// Seeds every random choice.
enum PavaneCode pavane_settings_set_seed(struct PavaneSettings *settings, uint64_t seed);

// Has `listener` called with `data` during each question. NULL is no listener, and `data` may be anything.
enum PavaneCode pavane_settings_set_listener(struct PavaneSettings *settings,
                                             PavaneListener listener,
                                             void *data);

// Stops every question that has these settings, now or later. Any thread may call it, or a signal handler.
enum PavaneCode pavane_settings_interrupt(const struct PavaneSettings *settings);

// Frees a name that a problem gave.
void pavane_name_free(char *name);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PAVANE_H */
