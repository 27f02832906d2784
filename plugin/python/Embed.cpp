//===- Embed.cpp - The interpreter that runs --ascend-python files --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <Python.h>

#include "ascend/Scripting/Loader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>

using namespace mlir;

static PyThreadState *mainThread = nullptr;

/// The folder `python` beside the one that holds this library.
static std::string findPackageFolder() {
  Dl_info self;
  SmallString<256> path;
  if (dladdr(&mainThread, &self))
    (void)llvm::sys::fs::real_path(self.dli_fname, path);
  llvm::sys::path::remove_filename(path);
  llvm::sys::path::remove_filename(path);
  llvm::sys::path::append(path, "python");
  return path.str().str();
}

/// Calls a function of `ascend_transform._host`, which returns None or why it
/// failed. The caller holds the GIL, and gives up `argument`.
static void callHost(StringRef origin, const char *function,
                     PyObject *argument) {
  PyObject *host = PyImport_ImportModule("ascend_transform._host");
  PyObject *result =
      host ? PyObject_CallMethod(host, function, "N", argument) : nullptr;
  if (!result) {
    PyErr_Print();
    ascend::failToLoadExtension(origin, "the package ascend_transform failed");
  }
  if (result != Py_None)
    ascend::failToLoadExtension(origin, PyUnicode_AsUTF8(result));
  Py_DECREF(result);
  Py_DECREF(host);
}

static void startPython(StringRef origin) {
  PyConfig config;
  PyConfig_InitPythonConfig(&config);
  // Output then keeps its order with diagnostics, and survives a failure.
  config.buffered_stdio = 0;
  config.configure_c_stdio = 0;
  config.install_signal_handlers = 0;
  config.parse_argv = 0;
  // Otherwise the python3 on PATH decides where the library is looked for.
  PyStatus status =
      PyConfig_SetBytesString(&config, &config.program_name, ASCEND_PYTHON);
  if (!PyStatus_Exception(status))
    status = Py_InitializeFromConfig(&config);
  PyConfig_Clear(&config);
  if (PyStatus_Exception(status))
    ascend::failToLoadExtension(origin, Twine("Python did not start: ") +
                                            status.err_msg);

  PyObject *folder = PyUnicode_DecodeFSDefault(findPackageFolder().c_str());
  PyList_Insert(PySys_GetObject("path"), 0, folder);
  Py_DECREF(folder);
  mainThread = PyEval_SaveThread();

  // Runs the files' atexit functions, and closes what they left open.
  std::atexit([] {
    PyGILState_Ensure();
    Py_FinalizeEx();
  });
  ascend::addExtensionInitializer("--ascend-python", [](MLIRContext *context) {
    PyGILState_STATE gil = PyGILState_Ensure();
    callHost("--ascend-python", "install",
             PyCapsule_New(context, nullptr, nullptr));
    PyGILState_Release(gil);
  });
}

static void runFile(const std::string &path) {
  if (!mainThread)
    startPython(path);
  PyEval_RestoreThread(mainThread);
  callHost(path, "run_file", PyUnicode_DecodeFSDefault(path.c_str()));
  PyEval_SaveThread();
}

static llvm::cl::list<std::string>
    files("ascend-python", llvm::cl::value_desc("file"),
          llvm::cl::desc("Load transform ops and types from a Python file"),
          llvm::cl::callback([](const std::string &path) { runFile(path); }));
