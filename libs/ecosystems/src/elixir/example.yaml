files:
  mix.exs: 'test_paths: ["test"]'
  test/test_helper.exs: ''
tests: [test/test_helper.exs]
runnerSettings: [test/test_helper.exs]
