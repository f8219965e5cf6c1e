"""Python as WebAssembly, for Deno and for browsers: Pyodide's interpreter, with NumPy."""
