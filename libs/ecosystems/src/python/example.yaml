files:
  pyproject.toml: |
    [project]
    dependencies = ["leftpad>=1"]
    [tool.pytest.ini_options]
    addopts = "-q"
  setup.py: ''
  setup.cfg: ''
  requirements.txt: leftpad
  test_cart.py: 'def test_cart(): pass'
  uv.lock: &lock |
    [[package]]
    name = "leftpad"
    version = "1.0.0"
  poetry.lock: *lock
  pdm.lock: *lock
  Pipfile.lock: '{ "default": { "leftpad": { "version": "==1.0.0" } } }'
dependencies: [leftpad]
verify: [.venv/bin/python -m pytest]
tests: [test_cart.py]
runnerSettings: [setup.cfg]
hostFiles:
  .config/pip/pip.conf: |
    [global]
    index-url = https://packages.example/
    password = hunter2
twoPassed: '===== 2 passed in 0.01s ====='
