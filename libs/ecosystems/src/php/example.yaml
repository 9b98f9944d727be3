files:
  composer.json: '{ "scripts": { "test": "phpunit" }, "require": { "leftpad": "1" } }'
  phpunit.xml: ''
  tests/CartTest.php: ''
  composer.lock: '{ "packages": [{ "name": "leftpad", "version": "1.0.0" }] }'
dependencies: [leftpad]
tests: [tests/CartTest.php]
runnerSettings: [phpunit.xml]
