// A test's processes end before optimised code pays for its compilation, which takes a core from the other suites.
process.getBuiltinModule('node:v8').setFlagsFromString('--no-opt');
