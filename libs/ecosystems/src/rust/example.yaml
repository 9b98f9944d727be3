files:
  Cargo.toml: |
    [lib]
    doctest = false
    [dependencies]
    leftpad = "1"
  .cargo/config.toml: ''
  src/tests.rs: ''
  Cargo.lock: |
    [[package]]
    name = "leftpad"
    version = "1.0.0"
dependencies: [leftpad]
verify: [cargo test --offline]
tests: [src/tests.rs]
runnerSettings: [.cargo/config.toml]
hostFiles:
  .cargo/config.toml: |
    [registries.team]
    index = "sparse+https://packages.example/"
    token = "hunter2"
twoPassed: 'test result: ok. 2 passed; 0 failed'
