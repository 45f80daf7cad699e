// Snapshots, copies and stored worlds.
#include "bindings/assets.h"

#include "world/snapshot.h"

typedef bool block_writer(const rw_world *world, rw_buffer *buffer, rw_error *error);

// Frees the buffer.
static PyObject *make_bytes(const rw_module *module, rw_buffer *buffer, bool written,
                            const rw_error *error) {
    PyObject *bytes =
        written ? PyBytes_FromStringAndSize((const char *)buffer->bytes, (Py_ssize_t)buffer->size)
                : rw_raise(module, error);
    free(buffer->bytes);
    return bytes;
}

static PyObject *write_block(const rw_py_world *self, block_writer *writer) {
    rw_buffer buffer = {0};
    rw_error error;
    bool written = writer(self->world, &buffer, &error);
    return make_bytes(self->module, &buffer, written, &error);
}

PyObject *rw_py_snapshot(rw_py_world *self, PyObject *args) {
    (void)args;
    return write_block(self, rw_world_snapshot);
}

PyObject *rw_py_store(rw_py_world *self, PyObject *args) {
    (void)args;
    return write_block(self, rw_world_store);
}

PyObject *rw_py_state_hash(rw_py_world *self, PyObject *args) {
    (void)args;
    return PyLong_FromUnsignedLongLong(rw_world_hash(self->world));
}

PyObject *rw_py_restore(rw_py_world *self, PyObject *args) {
    PyObject *bytes = NULL;
    int only_check = 0;
    if (!PyArg_ParseTuple(args, "Sp", &bytes, &only_check)) {
        return NULL;
    }
    rw_block block;
    rw_error error;
    bool restored = rw_world_open_snapshot(self->world, PyBytes_AS_STRING(bytes),
                                           (size_t)PyBytes_GET_SIZE(bytes), &block, &error) &&
                    (only_check || rw_world_restore(self->world, &block, &error));
    return rw_none_or_raise(self, restored, &error);
}

// The GIL is held while colliders are made, so that a fork never finds Bullet's lock taken.
PyObject *rw_py_clone(rw_py_world *self, PyObject *args) {
    (void)args;
    rw_error error;
    return rw_py_wrap_world(self->module, rw_world_clone(self->world, &error), &error);
}

static PyObject *load_world(PyObject *module, PyObject *args) {
    rw_module *state = PyModule_GetState(module);
    PyObject *bytes = NULL, *assets = NULL;
    rw_library library = {0};
    if (!PyArg_ParseTuple(args, "S|O!", &bytes, &PyTuple_Type, &assets) ||
        !rw_read_library(assets, &library)) {
        rw_library_free(&library);
        return NULL;
    }
    rw_error error;
    unsigned mode = rw_use_standard_floats();
    rw_world *world = rw_world_load(state->assets, PyBytes_AS_STRING(bytes),
                                    (size_t)PyBytes_GET_SIZE(bytes), &library, &error);
    rw_library_free(&library);
    rw_put_back_floats(mode);
    return rw_py_wrap_world(state, world, &error);
}

static PyObject *make_block(PyObject *module, PyObject *tables) {
    if (!PyTuple_Check(tables) || PyTuple_GET_SIZE(tables) != RW_TABLE_COUNT) {
        return PyErr_Format(PyExc_TypeError, "a block needs a tuple of %d tables", RW_TABLE_COUNT);
    }
    rw_buffer buffer = {0};
    rw_block_writer writer = rw_block_begin(&buffer, rw_tables_digest());
    for (int table = 0; table < RW_TABLE_COUNT; table++) {
        char *records = NULL;
        Py_ssize_t size = 0;
        if (PyBytes_AsStringAndSize(PyTuple_GET_ITEM(tables, table), &records, &size) < 0) {
            free(buffer.bytes);
            return NULL;
        }
        rw_block_add(&writer, (rw_table)table, records,
                     (size_t)size / rw_tables[table].layout->size);
    }
    rw_error error;
    bool written = rw_block_end(&writer, &error);
    return make_bytes(PyModule_GetState(module), &buffer, written, &error);
}

// A field is (name, offset, size, storage, layout or None).
PyObject *rw_py_describe_layout(const rw_layout *layout) {
    PyObject *fields = PyList_New(0);
    for (int i = 0; i < layout->field_count; i++) {
        const rw_field *field = &layout->fields[i];
        rw_append(&fields,
                  Py_BuildValue("snnCN", field->name, (Py_ssize_t)field->offset,
                                (Py_ssize_t)field->size, rw_field_storage(field),
                                field->layout != NULL ? rw_py_describe_layout(field->layout)
                                                      : Py_NewRef(Py_None)));
    }
    return Py_BuildValue("nN", (Py_ssize_t)layout->size, fields);
}

static PyObject *table_layouts(PyObject *module, PyObject *nothing) {
    (void)module;
    (void)nothing;
    PyObject *tables = PyList_New(0);
    for (int table = 0; table < RW_TABLE_COUNT; table++) {
        rw_append(&tables, Py_BuildValue("sN", rw_tables[table].name,
                                         rw_py_describe_layout(rw_tables[table].layout)));
    }
    return tables;
}

bool rw_py_add_state(PyObject *module) {
    static PyMethodDef functions[] = {{"load_world", load_world, METH_VARARGS, NULL},
                                      {"make_block", make_block, METH_O, NULL},
                                      {"table_layouts", table_layouts, METH_NOARGS, NULL},
                                      {"message_layouts", rw_py_message_layouts, METH_NOARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0 && rw_py_add_assets(module);
}
