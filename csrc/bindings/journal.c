// Recording a world, and playing a recording back.
#include "bindings/assets.h"

#include "world/journal.h"
#include "world/playback.h"
#include "world/snapshot.h"

// The entries go into the list before any Python runs, so that Ctrl-C cannot lose them.
static bool hand_over_entries(rw_py_world *self) {
    rw_buffer *entries = &self->world->journal->entries;
    if (entries->failed) {
        PyErr_SetString(PyExc_MemoryError, "the recording ran out of memory");
        return false;
    }
    if (entries->size == 0) {
        return true;
    }
    PyObject *bytes =
        PyBytes_FromStringAndSize((const char *)entries->bytes, (Py_ssize_t)entries->size);
    bool taken = bytes != NULL && PyList_Append(self->reel.pending, bytes) == 0;
    Py_XDECREF(bytes);
    entries->size = taken ? 0 : entries->size;
    return taken;
}

int rw_py_steps_until_report(const rw_py_world *self) {
    const rw_journal *journal = self->world->journal;
    return journal != NULL ? (int)(self->reel.reported + self->reel.interval - journal->steps)
                           : INT_MAX;
}

bool rw_py_report_steps(rw_py_world *self) {
    if (self->world->journal == NULL) {
        return true;
    }
    bool is_due = rw_py_steps_until_report(self) <= 0;
    if (is_due) {
        self->reel.reported = self->world->journal->steps;
    }
    if (!hand_over_entries(self)) {
        return false;
    }
    PyObject *result = is_due ? PyObject_CallFunction(self->reel.listener, "I", self->reel.reported)
                              : Py_NewRef(Py_None);
    Py_XDECREF(result);
    return result != NULL;
}

PyObject *rw_py_begin_journal(rw_py_world *self, PyObject *args) {
    rw_reel reel = {0};
    if (!PyArg_ParseTuple(args, "O!OH", &PyList_Type, &reel.pending, &reel.listener,
                          &reel.interval)) {
        return NULL;
    }
    rw_error error;
    if (!rw_journal_begin(self->world, &error)) {
        return rw_raise(self->module, &error);
    }
    self->reel = (rw_reel){Py_NewRef(reel.pending), Py_NewRef(reel.listener),
                           reel.interval > 0 ? reel.interval : 1, 0};
    Py_RETURN_NONE;
}

void rw_py_drop_journal(rw_py_world *self) {
    rw_journal_end(self->world);
    Py_CLEAR(self->reel.pending);
    Py_CLEAR(self->reel.listener);
}

PyObject *rw_py_end_journal(rw_py_world *self, PyObject *args) {
    (void)args;
    bool whole = self->world->journal == NULL || hand_over_entries(self);
    rw_py_drop_journal(self);
    return whole ? Py_NewRef(Py_None) : NULL;
}

PyObject *rw_py_journal_steps(rw_py_world *self, PyObject *args) {
    (void)args;
    return PyLong_FromUnsignedLong(self->world->journal != NULL ? self->world->journal->steps : 0);
}

PyObject *rw_py_note_tracked(rw_py_world *self, PyObject *args) {
    const char *parts = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(args, "y#", &parts, &size)) {
        return NULL;
    }
    if (self->world->journal != NULL) {
        rw_journal_note(self->world, RW_TOPIC_TRACKED, parts, (size_t)size);
    }
    return rw_py_report_steps(self) ? Py_NewRef(Py_None) : NULL;
}

static const void *records_in(PyObject *bytes, size_t record_size, size_t *count) {
    *count = (size_t)PyBytes_GET_SIZE(bytes) / record_size;
    return PyBytes_AS_STRING(bytes);
}

PyObject *rw_py_replay_step(rw_py_world *self, PyObject *args) {
    PyObject *bytes = NULL;
    if (!PyArg_ParseTuple(args, "S", &bytes)) {
        return NULL;
    }
    size_t count = 0;
    const rw_command_record *commands = records_in(bytes, sizeof *commands, &count);
    rw_error error;
    return rw_world_replay_step(self->world, commands, count, &error)
               ? PyLong_FromUnsignedLongLong(rw_world_hash(self->world))
               : rw_raise(self->module, &error);
}

PyObject *rw_py_show_step(rw_py_world *self, PyObject *args) {
    PyObject *commands = NULL, *bodies = NULL, *figures = NULL, *carried = NULL;
    if (!PyArg_ParseTuple(args, "SSSS", &commands, &bodies, &figures, &carried)) {
        return NULL;
    }
    rw_scene_moment moment;
    moment.commands = records_in(commands, sizeof *moment.commands, &moment.command_count);
    moment.bodies = records_in(bodies, sizeof *moment.bodies, &moment.body_count);
    moment.figures = records_in(figures, sizeof *moment.figures, &moment.figure_count);
    moment.carried = records_in(carried, sizeof *moment.carried, &moment.carried_count);
    rw_error error;
    return rw_none_or_raise(self, rw_world_show_step(self->world, &moment, &error), &error);
}

PyObject *rw_py_replay_edit(rw_py_world *self, PyObject *args) {
    PyObject *record = NULL, *payload = NULL, *assets = NULL;
    int only_show = 0;
    if (!PyArg_ParseTuple(args, "SSp|O!", &record, &payload, &only_show, &PyTuple_Type, &assets)) {
        return NULL;
    }
    const rw_edit *edit = (const rw_edit *)PyBytes_AS_STRING(record);
    if ((size_t)PyBytes_GET_SIZE(record) != sizeof *edit || edit->piece_count < 0 ||
        edit->byte_count < 0 || (size_t)PyBytes_GET_SIZE(payload) != rw_edit_payload_size(edit)) {
        return PyErr_Format(self->module->state_error, "an edit is not as long as it says");
    }
    rw_library library = {0};
    bool adds = edit->kind == RW_EDIT_ADD_BODY || edit->kind == RW_EDIT_ADD_REPLICANT;
    if (adds && !rw_read_library(assets, &library)) {
        rw_library_free(&library);
        return NULL;
    }
    rw_error error;
    const char *bytes = PyBytes_AS_STRING(payload);
    bool applied = only_show ? rw_world_show_edit(self->world, *edit, bytes, &library, &error)
                             : rw_world_apply_with(self->world, edit, bytes, &library, &error) != 0;
    rw_library_free(&library);
    return rw_none_or_raise(self, applied, &error);
}

PyObject *rw_py_cancel_actions(rw_py_world *self, PyObject *args) {
    (void)args;
    rw_world_cancel_actions(self->world);
    Py_RETURN_NONE;
}

// Each topic's name, and its parts as (name, is a list, layout).
PyObject *rw_py_message_layouts(PyObject *module, PyObject *nothing) {
    (void)module;
    (void)nothing;
    PyObject *topics = PyList_New(0);
    for (int topic = 0; topic < RW_TOPIC_COUNT; topic++) {
        PyObject *parts = PyList_New(0);
        for (int i = 0; i < RW_MAX_MESSAGE_PARTS && rw_messages[topic].parts[i].name != NULL; i++) {
            const rw_message_part *part = &rw_messages[topic].parts[i];
            rw_append(&parts, Py_BuildValue("siN", part->name, part->is_list,
                                            rw_py_describe_layout(part->layout)));
        }
        rw_append(&topics, Py_BuildValue("sN", rw_messages[topic].topic, parts));
    }
    return topics;
}
