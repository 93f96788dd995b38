#include "daemon/service/imported.h"

#include "daemon/process/log.h"

#include <malloc.h>
#include <string.h>

static const struct served none;

/* Moves the slot of that model to the front. Failing that, the last slot, emptied. */
static struct imported_slot *bring_forward(struct imported_slot *slots, struct holding holding)
{
    int place = 0;
    while (place < IMPORTED_SLOTS - 1 && memcmp(&slots[place].holding, &holding, sizeof holding) != 0)
        place++;
    struct imported_slot slot = slots[place];
    memmove(slots + 1, slots, place * sizeof *slots);
    if (memcmp(&slot.holding, &holding, sizeof holding) != 0) {
        model_free(slot.served.model);
        slot = (struct imported_slot){0};
    }
    slots[0] = slot;
    return slots;
}

const struct served *imported_hold(struct models *models, const struct twin *twin)
{
    struct holding holding = {0};
    struct error error;
    if (twin->origin == TWIN_STORED && !database_find_imported(models->database, twin, &holding, &error))
        log_warning("cannot look for the model of %s: %s", twin->name, error.message);
    pthread_mutex_lock(&models->imported_turn);
    if (!holding.model_version)
        return &none;
    struct imported_slot *slot = bring_forward(models->imported, holding);
    if (slot->holding.model_version)
        return &slot->served;
    struct model *model = models_read(models->database, holding.machine_id, holding.model_version, &error);
    if (model)
        slot->served = (struct served){.version = holding.model_version, .model = model};
    else
        log_warning("%s: %s; going on with the cost model", twin->name, error.message);
    /* A stale model stays so, and is not read again. */
    if (model || error.code == ERROR_NOT_APPLICABLE)
        slot->holding = holding;
    return &slot->served;
}

void imported_release(struct models *models)
{
    pthread_mutex_unlock(&models->imported_turn);
}

void imported_forget(struct models *models)
{
    pthread_mutex_lock(&models->imported_turn);
    for (int i = 0; i < IMPORTED_SLOTS; i++) {
        model_free(models->imported[i].served.model);
        models->imported[i] = (struct imported_slot){0};
    }
    pthread_mutex_unlock(&models->imported_turn);
    malloc_trim(0);
}
