files:
  BUILD.bazel: cc_test(name = "cart")
  .bazelrc: ''
runnerSettings: [.bazelrc]
