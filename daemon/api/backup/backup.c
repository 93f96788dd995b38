/* The route that copies the database. */
#include "daemon/api/area.h"

#include "daemon/process/users.h"
#include "daemon/service/delegation.h"
#include "kernels/base/numbers.h"
#include "store/database/backup.h"

#include <stdlib.h>

static bool is_wanted(const void *call)
{
    return !call_is_given_up(call);
}

static struct reply get_backup(const struct call *call)
{
    /* It holds everyone's records, so it is only for those who could read the file anyway. */
    if (!user_always_administers(call->caller.user))
        return reply_problem(
            HTTP_FORBIDDEN,
            "a backup holds every user's records, so only root and the daemon's user may take one");
    struct database *database = call->service->database;
    /* The state's own disk comes last, lest the copy fill it. */
    const char *folders[] = {getenv("TMPDIR"), "/var/tmp", call->service->state_folder};
    struct error error = {.code = ERROR_SYSTEM,
                          .message = "there is no room for the copy in TMPDIR, /var/tmp or the state folder"};
    int file = -1;
    for (size_t i = 0; file < 0 && i < COUNT_OF(folders) && is_wanted(call); i++)
        if (folders[i] && folder_has_room(folders[i], database_file_bytes(database)))
            file = database_back_up(database, folders[i], (struct demand){is_wanted, call}, &error);
    if (file < 0 && !is_wanted(call))
        return reply_stopping();
    if (file < 0)
        return reply_error(HTTP_SERVICE_UNAVAILABLE, &error);
    return (struct reply){
        .status = HTTP_OK, .file = file, .content_type = "application/vnd.sqlite3", .file_name = "spmvd.db"};
}

static const struct route routes[] = {
    {"GET", "/v1/backup", ACCESS_ADMINISTRATOR, ACCEPTS_NOTHING, NULL, .handle = get_backup},
    {0},
};

const struct area backup_area = {.routes = routes};
