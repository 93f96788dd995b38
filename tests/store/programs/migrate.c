/* Opens a database as the daemon does, which brings it up to date, and does no more. */
#include "store/database/database.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    struct error error = {.code = ERROR_INVALID, .message = "usage: migrate FILE"};
    struct database *database = argc == 2 ? database_open(argv[1], &error) : NULL;
    if (database)
        error = database_condition(database).reason;
    database_close(database);
    fputs(error.message, stderr);
    return error.code == ERROR_NONE ? EXIT_SUCCESS : EXIT_FAILURE;
}
