// Runs `packing.py` on Pyodide, with the working folder at /stage.
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/stage", process.cwd());
pyodide.runPython("import runpy; runpy.run_path('/stage/packing.py', run_name='__main__')");
