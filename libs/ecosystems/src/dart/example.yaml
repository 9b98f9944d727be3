files:
  dart_test.yaml: ''
runnerSettings: [dart_test.yaml]
