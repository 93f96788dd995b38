#include "daemon/service/service.h"

#include "daemon/http/tokens.h"
#include "daemon/process/log.h"
#include "daemon/process/state.h"
#include "daemon/service/imported.h"
#include "kernels/base/numbers.h"

#include <stdlib.h>
#include <unistd.h>

/* OpenMP settings inherited from a user's shell are meant for their programs. Left alone, they would shrink
 * the probe's team, or keep the daemon and every worker on the one CPU to which OpenMP has bound this thread.
 */
static void shed_openmp_settings(const struct service *service)
{
    static const char *const names[] = {"OMP_NUM_THREADS",  "OMP_THREAD_LIMIT", "OMP_DYNAMIC",
                                        "OMP_PROC_BIND",    "OMP_PLACES",       "KMP_AFFINITY",
                                        "GOMP_CPU_AFFINITY"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        unsetenv(names[i]);
    if (service->share.cpus[0])
        topology_bind(&service->topology, service->share.cpus);
}

static bool open_state(struct service *service, struct error *error)
{
    struct error obstacle;
    enum claim claim = state_claim(service->settings->state_folder, service->host_name, service->state_folder,
                                   &service->state_lock, &obstacle);
    if (claim == CLAIM_TAKEN)
        return FAIL(error, obstacle.code, "%s", obstacle.message);
    if (claim != CLAIM_HELD)
        log_warning("%s", obstacle.message);
    service->holds_state = claim != CLAIM_UNLOCKED;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/spmvd.db", service->state_folder);
    service->database =
        service->holds_state ? database_open(path, error) : database_open_unwritable(path, error);
    return service->database;
}

bool service_open(struct service *service, const struct settings *settings, const struct sockets *sockets,
                  const struct job_kind *const *job_kinds, struct error *error)
{
    *service = (struct service){.settings = settings, .sockets = sockets, .state_lock = -1};
    models_open(&service->models);
    gethostname(service->host_name, sizeof service->host_name - 1);
    share_detect(&service->share, 0);
    service->share.ranks = 1;
    if (!workers_open(&service->workers, (int)service->settings->limits.workers, error) ||
        !confinement_set(&service->workers.confinement, settings->worker_cpus, error) ||
        !topology_load_with_devices(&service->topology, NULL, error))
        return false;
    shed_openmp_settings(service);
    topology_key(&service->topology, isa_detect(), service->machine_key);

    if (!open_state(service, error) ||
        !database_claim_machine(service->database, service->machine_key, &service->machine_id, error))
        return false;
    service->jobs = (struct jobs){.kinds = job_kinds,
                                  .service = service,
                                  .database = service->database,
                                  .machine_id = service->machine_id,
                                  .state_folder = service->state_folder,
                                  .workers = &service->workers,
                                  .limits = &settings->limits,
                                  .changing = PTHREAD_MUTEX_INITIALIZER,
                                  .cancel_event = -1,
                                  .saving = PTHREAD_MUTEX_INITIALIZER};
    service->tokens = tokens_open(service->database);
    return service->tokens || FAIL(error, ERROR_NO_MEMORY, "out of memory for the tokens");
}

struct measurement_key service_key(const struct service *service, uid_t user, const struct request *request)
{
    struct measurement_key key =
        measurement_key_of(request, topology_span(&service->topology, request->share.cpus));
    key.machine_id = service->machine_id;
    key.user_id = user;
    return key;
}

void service_close(struct service *service)
{
    tokens_close(service->tokens);
    imported_forget(&service->models);
    models_close(&service->models);
    database_close(service->database);
    if (service->state_lock >= 0)
        close(service->state_lock);
    topology_free(&service->topology);
    workers_close(&service->workers);
}
