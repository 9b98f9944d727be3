files:
  .proverc: ''
runnerSettings: [.proverc]
